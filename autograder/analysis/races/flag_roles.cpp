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

/// Those of the comparisons that test a status, as `state >> 32 == prefix` does. The others rank
/// two loaded values.
ValueFlow::Nodes status_tests(const ValueFlow& flow, const sim::Kernel& kernel,
                              const ValueFlow::NodeSet& among) {
  std::vector<bool> loaded(kernel.ops.size());
  const auto is_loaded = [&](int node) { return flow.op(node) != nullptr && loaded[node]; };
  for (int pass = 0; pass < 2; ++pass) {  // The second carries values round loops.
    for (int node = 0; node < std::ssize(loaded); ++node) {
      loaded[node] = kernel.ops[node].action == Action::load ||
                     std::ranges::any_of(flow.inputs(node), is_loaded);
    }
  }
  ValueFlow::Nodes tests;
  for (const int node : among) {
    const sim::Op* op = flow.op(node);
    if (op == nullptr || op->inputs.size() < 2 || op->instruction == nullptr) continue;
    const ptx::Instruction& instruction = *op->instruction;
    if (instruction.opcode != "setp") continue;
    const auto loaded_sides = std::ranges::count_if(op->inputs, [&](sim::Register input) {
      return std::ranges::any_of(flow.definitions(*op, input), is_loaded);
    });
    if (loaded_sides < 2 || instruction.has("eq") || instruction.has("ne")) tests.push_back(node);
  }
  return tests;
}

/// A load that is only ranked against others and goes into a result, as for a maximum, is data.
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
  const ValueFlow::NodeSet statuses =
      flow.sources_in_registers(status_tests(flow, roles.kernel, deciding));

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

/// What a thread may have been through on its way to an op.
struct History {
  Role::Lock lock = Role::no_lock;
  bool waited = false;

  /// One thread may take a lock for its whole block, so a lock on either path counts.
  void join(const History& other) {
    if (lock == Role::no_lock || (other.lock != Role::no_lock && other.lock < lock))
      lock = other.lock;
    waited = waited || other.waited;
  }
};

// An op follows all that lead to it, loops aside, so one pass is enough.
void mark_locks(const ValueFlow& flow, KernelRoles& roles) {
  History history;
  std::map<int, History> at_targets;
  for (const sim::Op& op : roles.kernel.ops) {
    if (const auto arriving = at_targets.extract(flow.node_of(op))) history.join(arriving.mapped());
    Role& role = roles.by_op[flow.node_of(op)];
    Role::Lock& lock = history.lock;
    const bool writes = op.action == Action::store || op.action == Action::atomic;
    if (takes_lock(flow, op, role)) {
      lock = Role::unfenced;
    } else if (swaps(op) || (writes && op.ordering.release)) {
      lock = Role::no_lock;
    }
    if (lock != Role::no_lock && op.ordering.acquire)
      lock = std::max(lock, op.ordering.block_scope ? Role::block_fenced : Role::device_fenced);
    role.lock = lock;
    role.after_wait = history.waited;
    history.waited = history.waited || role.read == Role::wait;

    if (op.action == Action::branch) at_targets[op.target].join(history);
    if (!op.guarded && (op.action == Action::branch || op.action == Action::exit)) history = {};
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
