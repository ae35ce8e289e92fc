#include "course/course.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "course/installation.hpp"
#include "course/private_lessons.hpp"
#include "model/error.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code missing;
  std::vector<fs::path> entries(fs::directory_iterator(folder, missing), {});
  std::ranges::sort(entries);
  return entries;
}

}  // namespace

const Lesson& Course::lesson(const std::string& word) const {
  // A shell's completion gives a path, such as lessons/07-transpose/ or exercises/07-transpose.cu.
  const std::string stem = fs::path(word.substr(0, word.find_last_not_of('/') + 1)).stem();
  std::vector<std::string> names;
  for (const Lesson& candidate : lessons) {
    if (stem == candidate.name || word == std::to_string(candidate.number) ||
        word == candidate.name.substr(0, 2))
      return candidate;
    names.push_back(candidate.name);
  }
  if (const int number = std::atoi(stem.c_str()); number != 0) refuse_broken(number, number);
  throw Error("there is no lesson '{}'. The lessons are {}", word, fmt::join(names, ", "));
}

void Course::refuse_broken(int first, int last) const {
  for (const auto& [name, reason] : broken) {
    if (const int number = std::atoi(name.c_str()); first <= number && number <= last)
      throw Error("{} cannot be used: {}", name, reason);
  }
}

fs::path course_root() {
  if (std::getenv("WARPLAB_COURSE") != nullptr) return home_course();
  std::error_code unreadable;
  for (fs::path folder = fs::current_path(unreadable); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / file_list_name, unreadable) &&
        fs::is_directory(folder / "lessons", unreadable))
      return folder;
  }
  return home_course();
}

std::vector<std::string> lesson_names(const fs::path& root) {
  std::vector<std::string> names;
  for (const fs::path& folder : sorted_entries(root / "lessons")) {
    std::error_code unreadable;
    if (fs::exists(folder / "lesson.toml", unreadable)) names.push_back(folder.filename());
  }
  return names;
}

std::vector<Lesson> lessons_under(const fs::path& root) {
  std::vector<Lesson> lessons;
  for (const std::string& name : lesson_names(root)) lessons.push_back(read_lesson(root, name));
  return lessons;
}

Course open_course(const fs::path& root) {
  Course course{root, lessons_under(root)};
  for (const fs::path& folder : private_folders(root)) {
    // One that has been moved or emptied must not stop every command.
    if (!lesson_names(folder).empty()) add_private_lessons(course, folder);
  }
  if (course.lessons.empty())
    throw Error("there are no lessons in {}", (root / "lessons").string());
  return course;
}

fs::path state_folder(const fs::path& root) {
  std::error_code read_only;  // Writing there then fails, with a message of its own.
  fs::create_directory(root / ".warplab", read_only);
  return root / ".warplab";
}

fs::path tuned_solution(const Lesson& lesson) {
  return lesson.root / "solutions" / "tuned" / lesson.solution().filename();
}

fs::path library_solution(const Lesson& lesson) {
  return lesson.root / "solutions" / "library" / lesson.solution().filename();
}

std::vector<fs::path> answers(const Lesson& lesson, const std::string& kind) {
  std::vector<fs::path> files = sorted_entries(lesson.root / "solutions" / kind / lesson.name);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".cu"; });
  return files;
}

}  // namespace warplab
