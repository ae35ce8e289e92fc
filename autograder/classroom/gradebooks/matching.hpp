#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "classroom/gradebooks/sheet.hpp"

namespace warplab::gradebooks {

/// Someone to look for in a sheet.
struct Sought {
  const Submission* student;
  Platform platform;  ///< Which tells what kind of id they have.
};

struct Matches {
  /// For each entry, the one of those sought whose row it is. A team has several.
  std::vector<std::optional<std::size_t>> owners;
  std::vector<bool> is_team;  ///< For each of those sought.
  std::vector<std::string> warnings;
};

/// Whose row is whose: by id, by team, and last by a name that only one person has.
Matches match_rows(const Sheet& sheet, const std::vector<Sought>& sought);

}  // namespace warplab::gradebooks
