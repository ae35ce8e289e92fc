#include "harness/simulated_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/writers.hpp"
#include "forecast/sampling/sampler.hpp"
#include "harness/element.hpp"
#include "harness/references.hpp"
#include "harness/wrong/wrong_output.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

/// A number of warp instructions that grows with the bytes of a call's buffers.
struct Allowance {
  std::uint64_t base = 0;
  std::uint64_t per_byte = 0;
};

struct Allowances {
  Allowance block;
  Allowance call;
};

// At a small size one block may do all the work, a lane at a time.
constexpr Allowances at_small_sizes{{2'000'000, 40}, {100'000'000, 200}};
constexpr Allowances at_large_sizes{{100'000'000, 0}, {200'000'000, 2}};

/// The instructions that observers see of a call. An op takes them some 15 times as long as it
/// takes alone, and their shadows are several times the size of the memory that it touches.
std::uint64_t ops_to_watch(const Case& which, std::uint64_t bytes, Watch watch) {
  if (watch == Watch::closely) return which.large ? 30'000'000 : sim::no_limit;
  // That is all of a usual answer, but not the idle blocks of a fixed grid.
  if (!which.large) return 100'000 + 4 * bytes;
  return bytes <= 10 << 20 ? 2'000'000 : 200'000;
}

constexpr std::uint64_t least_watched_ops = 2000;  // Of each launch.

/// A larger reference is made twice if the output is wrong, and so never lies beside a right one.
constexpr std::uint64_t largest_kept_reference = 16 << 20;

constexpr std::uint64_t blocks_of_an_excerpt = 4;

/// Whether the task's arithmetic alone, with no lane idle, is more than a call may run.
bool is_beyond_the_simulator(const Workload& workload) {
  const Allowance allowed = at_large_sizes.call;
  return workload.flops / 2 / warp_size > allowed.base + allowed.per_byte * workload.bytes();
}

/// The part of the `loaded` bytes that other lanes of the same request have asked for too.
double broadcast_part(const Observation& seen, std::uint64_t loaded) {
  std::uint64_t repeated = 0;
  for (const LineCost& line : seen.lines) {
    if (line.space == Space::global && line.operation == Operation::load)
      repeated +=
          line.traffic.bytes - std::min(line.traffic.bytes, line.traffic.ideal * sector_bytes);
  }
  repeated -= std::min(repeated, seen.techniques.polled_bytes);  // Those are not among the loaded.
  return repeated == 0 ? 0 : static_cast<double>(repeated) / static_cast<double>(loaded);
}

class SimulatedRun {
 public:
  SimulatedRun(Simulator& simulator, const Case& which, const Workload& workload)
      : simulator_(simulator), device_(simulator.device), workload_(workload), result_{which} {
    simulator.checks.restart();
    simulator.costs.restart();
    simulator.techniques.restart();
    auto& observers = device_.environment().observers = simulator.checks.observers();
    observers.insert(observers.end(), {&simulator.costs, &simulator.techniques, &writers_});
    if (which.large && !which.whole && is_beyond_the_simulator(workload))
      result_.excerpt = CaseResult::Excerpt{};
    if (which.timed || is_excerpt()) device_.environment().everywhere = &sampler_;
    device_.environment().excerpt_blocks = is_excerpt() ? blocks_of_an_excerpt : 0;
  }
  SimulatedRun(const SimulatedRun&) = delete;
  ~SimulatedRun() {
    device_.environment().observers = simulator_.checks.observers();
    device_.environment().watchpoint = nullptr;
    device_.environment().everywhere = nullptr;
  }

  void follow(BufferByte byte) {
    writers_.watchpoint.address = byte.storage->address + byte.offset;
    device_.environment().watchpoint = &writers_.watchpoint;
  }

  CaseResult run(Watch watch) {
    prepare_memory();
    const bool ended = record() && run_plan(watch);
    const std::vector<Finding> of_kernels = simulator_.checks.log.findings();
    if (ended) {
      result_.seen = observation();
      if (result_.which.timed) result_.call = sampled_call();
      if (is_excerpt())
        result_.excerpt->does_little =
            ops_of_whole_call() < static_cast<double>(at_large_sizes.call.base);
      if (has_true_inputs()) check_memory();
    }
    collect_faults(of_kernels);
    result_.printed = simulator_.printed.take_latest();
    return result_;
  }

 private:
  struct Kept {
    Expected expected;
    Digest digest;  // In place of it.
  };

  [[nodiscard]] std::span<std::uint8_t> bytes_at(Extent extent) const {
    return device_.locate(extent).data();
  }

  template <typename Kind>
  [[nodiscard]] std::uint64_t steps() const {
    return std::ranges::count_if(
        plan_, [](const Step& step) { return std::holds_alternative<Kind>(step); });
  }

  [[nodiscard]] bool is_excerpt() const { return result_.excerpt.has_value(); }

  /// The warp instructions that all blocks would run, going by those that have. Those of the tensor
  /// cores count as the multiply-adds that they stand for.
  [[nodiscard]] double ops_of_whole_call() const {
    double ops = 0;
    double flops = 0;
    for (const forecast::LaunchSample& sample : sampler_.samples()) {
      ops += sample.launches * sample.mean_length * static_cast<double>(sample.grid.count());
      flops += sample.totals.flops;
    }
    return std::max(ops, flops / 2 / warp_size);
  }

  /// In an excerpt, a later launch reads what the blocks that did not run have left undone.
  [[nodiscard]] bool has_true_inputs() const { return !is_excerpt() || steps<Launch>() <= 1; }

  /// And an element is done only if nothing else was to add to it.
  [[nodiscard]] bool has_final_outputs() const {
    return !is_excerpt() ||
           (has_true_inputs() && steps<Fill>() + steps<DeviceCopy>() + steps<Upload>() == 0 &&
            device_.environment().counts.global_atomics == 0);
  }

  void prepare_memory() {
    for (const auto& storage : workload_.storages)
      device_.locate(storage->extent()).region.initialized = !storage->blank;
    workload_.for_each_part(true, [&](const Storage& storage, Part& part) {
      if (part.is_overwritten) {
        part.draw_on_host();
        std::ranges::copy(part.host, bytes_at(storage.extent(part)).begin());
        return;
      }
      part.draw_into(bytes_at(storage.extent(part)));
      inputs_[&part] = digest_of(part.drawn);
    });
    workload_.for_each_part(false, [&](const Storage& storage, const Part& part) {
      if (is_excerpt() || (result_.which.large && is_worth_sampling(part, workload_))) {
        has_work_ = true;
        return;
      }
      Kept& kept = references_[&part] = {whole_reference(storage, part)};
      has_work_ = has_work_ || !kept.expected.asks_for_nothing();
      if (kept.expected.near == nullptr && kept.expected.bytes.size() > largest_kept_reference &&
          !part.reference.any_order && !part.reference.free_rest)
        kept = {{}, digest_of(kept.expected.bytes)};
    });
    has_work_ = has_work_ && workload_.bytes_of(true) != 0;
    workload_.poison_gaps(device_);
    workload_.poison_writable(device_);
  }

  bool record() {
    try {
      plan_ = simulator_.recorder.call(workload_.words()).plan;
      result_.largest_launch = largest_launch_of(plan_);
      return true;
    } catch (const Halt& halt) {
      const Kind kind = halt.finding.kind;
      const bool wasteful = result_.which.large && (kind == Kind::limit || kind == Kind::timeout);
      (wasteful ? result_.waste : result_.halt) = halt.finding;
      return false;
    }
  }

  void set_budgets(Watch watch) const {
    const Allowances& allowed = result_.which.large ? at_large_sizes : at_small_sizes;
    const auto ops = [&](Allowance it) { return it.base + it.per_byte * workload_.bytes(); };
    const std::uint64_t launches = std::max<std::uint64_t>(steps<Launch>(), 1);
    sim::Environment& environment = device_.environment();
    environment.counts = {};
    environment.ops_per_block = ops(allowed.block);
    environment.most_ops = ops(allowed.call);
    environment.watched_ops = std::max(
        least_watched_ops, ops_to_watch(result_.which, workload_.bytes(), watch) / launches);
  }

  bool run_plan(Watch watch) {
    set_budgets(watch);
    try {
      replay(plan_, device_);
      return true;
    } catch (const sim::OverBudget& spent) {
      if (!result_.which.large) {
        result_.halt = spent.finding;
      } else {
        result_.left_out = "the answer needs more instructions there than the simulator allows";
      }
    } catch (const Halt& halt) {
      const bool waits = halt.finding.kind == Kind::barrier || halt.finding.kind == Kind::timeout;
      if (is_excerpt() && (waits || !has_true_inputs())) {
        result_.left_out =
            "the simulator can run only a few blocks there, and they need the others";
        return false;
      }
      result_.halt = halt.finding;
      if (halt.finding.kind != Kind::barrier) return false;
      simulator_.checks.log.add(halt.finding);
      result_.halt = {Kind::timeout, halt.finding.where, "the kernel never ends"};
      result_.halt->stack = halt.finding.stack;
    }
    return false;
  }

  [[nodiscard]] Observation observation() const {
    const sim::Counts& counts = device_.environment().counts;
    const auto input = static_cast<double>(workload_.bytes_of(true));
    Observation seen{simulator_.costs.lines(), simulator_.techniques.techniques(),
                     workload_.bytes_of(true),
                     static_cast<double>(counts.global_atomics) * 1024 / input};
    const std::uint64_t loaded =
        total(seen.lines, Space::global, Operation::load).bytes - seen.techniques.polled_bytes;
    forecast::Totals all;
    for (const forecast::LaunchSample& sample : sampler_.samples()) all += sample.totals;
    const bool large = result_.which.large;
    const auto global = static_cast<double>(is_excerpt() ? all.global.read
                                            : large      ? counts.loaded_bytes
                                                         : loaded);
    const auto shared = static_cast<double>(
        large ? all.shared.read : total(seen.lines, Space::shared, Operation::load).bytes);
    seen.passes = global * (1 - broadcast_part(seen, loaded)) / input;
    if (const auto flops = static_cast<double>(workload_.flops); flops != 0)
      seen.bytes_per_flop = {global / flops, shared / flops};
    if (large)
      seen.input_bytes =
          static_cast<std::uint64_t>(static_cast<double>(loaded) / std::max(global / input, 1.0));
    for (const Step& step : plan_) {
      if (const auto* launch = std::get_if<Launch>(&step)) seen.kernels.insert(launch->kernel);
    }
    return seen;
  }

  [[nodiscard]] forecast::Call sampled_call() const {
    forecast::Call call{sampler_.samples(), {}, workload_.work()};
    for (const Step& step : plan_) {
      if (const auto* fill = std::get_if<Fill>(&step))
        call.fills.push_back(fill->row.bytes * fill->rows);
      if (const auto* upload = std::get_if<Upload>(&step))
        call.fills.push_back(upload->bytes.size());
      if (const auto* copy = std::get_if<DeviceCopy>(&step))
        call.fills.push_back(2 * copy->from.bytes);
    }
    return call;
  }

  /// The bytes of an output that must all have a value. Padding need not.
  [[nodiscard]] std::optional<sim::Span> defined_part(const Actual& actual) const {
    const Part& part = actual.part;
    if (has_padding(*part.layout) || is_excerpt()) return std::nullopt;
    const std::uint64_t count =
        part.reference.free_rest ? references_.at(&part).expected.count : part.count();
    return device_.locate({actual.address_of(0), count * part.element_bytes()});
  }

  void check_memory() {
    const std::optional<Finding> elsewhere = change_outside_output();
    workload_.for_each_part(false, [&](const Storage& storage, const Part& part) {
      const sim::Span span = device_.locate(storage.extent(part));
      const Actual actual{storage, part, span.data(), workload_.seed, is_excerpt()};
      if (const auto read = defined_part(actual))
        simulator_.checks.unknown_values.on_host_read(*read);
      if (!result_.wrong && has_final_outputs()) result_.wrong = check_output(actual);
    });
    if (!result_.wrong) result_.wrong = elsewhere;
  }

  std::optional<Finding> check_output(const Actual& actual) {
    const Address start = actual.storage.address;
    sim::Region& region = device_.locate(actual.storage.extent()).region;
    const Writes writes{result_.largest_launch,
                        [&](Address address) { return writers_.writer(region, address - start); },
                        [&](Address address) {
                          result_.wrong_at = {&actual.storage, address - start};
                        }};
    if (!references_.contains(&actual.part)) {
      if (!is_worth_sampling(actual.part, workload_)) return std::nullopt;
      if (is_excerpt()) result_.excerpt->is_compared = true;
      return wrong_output(actual,
                          sampled_reference(actual.storage, actual.part, workload_, &actual),
                          workload_, writes);
    }
    auto& [expected, digest] = references_.at(&actual.part);
    if (!digest.empty() && digest == digest_of(actual.bytes)) return std::nullopt;
    if (!digest.empty()) expected = whole_reference(actual.storage, actual.part);
    if (auto wrong = wrong_output(actual.cut_to(expected), expected, workload_, writes))
      return wrong;
    // A byte that nothing wrote may be right by luck.
    const auto span = expected.near == nullptr ? defined_part(actual) : std::nullopt;
    const auto unwritten =
        span ? simulator_.checks.unknown_values.first_unwritten(*span) : std::nullopt;
    if (!unwritten) return std::nullopt;
    return never_written(actual, (*unwritten - span->offset) / actual.part.element_bytes(), writes);
  }

  /// Also mends the inputs, for a reference that must be made again.
  std::optional<Finding> change_outside_output() {
    std::optional<Finding> found = simulator_.checks.bounds.stray_store();
    if (found) {
      found->kind = Kind::wrong_output;
      found->message += ". On a GPU that overwrites other data";
    }
    const auto note = [&](const Storage& storage, Extent extent, std::optional<std::uint64_t> at,
                          std::string_view role) {
      const sim::Span span = device_.locate(extent);
      if (at) *at += span.offset;
      if (!at && !result_.which.large)
        at = writers_.first_change(span.region, span.offset, span.bytes);
      if (!at || found) return;
      result_.wrong_at = {&storage, *at};
      const Writer writer = writers_.writer(span.region, *at);
      found = {
          Kind::wrong_output, writer.where,
          fmt::format("this changes {}[{}], which {}{}", storage.name, *at / storage.element_bytes,
                      role, writer.by == Writer::kernel ? writer_sentence(writer) : ""),
          "Write to the output only. Keep working values in registers or shared memory."};
      found->stack = writer.stack;
    };
    workload_.for_each_part(true, [&](const Storage& storage, Part& part) {
      if (part.is_overwritten) return;
      const std::span<std::uint8_t> now = bytes_at(storage.extent(part));
      std::optional<std::uint64_t> at;
      if (digest_of(now) != inputs_.at(&part)) {
        part.draw_on_host();
        at = std::ranges::mismatch(now, part.host).in1 - now.begin();
      }
      note(storage, storage.extent(part), at, "is an input");
    });
    for (const auto& storage : workload_.storages) {
      for (const Extent& gap : storage->gaps())
        note(*storage, gap, first_not_garbage(bytes_at(gap), gap.address, workload_.seed),
             "is no part of the output");
    }
    return found;
  }

  /// Garbage from shared memory that went into an output which is exactly right has cancelled out,
  /// as in `(sum + own) - own`.
  [[nodiscard]] bool has_cancelled(const Finding& fault,
                                   const std::vector<Finding>& of_kernels) const {
    const auto is_its_load = [&](const LineCost& line) {
      return line.where == fault.where && line.space == Space::shared &&
             line.operation == Operation::load;
    };
    return result_.seen && !result_.wrong &&
           std::ranges::any_of(result_.seen->lines, is_its_load) &&
           std::ranges::none_of(
               references_, [](const auto& it) { return it.second.expected.near != nullptr; }) &&
           !references_.empty() &&
           std::ranges::count(of_kernels, fault.where, &Finding::where) == 0;
  }

  /// `of_kernels` are the faults from before the outputs were read.
  void collect_faults(const std::vector<Finding>& of_kernels) {
    result_.faults = simulator_.recorder.faults();
    const bool refused = any_failure(result_.faults);
    for (Finding& fault : result_.faults) fault.advice |= fault.kind == Kind::launch && !has_work_;
    if (!has_true_inputs() || (is_excerpt() && !result_.left_out.empty())) return;
    for (const Finding& fault : simulator_.checks.log.findings()) {
      if (fault.kind != Kind::uninitialized || !(refused || has_cancelled(fault, of_kernels)))
        result_.faults.push_back(fault);
    }
  }

  Simulator& simulator_;
  SimulatedDevice& device_;
  const Workload& workload_;
  CaseResult result_;
  Placement placement_{workload_, device_, &simulator_.recorder};
  Writers writers_;
  forecast::Sampler sampler_{device_.memory(), simulator_.gpu};
  Plan plan_;
  std::map<const Part*, Digest> inputs_;
  std::map<const Part*, Kept> references_;  // Those that are not sampled.
  bool has_work_ = false;  // If it has none, a launch that is refused loses nothing.
};

}  // namespace

Simulator::Simulator(const Program& program, Stage stage, const Machine& target,
                     const Permissions& permissions)
    : gpu(target),
      device(program, stage == Stage::small ? small_machine(program.architecture) : target, target),
      recorder(program, device, printed, stage == Stage::large, permissions),
      garbage(2 * static_cast<std::size_t>(target.shared_per_multiprocessor)) {
  device.environment().garbage = garbage;
  device.environment().print = [this, stage](std::string_view text) {
    stage == Stage::small ? printed.add(text) : printed.keep(text);
  };
}

CaseResult simulate(Simulator& simulator, const Case& which, const Workload& workload, Watch watch,
                    std::optional<BufferByte> followed) {
  if (which.stage() == Stage::large) simulator.printed = {};
  draw_bytes(simulator.garbage, workload.seed);
  simulator.calls.push_back({which, workload, watch});
  SimulatedRun call(simulator, which, workload);
  if (followed) call.follow(*followed);
  return call.run(watch);
}

}  // namespace warplab
