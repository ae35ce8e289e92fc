#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "course/assignment.hpp"
#include "course/course.hpp"
#include "grading/check.hpp"

/// From the words on a command line to lessons, a device and a seed.
namespace warplab::cli {

/// For a command that takes any number of lessons.
struct LessonArguments {
  std::vector<std::string> lessons;
  bool json = false;
};

/// For one that gives verdicts on them.
struct RunArguments : LessonArguments {
  std::string device = "auto";
  std::optional<std::uint64_t> seed;
};

/// All of them if none is named.
std::vector<Lesson> chosen_lessons(const Course& course, const std::vector<std::string>& words);

/// The first lesson that the student has not finished, or the last if there is none.
const Lesson& current_lesson(const Course& course);

/// The name of the GPU to use, if any. With `gpu`, having none is an Error.
std::optional<std::string> chosen_gpu(const std::string& device);

CheckOptions check_options(const RunArguments& arguments);

/// On standard error, once.
void warn_of_other_nvcc(const Assignment& assignment);

void warn_of_broken_lessons(const Course& course);

}  // namespace warplab::cli
