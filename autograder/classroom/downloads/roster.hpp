#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/downloads/intake.hpp"
#include "classroom/downloads/listing.hpp"

namespace warplab::downloads {

/// A student and their files, named as the student named them.
struct Owner {
  Submission student;  ///< With no answers chosen yet.
  Listing files;
};

/// Whose each file of a download is.
struct Roster {
  Platform platform = Platform::folders;
  std::map<std::string, Owner> owners;  ///< By id.
  Listing strays;
  /// What comes before every id in the files' names, and may be a part of it. The shortest is
  /// first.
  std::vector<std::string> id_prefixes;

  /// Adds the student if they are new.
  Owner& owner(const std::string& id, const std::string& name);
};

struct RosterContext {
  const std::vector<Lesson>& lessons;
  const KnownPeople& known;
  Unpacking& unpacking;
};

/// Finds the platform, inside at most `wrappers` folders. `archive` names the one that the files
/// came out of, if any. Throws an Error that asks, if a lone folder may be a student or the class.
Roster find_roster(const Listing& files, const std::string& archive, const RosterContext& context,
                   int wrappers = 3);

/// Gives the ids the prefix that makes most of them known, if any. Among several students, it is
/// otherwise no part of their ids. For one alone, this throws an Error that asks.
void settle_ids(Roster& roster, const KnownPeople& known);

/// Each reads the files as that platform's download. What does not fit is a stray.
Roster canvas_roster(const Listing& files);
Roster moodle_roster(const Listing& files);
Roster blackboard_roster(const Listing& files);
Roster gradescope_roster(const Listing& files);
Roster prairielearn_roster(const Listing& files);

/// `file` without the first `length` characters of its name, and any `_` or `/` after them.
Listed without_prefix(Listed file, std::size_t length);

/// Reads "2026-03-02 14:05:59.25 -08:00", with any separators. With no zone it is as if UTC.
std::optional<std::chrono::sys_seconds> platform_time(const std::string& text);

}  // namespace warplab::downloads
