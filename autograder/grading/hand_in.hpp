#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "course/lesson.hpp"

namespace warplab {

/// `grade` judges a copy of the answer and its own files, and `check` the file where it lies. This
/// says why the copy would get no points, if it would.
std::optional<std::string> hand_in_problem(const Lesson& lesson,
                                           const std::filesystem::path& answer);

}  // namespace warplab
