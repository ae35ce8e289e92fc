#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/downloads/roster.hpp"

namespace warplab::downloads {

/// If a student's folder is a Git repository, this puts the files of the last commit before their
/// cut in place of theirs. With no cut, files that are checked out stay, and a bare repository
/// gives its HEAD. Returns the lessons that this leaves undecided, each with the reason.
std::map<std::string, std::string> choose_commit(Owner& owner, const Timing& timing,
                                                 const std::vector<Lesson>& lessons,
                                                 Unpacking& unpacking);

}  // namespace warplab::downloads
