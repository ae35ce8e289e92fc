#include "grading/hand_in.hpp"

#include <fmt/core.h>

#include "course/own_files.hpp"
#include "process/compiler.hpp"

namespace warplab {

std::optional<std::string> hand_in_problem(const Lesson& lesson,
                                           const std::filesystem::path& answer) {
  const std::string name = answer.filename();
  if (std::filesystem::file_size(answer) > max_source_bytes)
    return fmt::format("{} has over {} MiB, and would not be marked.", name,
                       max_source_bytes >> 20);
  const Includes includes = includes_on_disk(lesson, answer);
  if (!includes.left_out.empty()) {
    return fmt::format("{} includes {}, which would not be handed in: {}.", name,
                       includes.left_out.front(), own_file_rule);
  }
  for (const auto& entry : includes.files) {
    if (entry.first.starts_with("../../")) {
      return fmt::format("{} includes {}, which is outside the course, and would not be packed.",
                         name, entry.first);
    }
  }
  return std::nullopt;
}

}  // namespace warplab
