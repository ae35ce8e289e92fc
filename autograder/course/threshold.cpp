#include "course/threshold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "course/profile.hpp"

namespace warplab {
namespace {

std::string thresholds_text(const Lesson& lesson, const CheckOptions& options) {
  const std::string lead =
      fmt::format(". The share of {} to reach is", description(lesson.yardstick));
  if (options.threshold) return fmt::format("{} {:.2f}", lead, *options.threshold);
  std::string text;
  for (const auto& entry : shipped_thresholds(lesson)) {
    const std::string& gpu = entry.first;
    const Threshold threshold = threshold_for(lesson, options, gpu);
    if (threshold.is_known && (options.gpu_model.empty() || gpu == options.gpu_model))
      text += fmt::format("{} {:.2f} on the {}", text.empty() ? lead : ",", threshold.share, gpu);
  }
  return text;
}

std::string unknown_threshold_text(const Lesson& lesson, const CheckOptions& options,
                                   const std::string& gpu) {
  return fmt::format(
      "the threshold is {:g} of the reference's share, which no profile of the {} has. That needs "
      "`./warplab calibrate {}` on such a GPU, in a course that has the solutions",
      *options.threshold_of_reference, gpu, lesson.number);
}

void judge_timing(LessonResult& result, const Lesson& lesson, const CheckOptions& options) {
  CheckResult& check = result[Check::bandwidth];
  Bandwidth& timed = *result.bandwidth;
  const Threshold threshold = threshold_for(lesson, options, result.gpu.value_or(""));
  if (!threshold.is_known) {
    check = {Status::unmeasured,
             {},
             fmt::format("{}, but {}", speed_text(timed, timed.setting),
                         unknown_threshold_text(lesson, options, result.gpu.value_or("GPU")))};
    result.bandwidth.reset();
    return;
  }
  timed.threshold = threshold.share;
  check = {timed.against(threshold.share),
           {},
           fmt::format("{}, and {} is {:.2f}", speed_text(timed, timed.setting),
                       threshold.is_default
                           ? "with no profile of this GPU the lesson's default threshold"
                           : "the threshold",
                       threshold.share)};
  if (check.status == Status::fail) {
    check.findings.push_back(
        {Kind::too_slow,
         {result.file, timed.line},
         fmt::format("the function reaches {:.2f} of the speed of {}, and needs {:.2f}",
                     timed.share, description(timed.yardstick), threshold.share),
         lesson.speed_suggestion});
  } else if (check.status == Status::unmeasured) {
    check.summary = fmt::format("the GPU is busy with other work: the samples spread by {:.0f}%",
                                100 * timed.spread);
    result.bandwidth.reset();
  }
}

/// An answer that is fast enough needs no advice on speed. Any other gets what would gain most.
void pass_on_advice(LessonResult& result) {
  constexpr std::size_t most_advice = 3;
  std::vector<Finding>& findings = result[Check::efficient].findings;
  std::erase_if(findings, [](const Finding& finding) { return finding.advice; });
  if (result.bandwidth ? result[Check::bandwidth].status == Status::pass
                       : result.forecast->verdict() == Forecast::Verdict::pass)
    return;
  std::vector<Finding> advice;
  for (const KernelProfile& kernel : result.kernels)
    advice.insert(advice.end(), kernel.advice.begin(), kernel.advice.end());
  std::ranges::stable_sort(advice, std::greater{}, &Finding::gain);
  const std::size_t most = findings.size() + most_advice;
  for (const Finding& own : advice) {
    if (findings.size() == most) break;
    // A budget that is broken has said the same, with a picture.
    const auto says_the_same = [&](const Finding& it) {
      return it.kind == own.kind &&
             (it.advice ? it.suggestion == own.suggestion
                        : it.kind != Kind::technique || it.where == own.where);
    };
    if (std::ranges::none_of(findings, says_the_same)) findings.push_back(own);
  }
}

}  // namespace

std::optional<double> share_of_reference(double multiple, double reference) {
  if (reference <= 0) return std::nullopt;
  return std::max(std::round(1000 * multiple * reference), 1.0) / 1000;
}

Threshold threshold_for(const Lesson& lesson, const CheckOptions& options, const std::string& gpu) {
  if (options.threshold == 0) return {0, options.scale};  // Nothing is judged, as in calibrating.
  const std::optional<LessonProfile> profile = find_profile(lesson, gpu);
  Threshold threshold{
      options.threshold.value_or(profile ? profile->threshold : lesson.default_threshold),
      options.scale, !options.threshold && !profile};
  if (options.threshold_of_reference && !(options.threshold && gpu == options.gpu_model)) {
    const std::optional<double> share =
        share_of_reference(*options.threshold_of_reference, profile ? profile->reference : 0);
    threshold = {share.value_or(0), options.scale, false, share.has_value()};
  }
  if (!threshold.scale && profile && profile->scale != 0) threshold.scale = profile->scale;
  return threshold;
}

void judge_forecast(LessonResult& result, const Lesson& lesson, const CheckOptions& options) {
  if (!result.forecast) return;
  const Threshold threshold = threshold_for(lesson, options, result.forecast->gpu);
  if (!threshold.is_known) {
    result.notes.push_back(
        fmt::format("There is no forecast: {}.",
                    unknown_threshold_text(lesson, options, result.forecast->gpu)));
    result.forecast.reset();
    return;
  }
  result.forecast->threshold = threshold.share;
  pass_on_advice(result);
}

void apply_threshold(LessonResult& result, const Lesson& lesson, const CheckOptions& options) {
  CheckResult& check = result[Check::bandwidth];
  if (!result.gpu && !result.forecast && check.status == Status::unmeasured)
    check.summary += thresholds_text(lesson, options);
  if (result.bandwidth) judge_timing(result, lesson, options);
  judge_forecast(result, lesson, options);
}

}  // namespace warplab
