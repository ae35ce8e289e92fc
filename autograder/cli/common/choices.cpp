#include "cli/common/choices.hpp"

#include <fmt/core.h>

#include <random>
#include <utility>

#include "course/progress.hpp"
#include "device/gpu.hpp"
#include "model/error.hpp"
#include "process/toolchain.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {

std::vector<Lesson> chosen_lessons(const Course& course, const std::vector<std::string>& words) {
  if (words.empty()) warn_of_broken_lessons(course);
  std::vector<Lesson> lessons;
  lessons.reserve(words.size());
  for (const std::string& word : words) lessons.push_back(course.lesson(word));
  return words.empty() ? course.lessons : lessons;
}

void warn_of_broken_lessons(const Course& course) {
  for (const auto& [name, reason] : course.broken)
    fmt::print(stderr, "warplab: {} is left out: {}\n", printable(name), printable(reason));
}

const Lesson& current_lesson(const Course& course) {
  const Progress progress = read_progress(course.root);
  for (const Lesson& lesson : course.lessons) {
    if (!progress.finished(lesson)) return lesson;
  }
  return course.lessons.back();
}

std::optional<std::string> chosen_gpu(const std::string& device) {
  if (device == "sim") return std::nullopt;
  try {
    return gpu_properties().name;
  } catch (const Error& none) {
    if (device == "gpu") throw Error("this needs a GPU, and {}", none.what());
    return std::nullopt;
  }
}

CheckOptions check_options(const RunArguments& arguments) {
  return {arguments.device != "sim", arguments.seed.value_or(std::random_device()())};
}

void warn_of_other_nvcc(const Assignment& assignment) {
  static bool warned = false;
  if (assignment.nvcc.empty() || assignment.accepts_nvcc(toolchain().version)) return;
  if (std::exchange(warned, true)) return;
  fmt::print(stderr, "{}",
             wrapped(fmt::format("the assignment is marked with nvcc {}, and this is nvcc {}. It "
                                 "may compile an answer differently, and so give another verdict.",
                                 assignment.nvcc, toolchain().version),
                     9, "warning: "));
}

}  // namespace warplab::cli
