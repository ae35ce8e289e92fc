#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "classroom/downloads/listing.hpp"
#include "course/own_files.hpp"

namespace warplab::downloads {

/// Those of a student's files that an answer includes.
struct IncludedFiles {
  OwnFiles files;
  std::set<std::string> names;   ///< As they are listed.
  std::string problem;           ///< Why one that is there cannot be used, as a sentence.
  std::int64_t complete_at = 0;  ///< The first attempt by which all had been handed in.
};

IncludedFiles included_files(const Lesson& lesson, const Listed& answer, const Listing& files);

}  // namespace warplab::downloads
