#include "cli/common/thresholds.hpp"

#include "cli/common/warning.hpp"
#include "device/gpu.hpp"
#include "grading/calibration.hpp"

namespace warplab::cli {

void calibrate_if_needed(const Lesson& lesson, const std::string& gpu) {
  const std::optional<LessonProfile> profile = find_profile(lesson, gpu);
  if ((profile && !profile->is_outdated()) || !std::filesystem::exists(lesson.solution())) return;
  if (shipped_thresholds(lesson).contains(gpu)) {  // That file is the instructor's to change.
    fmt::print(stderr,
               "warplab: lesson {0}'s threshold for the {1} was set by an earlier way of timing, "
               "and may be a few percent too strict. Run: ./warplab calibrate {0}\n",
               lesson.number, gpu);
    return;
  }
  fmt::print(stderr, "Timing the solutions of lesson {} on the {}, once, to set its threshold.\n",
             lesson.number, gpu);
  try_to("calibrate", [&] {
    store_calibration(profile_file(lesson.root, gpu, true), gpu_properties(), lesson,
                      calibrate(lesson, false, gpu_properties().architecture));
  });
}

}  // namespace warplab::cli
