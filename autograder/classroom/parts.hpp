#pragma once

#include <filesystem>

#include "classroom/members.hpp"

namespace warplab {

/// Gives the members their marks and comments from a spreadsheet with a column for each of the
/// assignment's parts. Throws an Error that names the line of a mark that cannot be one.
void add_part_marks(Enrolment& enrolment, const Assignment& assignment,
                    const std::filesystem::path& file);

}  // namespace warplab
