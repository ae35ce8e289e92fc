#pragma once

#include <string>
#include <vector>

#include "course/course.hpp"
#include "course/progress.hpp"

/// The course's parts, and what each lesson needs first. A need counts only if it is an earlier
/// lesson that this copy of the course has, so a handout of a few lessons is never closed.
namespace warplab {

/// Neighbouring lessons with the same `part`.
struct CoursePart {
  std::string title;  ///< Empty if no lesson of the course names a part.
  std::vector<const Lesson*> lessons;
};

std::vector<CoursePart> parts_of(const Course& course);

/// The numbers of the lessons that it needs, in order.
std::vector<int> needs_of(const Course& course, const Lesson& lesson);

/// Those, and all that they need in turn.
std::vector<int> way_to(const Course& course, const Lesson& lesson);

/// Those of `numbers` that the student has not finished.
std::vector<int> unfinished_of(const Course& course, const Progress& progress,
                               std::vector<int> numbers);

/// The lessons that it needs and the student has not finished. With none, it is open.
std::vector<int> unmet_needs(const Course& course, const Progress& progress, const Lesson& lesson);

/// "lesson 7", or "lessons 1, 2 and 7".
std::string lessons_text(const std::vector<int>& numbers);

}  // namespace warplab
