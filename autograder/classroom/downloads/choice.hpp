#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/downloads/intake.hpp"
#include "classroom/downloads/listing.hpp"
#include "course/own_files.hpp"

namespace warplab::downloads {

/// Which of a student's files answers each lesson.
struct Choice {
  std::map<std::string, const Listed*> answers;  ///< By the lesson's name.
  std::map<std::string, OwnFiles> own_files;     ///< Of each of those.
  std::map<std::string, MissingFile> missing;
  std::vector<std::string> notes;
  std::map<std::string, std::string> doubts;  ///< Files that may be answers, and why not used.

  /// The first attempt by which all these answers had been handed in, or 0. A later one that added
  /// nothing, or only a stub, does not make the work late.
  std::int64_t complete_at = 0;
};

/// `files` has its archives opened, and must outlive the result.
Choice choose_answers(const Listing& files, const std::vector<Lesson>& lessons);

}  // namespace warplab::downloads
