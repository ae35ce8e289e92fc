#include "harness/budget.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "analysis/costs/cost_findings.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

constexpr std::array budgeted_operations{Operation::load, Operation::store};

/// An excess under this part of the whole plan's ideal is set-up, not the work.
constexpr double excess_that_fails = 0.05;

std::uint64_t bytes_of(const Traffic& traffic) {
  return traffic.bytes;
}

/// The line of one kind that has the most of something. It is empty if there is none.
template <typename Measure>
LineCost top_line(const std::vector<LineCost>& lines, Space space, Operation operation,
                  Measure measure) {
  LineCost top;
  for (const LineCost& line : lines) {
    if (line.space == space && line.operation == operation &&
        (top.traffic.requests == 0 || measure(line.traffic) > measure(top.traffic))) {
      top = line;
    }
  }
  return top;
}

class CostJudge {
 public:
  CostJudge(const Budget& budget, const Observation& seen)
      : budget_(budget), seen_(seen), lines_(seen.lines) {
    for (LineCost& line : lines_) {
      // Nobody fails for a cost that the hardware may not have. A merge saves three in four at
      // most.
      if (line.upper_bound) line.traffic.cost = std::max(line.traffic.ideal, line.traffic.cost / 4);
      if (line.space != Space::constant) whole_ideal_ += real(line.traffic.ideal);
    }
  }

  std::vector<Finding> run() {
    check_forbidden();
    check_required();
    if (budget_.input_passes) check_passes(*budget_.input_passes);
    if (has_too_many_atomics(budget_, seen_)) report_global_atomics();
    if (budget_.shared_atomic_ratio)
      check_ratio(Space::shared, Operation::atomic, *budget_.shared_atomic_ratio);
    if (budget_.through_shared) check_through_shared(*budget_.through_shared);
    for (const Operation operation : budgeted_operations) {
      if (budget_.global_ratio) check_ratio(Space::global, operation, *budget_.global_ratio);
      const bool has_own = operation == Operation::load && budget_.shared_load_ratio;
      if (const auto most = has_own ? budget_.shared_load_ratio : budget_.shared_ratio)
        check_ratio(Space::shared, operation, *most);
      if (budget_.bytes_per_request) check_width(operation, *budget_.bytes_per_request);
    }
    return findings_;
  }

 private:
  struct Blamed {
    LineCost line;
    std::size_t finding = 0;
    bool names_both = false;  // Its loads and its stores.
  };

  /// A finding on a line's cost joins an earlier one with the same cause.
  void blame(const LineCost& line, Finding finding) {
    const auto earlier = std::ranges::find_if(
        blamed_, [&](const Blamed& it) { return have_one_cause(it.line, line); });
    if (earlier == blamed_.end()) {
      blamed_.push_back({line, findings_.size()});
      return findings_.push_back(std::move(finding));
    }
    Finding& first = findings_[earlier->finding];
    if (line.operation != earlier->line.operation) {
      if (!std::exchange(earlier->names_both, true)) include_line(first, line);
      return;
    }
    // It is both uncoalesced and narrow. If only its ends are wasted, a wider one would mend both.
    if (line.worst.cost <= line.worst.ideal + 1) std::swap(first, finding);
    first.message += ". For the same reason, " + finding.message;
  }

  [[nodiscard]] SourceLine main_load() const {
    return top_line(lines_, Space::global, Operation::load, bytes_of).where;
  }

  [[nodiscard]] std::optional<Finding> use_of(Technique technique) const {
    if (technique != Technique::local_memory) {
      const auto use = seen_.techniques.used.find(technique);
      return use == seen_.techniques.used.end() ? std::nullopt : std::optional(use->second);
    }
    // The arguments of a printf pass through local memory too.
    const Traffic loads = total(lines_, Space::local, Operation::load);
    if (real(loads.ideal) <= excess_that_fails * whole_ideal_) return std::nullopt;
    return cost_finding(
        top_line(lines_, Space::local, Operation::load, [](const Traffic& it) { return it.cost; }));
  }

  void check_forbidden() {
    bool named_a_library = false;  // Thrust is built on CUB, and once is enough.
    for (const std::string& forbidden : budget_.forbidden) {
      const Technique technique = technique_named(forbidden);
      const bool is_library = technique == Technique::cub || technique == Technique::thrust;
      std::optional<Finding> use = use_of(technique);
      if (!use || (is_library && std::exchange(named_a_library, true))) continue;
      if (use->kind == Kind::technique) {
        use->message = fmt::format("this uses {}, which the task forbids", description(technique));
        use->suggestion =
            is_library ? "In real work the library is the right choice. Here, write it yourself."
                       : "Find a way to do the work without.";
      }
      findings_.push_back(std::move(*use));
    }
  }

  void check_required() {
    for (const std::string& required : budget_.required) {
      const Technique technique = technique_named(required);
      if (use_of(technique)) continue;
      findings_.push_back({Kind::technique, main_load(),
                           fmt::format("the task asks for {}, and no kernel that runs uses any",
                                       description(technique)),
                           "Code that the compiler removes, or that never runs, does not count."});
    }
  }

  void check_passes(double most) {
    if (!(seen_.passes > most)) return;
    findings_.push_back(
        {Kind::technique, main_load(),
         fmt::format(
             "the kernels load {:.2f} times as many bytes as the input has, and the budget is {}",
             seen_.passes, most),
         "Load each element once, and keep it in registers or shared memory until it has served."});
  }

  void report_global_atomics() {
    const LineCost line = top_line(lines_, Space::global, Operation::atomic, bytes_of);
    findings_.push_back(
        {Kind::technique, line.where,
         fmt::format("the threads make {} for each KiB of input, and the budget is {}",
                     counted(seen_.atomics_per_kib, "global atomic"),
                     *budget_.global_atomics_per_kib),
         "Atomics on one address take turns. Let each block cover more of the input, combine its "
         "results on the chip, and only then update global memory."});
  }

  void check_through_shared(double least) {
    const double part =
        real(std::min(seen_.techniques.bytes_into_shared, seen_.techniques.bytes_out_of_shared)) /
        real(seen_.input_bytes);
    if (!(part < least)) return;
    findings_.push_back(
        {Kind::technique, main_load(),
         fmt::format(
             "{} passes through shared memory on its way to the output, and the lesson asks that "
             "it do so",
             part == 0 ? "none of the data" : fmt::format("only {:.2g}% of the data", 100 * part)),
         "Store it in a `__shared__` array, wait at a barrier, and read it from there. The "
         "compiler removes an array that each thread uses only by itself."});
  }

  void check_ratio(Space space, Operation operation, double most) {
    const Traffic sum = total(lines_, space, operation);
    if (sum.ratio() <= most || real(sum.cost - sum.ideal) < excess_that_fails * whole_ideal_)
      return;
    const LineCost line =
        top_line(lines_, space, operation, [](const Traffic& it) { return it.cost - it.ideal; });
    Finding finding = cost_finding(line);
    finding.message +=
        fmt::format(". All {} {}s together cost {:.2f} times their ideal, and the budget is {}",
                    name(space), name(operation), sum.ratio(), most);
    blame(line, std::move(finding));
  }

  void check_width(Operation operation, double least) {
    const Traffic sum = total(lines_, Space::global, operation);
    if (real(sum.bytes) >= least * real(sum.requests)) return;
    const LineCost line = top_line(lines_, Space::global, operation, [&](const Traffic& it) {
      return least * real(it.requests) - real(it.bytes);
    });
    blame(
        line,
        {.kind = Kind::narrow_access,
         .where = line.where,
         .message = fmt::format(
             "global {}s move {} a request on average, and the budget asks for {} or more",
             name(operation), counted(real(sum.bytes) / real(sum.requests), "byte"), least),
         .suggestion =
             "A request takes about as long whatever its width. Let each lane move a word or more.",
         .example = line.worst});
  }

  const Budget& budget_;
  const Observation& seen_;
  std::vector<LineCost> lines_;
  double whole_ideal_ = 0;
  std::vector<Finding> findings_;
  std::vector<Blamed> blamed_;
};

}  // namespace

bool has_too_many_atomics(const Budget& budget, const Observation& seen) {
  return budget.global_atomics_per_kib && seen.atomics_per_kib > *budget.global_atomics_per_kib;
}

std::vector<Finding> judge_reuse(const Budget& budget, const Observation& seen) {
  std::vector<Finding> findings;
  const auto judge = [&](Space space, double bytes, std::optional<double> most,
                         std::string suggestion) {
    if (!most || bytes <= *most) return;
    findings.push_back({Kind::technique,
                        top_line(seen.lines, space, Operation::load, bytes_of).where,
                        fmt::format("the threads load {:.3g} byte{} of {} memory for each "
                                    "operation, where a multiply-add is two, and the budget is {}",
                                    bytes, bytes == 1 ? "" : "s", name(space), *most),
                        std::move(suggestion)});
  };
  judge(Space::global, seen.bytes_per_flop.global, budget.global_bytes_per_flop,
        "Load a tile once for the whole block, into shared memory. The larger the tile, the more "
        "often each of its values serves.");
  judge(Space::shared, seen.bytes_per_flop.shared, budget.shared_bytes_per_flop,
        "Keep a square of results in registers, such as 8 x 8 for each thread, or 4 x 8 fragments "
        "for each warp. What has been loaded then serves a whole row or column of them.");
  return findings;
}

std::vector<Finding> judge_costs(const Budget& budget, const Observation& seen) {
  return CostJudge(budget, seen).run();
}

std::string budget_text(const Budget& budget) {
  std::vector<std::string> parts;
  if (budget.global_ratio)
    parts.push_back(fmt::format("sectors at most {} x ideal", *budget.global_ratio));
  if (budget.shared_ratio)
    parts.push_back(fmt::format("wavefronts at most {} x ideal", *budget.shared_ratio));
  if (budget.shared_load_ratio)
    parts.push_back(
        fmt::format("wavefronts of loads at most {} x ideal", *budget.shared_load_ratio));
  if (budget.bytes_per_request)
    parts.push_back(fmt::format("{} bytes a request or more", *budget.bytes_per_request));
  if (budget.through_shared)
    parts.push_back(
        fmt::format("{:g}% or more through shared memory", 100 * *budget.through_shared));
  if (budget.shared_atomic_ratio)
    parts.push_back(fmt::format("shared atomics at most {} x ideal", *budget.shared_atomic_ratio));
  if (budget.global_atomics_per_kib)
    parts.push_back(fmt::format("global atomics at most {} a KiB", *budget.global_atomics_per_kib));
  if (budget.input_passes)
    parts.push_back(fmt::format("loads at most {} x the input", *budget.input_passes));
  if (budget.global_bytes_per_flop)
    parts.push_back(
        fmt::format("global loads at most {} bytes an operation", *budget.global_bytes_per_flop));
  if (budget.shared_bytes_per_flop)
    parts.push_back(
        fmt::format("shared loads at most {} bytes an operation", *budget.shared_bytes_per_flop));
  if (!budget.required.empty())
    parts.push_back(fmt::format("with {}", fmt::join(budget.required, " and ")));
  if (!budget.forbidden.empty()) parts.push_back("no " + listed(budget.forbidden, "or"));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace warplab
