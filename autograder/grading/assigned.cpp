#include "grading/assigned.hpp"

#include <fmt/core.h>

#include "course/threshold.hpp"
#include "grading/score.hpp"

namespace warplab {

CheckOptions options_for(const Assignment& assignment, const Lesson& lesson, CheckOptions base) {
  const auto found = assignment.terms.find(lesson.name);
  if (found == assignment.terms.end()) return base;
  const Terms& terms = found->second;
  base.points = terms.points;
  base.required = terms.required;
  base.forbidden = terms.forbidden;
  base.hints = terms.hints;
  if (terms.threshold) base.threshold = terms.threshold;
  base.threshold_of_reference = terms.threshold_of_reference;
  if (!assignment.gpu.empty()) base.gpu_model = assignment.gpu;
  base.architecture = assignment.architecture;
  return base;
}

LessonResult check_on_other_gpu(const Lesson& lesson, const std::filesystem::path& file,
                                const CheckOptions& options, const CheckListener& listener) {
  CheckOptions here = options;
  if (here.forecast_gpu.empty()) here.forecast_gpu = options.gpu_model;
  here.gpu_model.clear();
  here.threshold = 0;
  here.scale.reset();
  LessonResult result = as_timed_elsewhere(check(lesson, file, here, listener), options);
  apply_threshold(result, lesson, options);
  if (!options.hints) withhold_hints(result);
  return result;
}

LessonResult as_timed_elsewhere(LessonResult result, const CheckOptions& options) {
  if (!result.bandwidth) return result;
  result[Check::bandwidth] = {
      .status = Status::unmeasured,
      .summary = fmt::format(
          "{}. Marks are timed on the {}, where "
          "the threshold is {:.2f}. Shares differ between models, so your figure shows whether a "
          "change helps, but not whether it will pass",
          speed_text(*result.bandwidth, "on your " + result.gpu.value_or("GPU")), options.gpu_model,
          options.threshold.value_or(0))};
  result.bandwidth.reset();
  result.score = score(result, options.points);
  return result;
}

}  // namespace warplab
