#include "classroom/downloads/hand_in.hpp"

#include <fmt/core.h>

#include <regex>

#include "model/file.hpp"
#include "model/text.hpp"
#include "process/compiler.hpp"

namespace warplab {

std::optional<std::string> hand_in_problem(const Lesson& lesson,
                                           const std::filesystem::path& answer) {
  const std::string name = answer.filename();
  if (std::filesystem::file_size(answer) > max_source_bytes)
    return fmt::format("{} has over {} MiB, and would not be marked.", name,
                       max_source_bytes >> 20);
  static const std::regex include(R"re(^[^\w/]{0,40}#\s{0,40}include\s{0,40}"([^"]{1,200})")re");
  for (const std::string& line : split(read_file(answer), '\n')) {
    std::smatch match;
    std::error_code missing;
    if (!std::regex_search(line, match, include, std::regex_constants::match_continuous)) continue;
    const std::string header = match[1];
    if (std::filesystem::is_regular_file(answer.parent_path() / header, missing) &&
        !std::filesystem::exists(lesson.folder() / header, missing)) {
      return fmt::format(
          "{0} includes {1}, but an answer is marked alone, and would not compile. Put that code "
          "in {0}.",
          name, header);
    }
  }
  return std::nullopt;
}

}  // namespace warplab
