#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/adjustments.hpp"
#include "classroom/gradebooks/gradebook.hpp"
#include "classroom/gradebooks/lists.hpp"

/// Who is in the class: the download, put together with the instructor's lists and adjustments.
namespace warplab {

/// What a person has given for a part, such as a report.
struct PartMark {
  std::optional<double> points;
  std::string comment;
  double worth = 0;
};

/// What bears on a mark, besides the files and the adjustments.
struct Situation {
  Platform platform = Platform::folders;
  bool absent = false;  ///< The download has no work of theirs, or of their team's.
  bool absent_is_zero = false;
  bool assumed_on_time = false;
  std::string team;
  HandInStatus status;
  std::map<std::string, PartMark> parts;  ///< By name.
  std::optional<double> out_of;           ///< Their gradebook's maximum.
  std::string doubt;                      ///< Why they can have no mark yet, if so.
};

struct ClassMember {
  Submission student;  ///< With their team's files, if those count.
  bool in_download = false;
  bool is_team = false;  ///< No person, but what a team handed in under its own name.
  Situation situation;
  Adjustment adjustment;
  std::optional<std::size_t> row;  ///< Their entry in the gradebook.
};

struct Enrolment {
  std::vector<ClassMember> members;  ///< The download's in its order, and then the others.
  std::optional<Gradebook> gradebook;
  std::vector<std::string> concerns;
};

/// What the instructor says of everyone for whom nothing else tells.
struct Assumptions {
  bool absent_is_zero = false;
  bool on_time = false;
};

/// Throws an Error that names the file and line at fault.
Enrolment enrol(const Intake& intake, const Assignment& assignment, const ClassLists& lists,
                const std::filesystem::path& adjustments, const Assumptions& assumptions = {});

std::vector<Submission> students_of(const std::vector<ClassMember>& members);

/// Everyone in the roster and the gradebook, and in the class so far.
KnownPeople known_people(const Intake& so_far, const Assignment& assignment,
                         const ClassLists& lists);

}  // namespace warplab
