#pragma once

#include <string>

#include "course/assignment.hpp"

/// From `--lessons LIST` or `--assignment F` to a course and an assignment.
namespace warplab {

struct AssignmentChoice {
  std::string lessons;     ///< Such as "1-4" or "1,3,7-9".
  std::string assignment;  ///< A file.
};

struct Coursework {
  Course course;  ///< With the assignment's private lessons.
  Assignment assignment;
};

/// With neither option, the course's own assignment. A private folder that the file names is
/// remembered, so that the build knows its lessons.
Coursework coursework_to_check(const AssignmentChoice& choice);

/// The same for marks, which must not leave out a lesson that is broken. That is an Error.
Coursework chosen_coursework(const AssignmentChoice& choice);

}  // namespace warplab
