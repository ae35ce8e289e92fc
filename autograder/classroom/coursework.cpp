#include "classroom/coursework.hpp"

#include <utility>

#include "course/private_lessons.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

/// Another private folder may have had a lesson of the same name.
bool is_built(const Lesson& lesson) {
  const std::string suite = library_folder() / (lesson.name + "-suite");
  if (!std::filesystem::exists(suite)) return false;
  return !std::filesystem::exists(suite + ".cpp") ||
         fingerprint(suite + ".cpp") == fingerprint(lesson.folder() / "suite.cpp");
}

}  // namespace

Coursework coursework_to_check(const AssignmentChoice& choice) {
  Course course = open_course();
  Assignment assignment = !choice.assignment.empty() ? read_assignment(choice.assignment, course)
                          : !choice.lessons.empty()  ? plain_assignment(course, choice.lessons)
                                                     : own_assignment(course);
  if (!assignment.private_folder.empty()) {
    add_private_lessons(course, assignment.private_folder);
    remember_private_folder(course.root, assignment.private_folder);
  }
  return {std::move(course), std::move(assignment)};
}

Coursework chosen_coursework(const AssignmentChoice& choice) {
  Coursework work = coursework_to_check(choice);
  if (choice.assignment.empty() && choice.lessons.empty() &&
      !std::filesystem::exists(work.course.root / assignment_file_name))
    work.course.refuse_broken();
  return work;
}

void require_suites(const std::vector<Lesson>& lessons) {
  for (const Lesson& lesson : lessons) {
    if (!is_built(lesson)) {
      throw Error(
          "{} has not been built yet. Run the same command again with ./warplab in a clone, which "
          "builds it. A bundle has the lessons that its clone had",
          lesson.name);
    }
  }
}

}  // namespace warplab
