// Tells flags and locks from data, by what a kernel does with the values that it reads.
#include <algorithm>

#include "analysis/races/roles.hpp"

namespace warplab {
namespace {

using sim::Action;

bool is_strong_read(const sim::Op& op) {
  return op.ordering.strong && !op.outputs.empty();
}

bool has_action(const ValueFlow& flow, const ValueFlow::NodeSet& nodes, Action action) {
  return std::ranges::any_of(
      nodes, [&](int node) { return flow.op(node) != nullptr && flow.op(node)->action == action; });
}

/// Such as `state >> 32 == prefix`, which tells a status from a value that is compared for size.
bool equates_with_constant(const ValueFlow& flow, const sim::Op& op) {
  if (op.action != Action::compute || op.instruction == nullptr) return false;
  const ptx::Instruction& instruction = *op.instruction;
  return instruction.opcode == "setp" && (instruction.has("eq") || instruction.has("ne")) &&
         std::ranges::any_of(flow.inputs(flow.node_of(op)), [&](int input) {
           return flow.preset(input) != nullptr &&
                  flow.preset(input)->source == sim::Preset::constant;
         });
}

/// A load that decides a branch and also goes into a result, as in a search for a maximum, is data.
void mark_tests(const ValueFlow& flow, KernelRoles& roles) {
  std::vector<bool> is_read(roles.kernel.rows);
  ValueFlow::Nodes guards;
  ValueFlow::Nodes results;
  for (const sim::Op& op : roles.kernel.ops) {
    for (const sim::Register input : op.inputs) is_read[input.row] = true;
    if (op.guarded) flow.add_definitions(guards, op, op.guard);
    if ((op.action == Action::store || op.action == Action::atomic) && !flow.stays_in_block(op))
      flow.add_stored(results, op);
  }
  const ValueFlow::NodeSet deciding = flow.sources(guards);
  const ValueFlow::NodeSet stored = flow.sources(results);
  ValueFlow::Nodes equations;
  for (const int node : deciding) {
    if (flow.op(node) != nullptr && equates_with_constant(flow, *flow.op(node)))
      equations.push_back(node);
  }
  const ValueFlow::NodeSet statuses = flow.sources_in_registers(equations);

  for (const sim::Op& op : roles.kernel.ops) {
    if (!is_strong_read(op)) continue;
    if (std::ranges::none_of(op.outputs, [&](sim::Register reg) { return is_read[reg.row]; }))
      continue;
    const int node = flow.node_of(op);
    Role& role = roles.by_op[node];
    const bool tests =
        deciding.contains(node) &&
        (op.action == Action::atomic || !stored.contains(node) || statuses.contains(node));
    role.read = tests || role.guess ? Role::test : Role::data;
    role.may_be_lockstep =
        tests && op.ordering.is_volatile && flow.stays_in_block(op) &&
        flow.has_preset(flow.sources_in_registers(flow.definitions(op, op.inputs[0])),
                        sim::Preset::thread_index);
    roles.has_strong_reads = true;
  }
}

bool swaps(const sim::Op& op) {
  return op.action == Action::atomic && (op.memory.exchange || op.instruction->has("cas"));
}

/// Whether the block's number, and no ticket, says which flag a loop waits for or for what value.
bool waits_by_block_number(const ValueFlow& flow, const sim::Op& wait, Stretch loop,
                           const ValueFlow::NodeSet& deciding) {
  // CUB counts on the order of blocks too, and its users can do nothing about that.
  if (flow.stays_in_block(wait) || swaps(wait) || !wait.site->libraries.empty()) return false;
  for (int node = loop.first; node <= loop.last; ++node) {
    const sim::Op& op = *flow.op(node);
    const bool works =
        (op.action == Action::load || op.action == Action::store || op.action == Action::atomic) &&
        !is_strong_read(op) && !flow.stays_in_block(op);
    if (works) return false;
  }
  ValueFlow::Nodes awaited = flow.definitions(wait, wait.inputs[0]);
  for (const int node : deciding) {
    const ValueFlow::Nodes& inputs = flow.inputs(node);
    if (std::ranges::count(inputs, flow.node_of(wait)) != 0) awaited.push_back(node);
  }
  ValueFlow::NodeSet sources = flow.sources(awaited);
  sources.erase(flow.node_of(wait));
  return flow.has_preset(sources, sim::Preset::block_index) &&
         !has_action(flow, sources, Action::atomic);
}

void mark_waits(const ValueFlow& flow, KernelRoles& roles) {
  for (const Stretch loop : loops_of(roles.kernel)) {
    ValueFlow::Nodes guards;
    for (const sim::Op* exit : exits_of(roles.kernel, loop))
      flow.add_definitions(guards, *exit, exit->guard);
    const ValueFlow::NodeSet deciding = flow.sources(guards, loop);
    for (const int node : deciding) {
      const sim::Op* op = flow.op(node);
      if (op == nullptr || !is_strong_read(*op) || roles.by_op[node].read == Role::wait) continue;
      // A loop that feeds a shared array with its own values computes, whatever ends it.
      if (op->action == Action::load && flow.sources(flow.inputs(node), loop).contains(node))
        continue;
      roles.by_op[node].read = Role::wait;
      roles.by_op[node].may_be_lockstep = false;
      if (waits_by_block_number(flow, *op, loop, deciding)) roles.wait_by_block_number = op;
    }
  }
}

/// A lock is a word that threads swap a fixed value into, to see whether they were the first.
bool takes_lock(const ValueFlow& flow, const sim::Op& op, const Role& role) {
  if (!swaps(op) || !role.reads_flag()) return false;
  ValueFlow::Nodes operands;
  flow.add_stored(operands, op);
  const ValueFlow::NodeSet sources = flow.sources_in_registers(operands);
  return !has_action(flow, sources, Action::load) && !has_action(flow, sources, Action::atomic);
}

/// What lies between taking a lock and giving it back is laid out between the two.
void mark_locks(const ValueFlow& flow, KernelRoles& roles) {
  Role::Lock lock = Role::no_lock;
  bool waited = false;
  for (const sim::Op& op : roles.kernel.ops) {
    Role& role = roles.by_op[flow.node_of(op)];
    const bool writes = op.action == Action::store || op.action == Action::atomic;
    if (takes_lock(flow, op, role)) {
      lock = Role::unfenced;
    } else if (swaps(op) || (writes && op.ordering.release)) {
      lock = Role::no_lock;
    }
    if (lock != Role::no_lock && op.ordering.acquire)
      lock = std::max(lock, op.ordering.block_scope ? Role::block_fenced : Role::device_fenced);
    role.lock = lock;
    role.after_wait = waited;
    waited = waited || role.read == Role::wait;
  }
}

}  // namespace

void mark_flags(const ValueFlow& flow, KernelRoles& roles) {
  if (std::ranges::none_of(roles.kernel.ops, is_strong_read)) return;
  mark_tests(flow, roles);
  mark_waits(flow, roles);
  mark_locks(flow, roles);
}

}  // namespace warplab
