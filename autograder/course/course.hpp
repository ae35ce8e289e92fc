#pragma once

#include <filesystem>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "course/lesson.hpp"

namespace warplab {

/// A folder with lessons/, exercises/ and perhaps solutions/ and profiles/.
struct Course {
  std::filesystem::path root;
  std::vector<Lesson> lessons;                  ///< In order.
  std::map<std::string, std::string> broken{};  ///< Private lessons that cannot be used, and why.

  /// By its number or its folder's name. Throws an Error that lists the lessons, or says what
  /// is wrong with this one.
  [[nodiscard]] const Lesson& lesson(const std::string& word) const;

  /// Throws an Error if a broken lesson has one of these numbers.
  void refuse_broken(int first = 0, int last = std::numeric_limits<int>::max()) const;
};

/// $WARPLAB_COURSE; or else the folder from `init` or `handout` that the working folder is in; or
/// else the bundle that this program is in, or the checkout it was built from.
std::filesystem::path course_root();

/// The names of the lessons under `root`/lessons, in order.
std::vector<std::string> lesson_names(const std::filesystem::path& root);

/// Those lessons.
std::vector<Lesson> lessons_under(const std::filesystem::path& root);

/// Lessons are found by their folders, also in the private folders that the course remembers.
Course open_course(const std::filesystem::path& root = course_root());

/// Where warplab keeps what belongs to this student and machine. It is made if need be.
std::filesystem::path state_folder(const std::filesystem::path& root);

/// The answer that is written for speed. A lesson need not have one.
std::filesystem::path tuned_solution(const Lesson& lesson);

/// An answer that calls a library such as CUB, for `bench` to compare with. Few lessons have one.
std::filesystem::path library_solution(const Lesson& lesson);

/// The `.cu` files in solutions/KIND/LESSON, in order. `kind` is "other" or "mistakes".
std::vector<std::filesystem::path> answers(const Lesson& lesson, const std::string& kind);

}  // namespace warplab
