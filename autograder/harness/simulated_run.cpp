#include "harness/simulated_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "device/garbage.hpp"
#include "harness/memory_checks.hpp"

namespace warplab {
namespace {

// Budgets in warp instructions. One block may do all the work, a lane at a time; and a grid far
// larger than its data, as a grid-stride loop may have, costs a little for each idle warp.
constexpr std::uint64_t base_block_ops = 2'000'000;
constexpr std::uint64_t block_ops_per_byte = 40;
constexpr std::uint64_t base_plan_ops = 100'000'000;
constexpr std::uint64_t plan_ops_per_byte = 200;

constexpr std::uint64_t largest_sampled_fill = 16 << 20;

bool is_first_or_last_of_its_kernel(const Launch& launch, const std::vector<const Launch*>& all) {
  const auto same = [&](const Launch* other) { return other->kernel == launch.kernel; };
  return *std::find_if(all.begin(), all.end(), same) == &launch ||
         *std::find_if(all.rbegin(), all.rend(), same) == &launch;
}

bool is_shared_load(const std::vector<LineCost>& lines, const SourceLine& place) {
  return std::ranges::any_of(lines, [&](const LineCost& line) {
    return line.where == place && line.space == Space::shared && line.operation == Operation::load;
  });
}

}  // namespace

void SharedGarbage::on_block_start(sim::Block& block) {
  draw_bytes({block.shared.data, block.shared.extent.bytes}, noise(seed_, ++blocks_));
}

std::vector<const Launch*> launches_of(const Plan& plan) {
  std::vector<const Launch*> launches;
  for (const Step& step : plan) {
    if (const auto* launch = std::get_if<Launch>(&step)) launches.push_back(launch);
  }
  return launches;
}

std::set<Symbol> kernels_of(const Plan& plan) {
  std::set<Symbol> kernels;
  for (const Launch* launch : launches_of(plan)) kernels.insert(launch->kernel);
  return kernels;
}

SimulatedRun::SimulatedRun(Simulator& back_end, const Workload& workload)
    : simulator_(back_end),
      device_(back_end.device),
      recorder_(back_end.recorder),
      workload_(workload),
      shared_garbage_(workload.seed) {
  back_end.checks.restart();
  back_end.costs.restart();
  back_end.techniques.restart();
  auto& observers = device_.environment().observers = back_end.checks.observers();
  observers.insert(observers.end(), {&back_end.costs, &back_end.techniques});
  workload.place(device_, recorder_);
}

SimulatedRun::~SimulatedRun() {
  workload_.remove(device_, recorder_);
  device_.environment().observers.clear();
}

void SimulatedRun::run_all() {
  std::uint64_t bytes = 0;
  for (const auto& storage : workload_.storages) {
    device_.locate(storage->extent()).region.initialized = !storage->blank;
    bytes += storage->bytes;
  }
  sim::Environment& environment = device_.environment();
  environment.observers.insert(environment.observers.end(), {&shared_garbage_, &writers_});
  environment.ops_per_block = base_block_ops + block_ops_per_byte * bytes;
  environment.ops_left = base_plan_ops + plan_ops_per_byte * bytes;
  workload_.prepare(device_);
  recording_ = recorder_.call(workload_.words());
  replay(plan(), device_);
  faults_of_kernels_ = simulator_.checks.log.findings();
  workload_.read_outputs(device_);
}

/// A large memset would make memory take room. That is zeros already, and a kernel's way through
/// its work does not depend on what an output held.
bool SimulatedRun::can_leave_out(const Fill& fill) const {
  const auto is_target = [&](const auto& storage) {
    return !storage->scratch && storage->extent().holds(fill.row.address, 0);
  };
  return fill.row.bytes * fill.rows > largest_sampled_fill &&
         (fill.value == 0 || std::ranges::any_of(workload_.storages, is_target));
}

bool SimulatedRun::run_ends(const std::set<Symbol>& known, std::uint64_t inner_blocks) {
  for (const auto& storage : workload_.storages)
    device_.locate(storage->extent()).region.initialized = true;
  recording_ = recorder_.call(workload_.words());
  const std::vector<const Launch*> launches = launches_of(plan());
  sim::Environment& environment = device_.environment();
  environment.observers.insert(environment.observers.end(), {&block_loads_, &patience_});
  environment.observers.push_back(&lazy_input_);
  environment.inner_blocks = inner_blocks;
  bool complete = true;
  bool launched = false;
  for (const Step& step : plan()) {
    const auto* launch = std::get_if<Launch>(&step);
    const auto* fill = std::get_if<Fill>(&step);
    if ((fill != nullptr && can_leave_out(*fill)) ||
        (launch != nullptr && !is_first_or_last_of_its_kernel(*launch, launches))) {
      if (launched || fill == nullptr || fill->value != 0) environment.skipped_work = true;
      continue;
    }
    launched = launched || launch != nullptr;
    const bool is_new = launch != nullptr && !known.contains(launch->kernel);
    if (launch != nullptr) patience_.prepare(*launch, is_new);
    const bool memory_is_true = !environment.skipped_work;
    try {
      replay({step}, device_);
    } catch (const Halt& halt) {
      // A trap is no fault if it may come from waiting for work that was left out.
      const bool traps_by_itself =
          halt.finding.kind == Kind::crash && memory_is_true && !block_loads_.last_cooperates();
      if (halt.finding.kind == Kind::unsupported || traps_by_itself) throw;
      if (halt.finding.kind == Kind::barrier) gridlock_ = halt.finding;
      cut_short_ = environment.skipped_work = true;
      complete = complete && !is_new;
    }
  }
  return complete;
}

Observation SimulatedRun::observation(bool exactly_right) const {
  Observation seen{recorder_.faults(), simulator_.costs.lines(), simulator_.costs.spills(),
                   simulator_.techniques.techniques(), workload_.bytes_of(true)};
  const bool sampled = device_.environment().ends_only;
  for (const Finding& fault : simulator_.checks.log.findings()) {
    // The blocks that did not run might have written what a sampled one finds unwritten.
    const bool follows = sampled || any_failure(recorder_.faults());
    const bool cancelled =
        exactly_right && is_shared_load(seen.lines, fault.where) &&
        std::ranges::count(faults_of_kernels_, fault.where, &Finding::where) == 0;
    if (fault.kind != Kind::uninitialized || !(follows || cancelled)) seen.faults.push_back(fault);
  }
  if (gridlock_) seen.faults.push_back(*gridlock_);
  const std::uint64_t loaded = total(seen.lines, Space::global, Operation::load).bytes;
  seen.loaded_share =
      (sampled ? block_loads_.estimate(launches_of(plan())) : static_cast<double>(loaded)) /
      static_cast<double>(std::max<std::uint64_t>(seen.input_bytes, 1));
  if (sampled) seen.input_bytes = loaded;
  seen.cut_short = cut_short_;
  seen.asked_about_device = recording_.asked_about_device;
  const auto threads = [](const Launch& launch) {
    return launch.grid.count() * launch.block.count();
  };
  for (const Launch* launch : launches_of(plan())) {
    seen.blocks += launch->grid.count();
    if (threads(*launch) >= threads(seen.largest_launch)) seen.largest_launch = *launch;
  }
  seen.sampled = sampled;
  seen.input_per_block = static_cast<double>(workload_.bytes_of(true)) /
                         static_cast<double>(seen.largest_launch.grid.count());
  return seen;
}

std::optional<Finding> SimulatedRun::undone_work() const {
  if (plan().empty()) {
    return Finding{.kind = Kind::wrong_output,
                   .message = "no kernel is launched",
                   .suggestion = "Launch a kernel whenever there is work to do."};
  }
  return cut_short_ ? std::nullopt : block_loads_.unread_results(launches_of(plan()), workload_);
}

std::optional<SourceLine> SimulatedRun::writer(Address address) const {
  const auto [region, offset, bytes] = device_.locate({address, 1});
  return writers_.writer(region, offset);
}

std::optional<Address> SimulatedRun::first_unwritten(Extent extent) const {
  const sim::Span span = device_.locate(extent);
  const auto found = simulator_.checks.unknown_values.first_unwritten(span);
  return found ? std::optional(span.region.extent.address + *found) : std::nullopt;
}

/// `before` is what the range held, or null for garbage.
std::optional<Finding> SimulatedRun::change_in(const Storage& storage, Extent extent,
                                               const Bytes* before) const {
  const auto [region, offset, bytes] = device_.locate(extent);
  std::optional<std::uint64_t> changed = writers_.first_change(region, offset, extent.bytes);
  const std::span<const std::uint8_t> now(region.data + offset, extent.bytes);
  if (!changed && before == nullptr) {  // A memset may have done it.
    if (const auto at = first_not_garbage(now, extent.address, workload_.seed))
      changed = offset + *at;
  } else if (!changed && !std::equal(now.data(), now.data() + now.size(), before->data())) {
    changed = offset + (std::mismatch(now.begin(), now.end(), before->begin()).first - now.begin());
  }
  if (!changed) return std::nullopt;
  return Finding{
      Kind::wrong_output, writers_.writer(region, *changed).value_or(SourceLine{}),
      fmt::format("this changes {}[{}], which {}", storage.name, *changed / storage.element_bytes,
                  before != nullptr ? "is an input" : "is no part of the output"),
      "Write to the output only. Keep working values in registers or shared memory."};
}

std::optional<Finding> SimulatedRun::trespass() const {
  std::optional<Finding> found = simulator_.checks.bounds.stray_store();
  if (found) {
    found->kind = Kind::wrong_output;
    found->message += ". On a GPU that overwrites other data";
  }
  workload_.for_each_part(true, [&](const Storage& storage, const Part& part) {
    if (!found) found = change_in(storage, storage.extent(part), &part.host);
  });
  for (const auto& storage : workload_.storages) {
    for (const Extent& gap : storage->gaps()) {
      if (!found) found = change_in(*storage, gap, nullptr);
    }
  }
  return found;
}

}  // namespace warplab
