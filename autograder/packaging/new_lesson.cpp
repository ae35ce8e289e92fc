#include "packaging/new_lesson.hpp"

#include <algorithm>
#include <cctype>
#include <regex>

#include "course/installation.hpp"
#include "course/private_lessons.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "packaging/file_set.hpp"

namespace warplab {
namespace {

/// "Row sums" for "50-row-sums".
std::string title_from(const std::string& name) {
  std::string title = name.substr(3);
  std::ranges::replace(title, '-', ' ');
  title.front() = static_cast<char>(std::toupper(title.front()));
  return title;
}

}  // namespace

Lesson start_lesson(const Course& course, const std::string& name,
                    const std::filesystem::path& root) {
  constexpr std::size_t longest_name = 60;
  if (name.size() > longest_name || !std::regex_match(name, std::regex(R"(\d\d(-[a-z0-9]+)+)"))) {
    throw Error(
        "name a lesson like 50-row-sums: two digits, then words in lower case with hyphens, in at "
        "most {} characters",
        longest_name);
  }
  const int number = std::stoi(name);
  Course whole = course;
  if (!lesson_names(root).empty()) add_private_lessons(whole, root);
  whole.refuse_broken(number, number);
  const auto rival = std::ranges::find(whole.lessons, number, &Lesson::number);
  if (rival != whole.lessons.end())
    throw Error("there is a lesson {} already, {}. Choose another number", number, rival->name);

  FileSet files = from_templates(
      "lesson",
      {{"lesson", name}, {"number", std::to_string(number)}, {"title", title_from(name)}});
  files["exercises/" + name + ".cu"] = files.at("lessons/" + name + "/stub.cu");
  for (const auto& entry : files) {
    if (std::filesystem::exists(root / entry.first))
      throw Error("{} exists. Move it away, or choose another name", (root / entry.first).string());
  }
  const std::string ladder = "lessons/ladder.cuh";  // Every example includes it from there.
  if (!std::filesystem::exists(root / ladder)) files[ladder] = read_file(own_folder() / ladder);
  for (const auto& [path, content] : files) write_with_mode(root / path, content);
  return read_lesson(root, name);
}

}  // namespace warplab
