#include "packaging/solution_search.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

/// Without comments or spaces, which a copy may have changed.
std::set<std::string> lines_of_code(const std::string& text) {
  std::set<std::string> lines;
  for (std::string line : split(text, '\n')) {
    line.resize(std::min(line.find("//"), line.size()));
    std::erase_if(line, [](unsigned char letter) { return std::isspace(letter) != 0; });
    if (!line.empty()) lines.insert(line);
  }
  return lines;
}

}  // namespace

void refuse_solutions(const FileSet& files, const Course& course) {
  std::map<std::string, std::set<std::string>> secrets;
  for (const Lesson& lesson : course.lessons) {
    std::vector<std::filesystem::path> correct = answers(lesson, "other");
    correct.insert(correct.end(), {lesson.solution(), tuned_solution(lesson)});
    for (const std::filesystem::path& file : correct) {
      if (exists(file))
        secrets[file.lexically_relative(lesson.root)] = lines_of_code(read_file(file));
    }
  }
  // In reverse, so that a stub.cu is named before the exercise that is made from it.
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    const std::set<std::string> lines = lines_of_code(file->second);
    for (const auto& [name, secret] : secrets) {
      if (!secret.empty() && std::ranges::includes(lines, secret))
        throw Error("{} holds the whole of {}. Take it out of that file", file->first, name);
    }
  }
}

}  // namespace warplab
