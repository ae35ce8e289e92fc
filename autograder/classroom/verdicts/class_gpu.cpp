#include "classroom/verdicts/class_gpu.hpp"

#include <algorithm>
#include <cstdlib>

#include "course/profile.hpp"
#include "course/threshold.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

bool lacks_threshold(const ClassState& state, const Assignment& assignment, const Lesson& lesson) {
  // A bundle has private lessons without their solutions, and must not mark them by a default.
  return !class_threshold(state, assignment, lesson) &&
         (assignment.terms.at(lesson.name).threshold_of_reference ||
          std::filesystem::exists(lesson.solution()) || lesson.root != course_root());
}

}  // namespace

void settle_gpu(ClassState& state, const Assignment& assignment, const std::string& present) {
  const std::string model = !assignment.gpu.empty() ? assignment.gpu
                            : !state.gpu.empty()    ? state.gpu
                                                    : present;
  if (model != state.gpu) {
    state.thresholds.clear();
    state.references.clear();
    state.scales.clear();
  }
  state.gpu = model;
  if (model.empty()) return;
  for (const Lesson& lesson : assignment.lessons) {
    const std::optional<LessonProfile> profile = find_profile(lesson, model);
    if (!profile) continue;
    state.thresholds[lesson.name] = profile->threshold;
    state.references[lesson.name] = profile->reference;
    state.scales.erase(lesson.name);
    if (profile->scale != 0) state.scales[lesson.name] = profile->scale;
  }
}

std::vector<std::string> gpus_of_class(const ClassState& state,
                                       const std::vector<std::string>& models) {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  std::vector<std::string> gpus;
  for (std::size_t at = 0; at < models.size(); ++at) {
    if (models[at] == state.gpu)
      gpus.push_back(visible != nullptr ? split(visible, ',').at(at) : std::to_string(at));
  }
  return gpus;
}

std::optional<double> class_threshold(const ClassState& state, const Assignment& assignment,
                                      const Lesson& lesson) {
  const Terms& terms = assignment.terms.at(lesson.name);
  if (terms.threshold) return terms.threshold;
  const auto& noted = terms.threshold_of_reference ? state.references : state.thresholds;
  if (!noted.contains(lesson.name)) return std::nullopt;
  return terms.threshold_of_reference
             ? share_of_reference(*terms.threshold_of_reference, noted.at(lesson.name))
             : noted.at(lesson.name);
}

bool lacks_thresholds(const ClassState& state, const Assignment& assignment) {
  return std::ranges::any_of(assignment.lessons, [&](const Lesson& lesson) {
    return lacks_threshold(state, assignment, lesson);
  });
}

std::vector<Lesson> lessons_to_calibrate(const ClassState& state, const Assignment& assignment) {
  std::vector<Lesson> lessons;
  for (const Lesson& lesson : assignment.lessons) {
    const bool by_profile =
        !assignment.terms.at(lesson.name).threshold && find_profile(lesson, state.gpu);
    if (by_profile || lacks_threshold(state, assignment, lesson)) lessons.push_back(lesson);
  }
  return lessons;
}

void settle_thresholds(ClassState& state, const Assignment& assignment) {
  settle_gpu(state, assignment);
  // A default threshold would pass slow answers, and the marks would not show it.
  for (const Lesson& lesson : assignment.lessons) {
    if (!lacks_threshold(state, assignment, lesson)) continue;
    throw Error(
        "lesson {} has no threshold for the {}, since its solutions could not be timed. Try again "
        "with them here and the GPU idle, give the assignment a `threshold`, or check with "
        "--device sim for "
        "now",
        lesson.number, state.gpu);
  }
}

}  // namespace warplab
