#include "course/private_lessons.hpp"

#include <algorithm>
#include <string>

#include "course/stored.hpp"
#include "model/error.hpp"

namespace warplab {
namespace {

struct PrivateFolders {
  std::vector<std::string> folders;
};

void to_json(Json& json, const PrivateFolders& list) {
  json = {{"folders", list.folders}};
}

void from_json(const Json& json, PrivateFolders& list) {
  json.at("folders").get_to(list.folders);
}

PrivateFolders read_private_folders(const std::filesystem::path& root) {
  const std::filesystem::path file = root / ".warplab" / "private.json";
  return std::filesystem::exists(file) ? read_stored<PrivateFolders>(file, private_folders_format)
                                       : PrivateFolders{};
}

void add_private_lesson(Course& course, const Lesson& lesson) {
  if (!std::filesystem::exists(lesson.folder() / "suite.cpp"))
    throw Error("{} has no suite.cpp", lesson.folder().string());
  const auto rival = std::ranges::find(course.lessons, lesson.number, &Lesson::number);
  if (rival == course.lessons.end()) {
    course.lessons.push_back(lesson);
  } else if (!std::filesystem::equivalent(rival->folder(), lesson.folder())) {
    throw Error(
        "{} has the number of {}. Renumber it, or take its folder out of .warplab/private.json",
        lesson.folder().string(), rival->folder().string());
  }
}

}  // namespace

std::vector<std::filesystem::path> private_folders(const std::filesystem::path& root) {
  std::vector<std::filesystem::path> folders;
  // A bundle's are relative.
  for (const std::string& folder : read_private_folders(root).folders)
    folders.push_back(root / folder);
  return folders;
}

void remember_private_folder(const std::filesystem::path& root,
                             const std::filesystem::path& folder) {
  const std::string path = std::filesystem::canonical(folder);
  PrivateFolders list = read_private_folders(root);
  if (std::filesystem::equivalent(root, folder)) return;
  if (!list.folders.empty() && list.folders.back() == path) return;
  std::erase(list.folders, path);
  list.folders.push_back(path);
  write_stored(state_folder(root) / "private.json", private_folders_format, list);
}

void add_private_lessons(Course& course, const std::filesystem::path& folder) {
  const std::vector<std::string> names = lesson_names(folder);
  if (names.empty()) throw Error("there are no lessons in {}", (folder / "lessons").string());
  for (const std::string& name : names) {
    course.broken.erase(name);
    std::erase_if(course.lessons,
                  [&](const Lesson& old) { return old.name == name && old.root != course.root; });
    try {
      add_private_lesson(course, read_lesson(folder, name));
    } catch (const Error& error) {
      course.broken[name] = error.what();
    }
  }
  std::ranges::sort(course.lessons, {}, &Lesson::name);
}

}  // namespace warplab
