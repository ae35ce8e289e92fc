#include "harness/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace warplab {
namespace {

bool is_wrong(const CaseResult& result) {
  return result.halt || result.wrong;
}

bool is_unsound(const CaseResult& result) {
  return is_wrong(result) || any_failure(result.faults);
}

bool is_on_gpu(const CaseResult& result) {
  return result.which.stage() >= Stage::gpu;
}

bool has_lost_the_gpu(const CaseResult& result) {
  return is_on_gpu(result) && (result.waste || !result.left_out.empty());
}

/// A stage does not start or go on once a result of the stages up to `after` `closes` it.
struct Gate {
  Stage stage;
  Stage after;
  bool (*closes)(const CaseResult&);
  std::string_view reason;
};

// A racy kernel's result on a GPU is luck, and an endless one would hold the GPU up.
constexpr std::string_view unsound = "the answer is not yet correct and safe";
constexpr std::string_view stopped = "an earlier case stopped the run";
constexpr std::array gates{Gate{Stage::small, Stage::small,
                                [](const CaseResult& it) { return it.halt.has_value(); }, stopped},
                           Gate{Stage::large, Stage::small, is_unsound, unsound},
                           Gate{Stage::large, Stage::large, is_wrong, unsound},
                           Gate{Stage::gpu, Stage::gpu, is_unsound, unsound},
                           Gate{Stage::gpu, Stage::gpu, has_lost_the_gpu, stopped},
                           Gate{Stage::timing, Stage::timing, is_unsound, unsound},
                           Gate{Stage::timing, Stage::timing, has_lost_the_gpu, stopped}};

Finding in_context(Finding finding, const CaseResult& result, const Lesson& lesson) {
  finding.message = fmt::format("with {}{}{}, {}", lesson.size_text(result.which.size),
                                result.which.again ? " after a larger size" : "",
                                is_on_gpu(result) ? " on the GPU" : "", finding.message);
  return finding;
}

/// The same, for a finding that running its size alone would show.
Finding at_its_size(const Finding& finding, const CaseResult& result, const Lesson& lesson) {
  Finding own = in_context(finding, result, lesson);
  if (!result.which.again && !result.needs_earlier_calls) own.size = result.which.size;
  return own;
}

/// The first wrong output is the easiest to work out by hand, and the largest shows the pattern.
Finding wrong_finding(const CaseResult& first, Results results, const Lesson& lesson) {
  Finding finding = at_its_size(*first.wrong, first, lesson);
  const CaseResult& largest = *std::ranges::max_element(results, {}, [](const CaseResult& it) {
    return it.wrong && it.wrong->map ? it.wrong->map->shape.count() : 0;
  });
  if (largest.wrong) finding.map = largest.wrong->map;
  if (finding.map) {
    WrongMap& map = *finding.map;
    map.setting = lesson.size_text(largest.which.size);
    finding.message += fmt::format(
        ". {}, {}", &largest == &first ? "Overall" : "With " + map.setting, map.pattern);
  }
  if (first.needs_earlier_calls) {
    finding.suggestion =
        "This size is right when it runs alone. Look for what an earlier call leaves behind: a "
        "`static` or `__device__` variable, or memory that is kept and not cleared.";
  }
  return finding;
}

/// A check that fails if its findings say so, and otherwise passes if it has seen enough.
CheckResult concluded(std::vector<Finding> findings, bool complete, std::string doubt) {
  if (any_failure(findings)) return {Status::fail, std::move(findings)};
  if (complete) return {Status::pass, std::move(findings)};
  return {Status::unmeasured, std::move(findings), std::move(doubt)};
}

CheckResult correct(const Lesson& lesson, Results results) {
  std::vector<Finding> findings;
  if (const auto first =
          std::ranges::find_if(results, [](const auto& it) { return it.wrong.has_value(); });
      first != results.end())
    findings.push_back(wrong_finding(*first, results, lesson));
  std::set<Size> sizes;
  for (const CaseResult& result : results) {
    if (result.halt) findings.push_back(at_its_size(*result.halt, result, lesson));
    if (!result.waste && result.left_out.empty() && !result.excerpt)
      sizes.insert(result.which.size);
  }
  if (findings.size() == 1 && findings[0].kind == Kind::unsupported)
    return {Status::unmeasured, findings, "the simulator cannot run this code"};
  const auto is_excerpt = [](const CaseResult& it) {
    return it.excerpt && it.excerpt->is_compared;
  };
  CheckResult check = concluded(findings, !sizes.empty(),
                                !results.empty() && results.front().excerpt
                                    ? "the simulator can run only a few blocks of this size"
                                    : "");
  if (check.status != Status::pass) return check;
  const bool on_gpu = std::ranges::any_of(
      results, [](const auto& it) { return is_on_gpu(it) && it.left_out.empty(); });
  const auto range = [&] {
    Size largest = lesson.checked_sizes.back();
    for (const Size& size : lesson.sampled_sizes) largest = sizes.contains(size) ? size : largest;
    if (sizes.contains(lesson.timed_size)) largest = lesson.timed_size;
    return fmt::format("{} up to {}", counted(static_cast<double>(sizes.size()), "size"),
                       lesson.size_text(largest));
  };
  check.summary =
      fmt::format("at {}{}", sizes.size() == 1 ? lesson.size_text(*sizes.begin()) : range(),
                  on_gpu ? ", on the GPU too" : "");
  if (const auto excerpt = std::ranges::find_if(results, is_excerpt);
      excerpt != results.end() && !on_gpu)
    check.summary += ", and a few blocks at " + lesson.size_text(excerpt->which.size);
  return check;
}

CheckResult safe(const Lesson& lesson, Results results) {
  std::vector<Finding> findings;
  for (const CaseResult& result : results) {
    for (const Finding& fault : result.faults)
      add_finding(findings, at_its_size(fault, result, lesson));
  }
  std::ranges::stable_partition(findings, [](const Finding& it) { return !it.advice; });
  const bool halted =
      std::ranges::any_of(results, [](const auto& it) { return it.halt && !is_on_gpu(it); });
  CheckResult check = concluded(findings, !halted && !std::ranges::all_of(results, is_on_gpu),
                                halted ? "the run stopped early" : "");
  if (check.status == Status::pass && std::ranges::any_of(results, is_wrong) &&
      !lesson.has_one_size)
    check.summary = "its points come once correct passes";
  return check;
}

bool is_at_budget_size(const CaseResult& result, const Lesson& lesson) {
  return result.seen && is_costed(result.which, lesson);
}

CheckResult efficient(const Lesson& lesson, Results results) {
  std::set<Symbol> judged_kernels;
  std::vector<const CaseResult*> small;
  std::vector<const CaseResult*> timed;
  std::vector<Finding> findings;
  bool large_ran = false;
  for (const CaseResult& result : results) {
    if (is_on_gpu(result)) continue;
    large_ran = large_ran || result.which.timed;
    if (result.waste) add_finding(findings, in_context(*result.waste, result, lesson));
    if (result.which.timed && result.seen) timed.push_back(&result);
    if (!is_at_budget_size(result, lesson)) continue;
    small.push_back(&result);
    judged_kernels.insert(result.seen->kernels.begin(), result.seen->kernels.end());
  }

  // A grid of a fixed size has little to do in each block at a small size, and must not fail for
  // that.
  const auto too_many_atomics = [&](const CaseResult* it) {
    return has_too_many_atomics(lesson.budget, *it->seen);
  };
  const bool atomics_in_doubt = !large_ran && std::ranges::any_of(small, too_many_atomics);
  Budget budget = lesson.budget;
  if (!large_ran || (!timed.empty() && std::ranges::none_of(timed, too_many_atomics)))
    budget.global_atomics_per_kib.reset();

  // An answer may choose smaller tiles for a small problem, so the timed size decides if it has
  // run.
  for (const CaseResult* result : timed.empty() ? small : timed) {
    for (Finding finding : judge_reuse(budget, *result->seen)) {
      if (!large_ran) finding.message += ". That is at a small size, and the timed one decides";
      add_finding(findings, finding);
    }
  }
  for (const CaseResult* result : small) {
    for (const Finding& finding : judge_costs(budget, *result->seen))
      add_finding(findings, finding);
  }
  for (const CaseResult* result : timed) {
    if (std::ranges::includes(judged_kernels, result->seen->kernels)) continue;
    for (const Finding& finding : judge_costs(budget, *result->seen))
      add_finding(findings, in_context(finding, *result, lesson));
  }
  CheckResult check =
      concluded(findings, !small.empty() && !atomics_in_doubt,
                atomics_in_doubt
                    ? "there are many global atomics for a small input, so the timed size decides"
                    : "");
  if (check.status != Status::unmeasured) {
    check.summary = fmt::format("budget at {}: {}", lesson.size_text(lesson.budget_sizes.front()),
                                budget_text(lesson.budget));
  }
  return check;
}

/// Of several inputs, the lowest share counts.
void report_speed(const Lesson& lesson, Results results, LessonResult& report) {
  CheckResult& check = report[Check::bandwidth] = {Status::unmeasured};
  std::optional<Bandwidth> lowest;
  for (const CaseResult& result : results) {
    if (!is_on_gpu(result)) continue;
    if (result.waste) {
      check = {Status::fail, {in_context(*result.waste, result, lesson)}};
      return;
    }
    if (!result.left_out.empty()) check.summary = result.left_out;
    if (!result.timing) continue;
    if (result.timing->shared) {
      check.summary =
          "the GPU is busy with other work: another program runs on it. "
          "`nvidia-smi` may show which";
    }
    Bandwidth own = result.timing->bandwidth;
    own.setting = "at " + lesson.size_text(result.which.size);
    lowest = lowest ? lower_of(*lowest, own) : own;
  }
  if (check.summary.empty()) report.bandwidth = lowest;
}

}  // namespace

std::optional<std::string> reason_to_wait(Stage stage, Results results) {
  for (const Gate& gate : gates) {
    const auto closes = [&](const CaseResult& it) {
      return it.which.stage() <= gate.after && gate.closes(it);
    };
    if (gate.stage == stage && std::ranges::any_of(results, closes))
      return std::string(gate.reason);
  }
  return std::nullopt;
}

LessonResult verdict(const Lesson& lesson, Results results) {
  LessonResult report{.lesson = lesson.name};
  report[Check::compiles] = {Status::pass};
  report[Check::correct] = correct(lesson, results);
  report[Check::safe] = safe(lesson, results);
  for (Finding& finding : report[Check::correct].findings) {
    if ((finding.kind == Kind::wrong_output || finding.kind == Kind::timeout) &&
        report[Check::safe].status == Status::fail)
      finding.suggestion = "The fault under `safe` is the likely cause: start there.";
  }
  for (const CaseResult& result : results) {
    if (!is_on_gpu(result) && !result.left_out.empty()) report.notes.push_back(result.left_out);
  }
  // The size that the first finding is about.
  auto shown = std::ranges::find_if(results, [](const auto& it) { return it.wrong.has_value(); });
  if (shown == results.end())
    shown = lesson.has_one_size ? results.begin() : std::ranges::find_if(results, is_unsound);
  if (shown != results.end() && !is_on_gpu(*shown)) {
    report.printed = shown->printed;
    report.printed_at = lesson.size_text(shown->which.size);
  }
  if (lesson.has_one_size || std::ranges::any_of(results, is_unsound)) {
    report[Check::efficient] = report[Check::bandwidth] = {
        Status::skipped, {}, lesson.has_one_size ? "with --size" : "until correct and safe pass"};
    return report;
  }
  report[Check::efficient] = efficient(lesson, results);
  const auto costed =
      std::ranges::find_if(results, [&](const auto& it) { return is_at_budget_size(it, lesson); });
  if (costed != results.end()) report.lines = costed->seen->lines;
  report_speed(lesson, results, report);
  return report;
}

}  // namespace warplab
