#pragma once

#include "course/check_options.hpp"
#include "course/lesson.hpp"

namespace warplab {

/// The share that an answer must reach.
struct Threshold {
  double share = 0;
  std::optional<double>
      scale{};              ///< Of the timed size. Shares change with it, so it holds only there.
  bool is_default = false;  ///< The lesson's own, for a GPU that has no profile.
  bool is_known = true;     ///< Not if it is a multiple of a reference that no profile has.
};

/// The threshold that is a multiple of a reference's share, to three decimals as a profile's is.
/// There is none if that share was never measured.
std::optional<double> share_of_reference(double multiple, double reference);

/// That of the options, or else of the GPU's profile, or else the lesson's default.
Threshold threshold_for(const Lesson& lesson, const CheckOptions& options, const std::string& gpu);

/// Gives a forecast its threshold, and the answer the advice that follows from that. A forecast
/// whose threshold is not known gives way to a note that says what is needed.
void judge_forecast(LessonResult& result, const Lesson& lesson, const CheckOptions& options);

/// Turns what a suite has measured into the verdict on `bandwidth`. A forecast gets its
/// threshold too. With neither, it says what would be asked.
void apply_threshold(LessonResult& result, const Lesson& lesson, const CheckOptions& options);

}  // namespace warplab
