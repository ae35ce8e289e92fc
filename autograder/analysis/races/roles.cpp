#include "analysis/races/roles.hpp"

#include <algorithm>

namespace warplab {
namespace {

using sim::Action;

void mark_guesses(const ValueFlow& flow, KernelRoles& roles) {
  ValueFlow::Nodes open;
  for (const sim::Op& op : roles.kernel.ops) {
    if (op.action == Action::atomic && op.instruction->has("cas"))
      flow.add_definitions(open, op, op.inputs[1]);
  }
  for (ValueFlow::NodeSet seen; !open.empty();) {
    const int node = open.back();
    open.pop_back();
    const sim::Op* op = flow.op(node);
    if (op == nullptr || !seen.insert(node).second) continue;
    if (op->action == Action::load) roles.by_op[node].guess = true;
    if (op->action == Action::compute && op->inputs.size() == 1)
      flow.add_definitions(open, *op, op->inputs[0]);
  }
}

void mark_updates(KernelRoles& roles) {
  std::map<std::pair<std::uint32_t, std::int64_t>, Role*> last_load;  // By register and offset.
  for (const sim::Op& op : roles.kernel.ops) {
    if (!op.guarded && (op.action == Action::branch || op.action == Action::exit))
      last_load.clear();
    if (op.action != Action::load && op.action != Action::store) continue;
    if (op.memory.by_engine()) continue;
    Role& role = roles.by_op[roles.kernel.index_of(op)];
    Role*& load = last_load[{op.inputs[0].row, op.memory.offset}];
    if (op.action == Action::load) {
      load = &role;
    } else if (load != nullptr) {
      load->update = role.update = true;
    }
  }
}

void mark_copies(KernelRoles& roles) {
  bool by_mbarrier = false;
  bool by_group = false;
  for (const sim::Op& op : roles.kernel.ops) {
    if (op.action == Action::copy_async) {
      Role& store = roles.by_op[roles.kernel.index_of(op) + 2];
      store.lands_copy = true;
      store.update = false;
    }
    roles.starts_jobs |= op.action == Action::copy_bulk || op.action == Action::start_product;
    if (op.action == Action::await_copies && op.queue == sim::Engine::none)
      (op.target < 0 ? by_mbarrier : by_group) = true;
  }
  roles.copies_end_at_mbarrier = by_mbarrier && !by_group;
}

void find_written_pointers(const ValueFlow& flow, KernelRoles& roles) {
  ValueFlow::Nodes addresses;
  for (const sim::Op& op : roles.kernel.ops) {
    if ((op.action == Action::store || op.action == Action::atomic) && !flow.stays_in_block(op))
      flow.add_definitions(addresses, op, op.inputs[0]);
  }
  for (const int node : flow.sources(addresses)) {
    const sim::Preset* preset = flow.preset(node);
    if (preset == nullptr) continue;
    if (preset->source == sim::Preset::constant ||
        (preset->source == sim::Preset::argument && preset->bytes == sizeof(Address))) {
      roles.written_pointers.push_back(*preset);
    }
  }
}

}  // namespace

KernelRoles::KernelRoles(const sim::Kernel& decoded) : kernel(decoded), by_op(decoded.ops.size()) {
  const ValueFlow flow(kernel);
  mark_guesses(flow, *this);
  mark_updates(*this);
  mark_copies(*this);
  find_written_pointers(flow, *this);
  mark_flags(flow, *this);
  mark_discardable_loads(flow, *this);
}

}  // namespace warplab
