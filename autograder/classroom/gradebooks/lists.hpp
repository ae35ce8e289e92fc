#pragma once

#include <string>

#include "classroom/verdicts/grade_folder.hpp"

namespace warplab {

/// The instructor's spreadsheets for a class, by their paths. Each may be empty.
struct ClassLists {
  std::string gradebook;
  std::string column;  ///< Of the gradebook.
  std::string roster;
  std::string parts;
};

/// Those that are given, and for the others the class's last ones: marks depend on them, so leaving
/// an option out must not change any. "none" gives one up. Throws an Error if one is gone, or is a
/// file that `grade` would write over.
ClassLists chosen_lists(const GradeFolder& folder, const ClassLists& given);

void remember_lists(const GradeFolder& folder, const ClassLists& lists);

}  // namespace warplab
