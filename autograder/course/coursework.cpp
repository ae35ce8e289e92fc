#include "course/coursework.hpp"

#include <utility>

#include "course/private_lessons.hpp"

namespace warplab {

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

}  // namespace warplab
