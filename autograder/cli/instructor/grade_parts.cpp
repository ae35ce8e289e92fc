#include "cli/instructor/grade_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cli/common/choices.hpp"
#include "cli/common/thresholds.hpp"
#include "course/profile.hpp"
#include "device/gpu.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab::cli {
namespace {

bool lacks_threshold(const Grading& grading, const Lesson& lesson) {
  return !grading.assignment.terms.at(lesson.name).threshold &&
         !grading.state.thresholds.contains(lesson.name) &&
         std::filesystem::exists(lesson.solution());
}

}  // namespace

Assignment assignment_of(const ClassState& state) {
  if (!state.assignment_file.empty() && !std::filesystem::exists(state.assignment_file)) {
    throw Error("this class was graded by {}, which is gone. Give --assignment or --lessons",
                state.assignment_file);
  }
  Assignment assignment = chosen_coursework({state.lesson_list, state.assignment_file}).assignment;
  require_suites(assignment.lessons);
  return assignment;
}

Sandbox chosen_sandbox(bool no_sandbox) {
  if (no_sandbox) return Sandbox::none;
  const Sandbox sandbox = best_sandbox();
  if (sandbox != Sandbox::none) return sandbox;
  throw Error(
      "this machine has no sandbox for the students' code: neither bubblewrap nor Landlock works. "
      "See docs/sandbox.md, or give --no-sandbox to let their code do all that you can");
}

std::vector<std::string> class_gpus(Grading& grading, const std::string& device) {
  const std::optional<std::string> first = chosen_gpu(device);
  settle_gpu(grading.state, grading.assignment, first.value_or(""));
  if (!first) return {};
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::vector<std::string> models = gpu_models();
  std::vector<std::string> gpus;
  for (std::size_t at = 0; at < models.size(); ++at) {
    if (models[at] == grading.state.gpu)
      gpus.push_back(visible != nullptr ? split(visible, ',').at(at) : std::to_string(at));
  }
  if (gpus.empty()) {
    fmt::print(stderr, "warplab: nothing is timed on the {}: the class's GPU is the {}\n", *first,
               printable(grading.state.gpu));
  }
  return gpus;
}

bool lacks_thresholds(const Grading& grading) {
  return std::ranges::any_of(grading.assignment.lessons, [&](const Lesson& lesson) {
    return lacks_threshold(grading, lesson);
  });
}

void calibrate_for_class(Grading& grading, const std::vector<std::string>& gpus) {
  if (gpus.empty()) return;
  setenv("CUDA_VISIBLE_DEVICES", gpus.front().c_str(), 1);
  for (const Lesson& lesson : grading.assignment.lessons) {
    const bool by_profile = !grading.assignment.terms.at(lesson.name).threshold &&
                            find_profile(lesson, grading.state.gpu);
    if (by_profile || lacks_threshold(grading, lesson))
      calibrate_if_needed(lesson, grading.state.gpu);
  }
  settle_gpu(grading.state, grading.assignment);
  // A default threshold would pass slow answers, and the marks would not show it.
  for (const Lesson& lesson : grading.assignment.lessons) {
    if (!lacks_threshold(grading, lesson)) continue;
    throw Error(
        "lesson {} has no threshold for the {}, since its solutions could not be timed. Try again "
        "when the GPU is idle, give the assignment a `threshold`, or check with --device sim for "
        "now",
        lesson.number, grading.state.gpu);
  }
}

void BatchProgress::show(std::size_t done, const std::string& remark) {
  std::string text =
      fmt::format("checked {} of {}", grouped(done), counted(static_cast<double>(total_), "file"));
  if (!remark.empty()) {
    text += "; " + remark;
  } else if (done != 0 && done < total_) {
    const auto left = (std::chrono::steady_clock::now() - start_) / done * (total_ - done);
    text +=
        fmt::format("; about {} min left", std::chrono::ceil<std::chrono::minutes>(left).count());
  }
  line_.show(text);
  if (isatty(STDERR_FILENO) != 0 || total_ == 0 || 10 * done / total_ <= tenths_) return;
  tenths_ = 10 * done / total_;
  fmt::print(stderr, "{}\n", printable(text));
}

}  // namespace warplab::cli
