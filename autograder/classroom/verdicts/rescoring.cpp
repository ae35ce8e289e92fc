#include "classroom/verdicts/rescoring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "course/threshold.hpp"
#include "grading/score.hpp"
#include "model/steadiness.hpp"

namespace warplab {
namespace {

void drop_timing(LessonResult& result, std::string reason) {
  result[Check::bandwidth] = {.status = Status::unmeasured, .summary = std::move(reason)};
  result.bandwidth.reset();
}

bool is_from_another_size(const LessonResult& result, const CheckOptions& options) {
  return result.bandwidth && result.bandwidth->scale != 0 && options.scale &&
         *options.scale != result.bandwidth->scale;
}

void move_threshold(LessonResult& result, const CheckOptions& options, const Lesson& lesson) {
  const double threshold = *options.threshold;
  const CheckResult& check = result[Check::bandwidth];
  const Bandwidth& timed = *result.bandwidth;
  const bool cannot_change = (check.status == Status::pass) == (threshold < timed.threshold);
  const bool clear = timed.spread <= steady_spread &&
                     std::abs(timed.share - threshold) >= close_margin * threshold;
  if (!cannot_change && !clear) {
    return drop_timing(result, fmt::format("a share of {:.2f} is too near the new threshold of "
                                           "{:.2f} to judge without timing it again",
                                           timed.share, threshold));
  }
  apply_threshold(result, lesson, options);
}

}  // namespace

LessonResult rescored(LessonResult result, const CheckOptions& options, const Lesson& lesson) {
  const CheckResult& check = result[Check::bandwidth];
  const bool judged = check.status == Status::pass || check.status == Status::fail;
  const bool by_speed_alone = std::ranges::all_of(
      check.findings, [](const Finding& finding) { return finding.kind == Kind::too_slow; });
  if (judged && result.gpu != options.gpu_model) {
    drop_timing(result, fmt::format("it was timed on the {}, which is not the class's GPU",
                                    result.gpu.value_or("GPU")));
  } else if (by_speed_alone && is_from_another_size(result, options)) {
    drop_timing(result, "it was timed at another size than the threshold was set at");
  } else if (result.bandwidth && by_speed_alone && options.threshold &&
             *options.threshold != result.bandwidth->threshold) {
    move_threshold(result, options, lesson);
  } else if (result.bandwidth && by_speed_alone &&
             !threshold_for(lesson, options, options.gpu_model).is_known) {
    apply_threshold(result, lesson, options);  // It says what is needed.
  }
  judge_forecast(result, lesson, options);
  result.score = score(result, options.points);
  return result;
}

}  // namespace warplab
