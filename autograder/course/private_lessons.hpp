#pragma once

#include <filesystem>
#include <vector>

#include "course/course.hpp"

/// A course may keep lessons in folders of its own, each laid out as warplab's is: lessons/,
/// exercises/, solutions/ and profiles/. Such a folder is its lessons' Lesson::root.
namespace warplab {

inline constexpr int private_folders_format = 1;

/// Those that .warplab/private.json lists. The build reads that file too.
std::vector<std::filesystem::path> private_folders(const std::filesystem::path& root);

/// Puts one at the end of that list. From then on, open_course() has its lessons.
void remember_private_folder(const std::filesystem::path& root,
                             const std::filesystem::path& folder);

/// Adds a folder's lessons to the course, in order. Each takes the place of a private lesson of its
/// name, as when the folder has been copied. One that cannot be read or built, or has the number of
/// another, goes among the broken. Throws an Error if there are none.
void add_private_lessons(Course& course, const std::filesystem::path& folder);

}  // namespace warplab
