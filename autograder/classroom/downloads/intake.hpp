#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "course/lesson.hpp"
#include "course/time_zone.hpp"

namespace warplab {

/// Where a class's submissions came from.
enum class Platform : std::uint8_t {
  folders,
  canvas,
  moodle,
  blackboard,
  gradescope,
  prairielearn
};

/// "Canvas", "a folder per student".
std::string_view platform_name(Platform platform);

/// The file that answers one lesson.
struct SubmittedFile {
  std::filesystem::path path;  ///< Our copy: WORK/answers/FILE_NAME/NN-name.cu.
  std::string original;        ///< What it was called: "lab1.zip/src/copy (2).cu". Only text.
};

/// Why a lesson has no file.
struct MissingFile {
  std::string reason;  ///< A sentence that a student can be shown.
  /// The answer may well be there (two candidates, an unreadable archive), so there is no mark.
  bool undecided = false;
};

/// The time up to which a repository's commits count.
struct Cut {
  std::chrono::sys_seconds time;
  bool takes_late_work = true;  ///< Later commits could still earn something.
  bool settled = false;         ///< The instructor has decided about those.

  bool operator==(const Cut&) const = default;
};

/// What the assignment and the instructor say of time.
struct Timing {
  TimeZone zone{};                        ///< Of a time that names none.
  std::optional<Cut> cut{};               ///< Nothing if there is no due date.
  std::map<std::string, Cut> own_cuts{};  ///< By the student's id.

  [[nodiscard]] std::optional<Cut> cut_for(const std::string& id) const {
    return own_cuts.contains(id) ? own_cuts.at(id) : cut;
  }
};

/// The folded ids and names of all whom the instructor's lists or earlier downloads have. They tell
/// which way to read a download that can be read in two.
using KnownPeople = std::set<std::string>;

/// What one student handed in. All its text is valid UTF-8 with no control characters.
struct Submission {
  /// Unique in the class: Canvas's user id, Moodle's participant number, Blackboard's user name,
  /// Gradescope's student id (or else email), PrairieLearn's UID, or the folder's name.
  std::string id;
  std::string name;
  std::vector<std::string> other_ids;  ///< Such as an email address.
  std::string team{};  ///< The same for all who work together. Empty for someone who works alone.
  std::string file_name;  ///< The id as a safe file name, unique in the class in any letter case.
  std::optional<std::chrono::sys_seconds> submitted;  ///< If the download tells.
  bool late = false;                                  ///< The platform marks it so.
  bool from_folder = false;  ///< No platform has seen it, so none could have marked it late.

  /// By the lesson's name. Each lesson is in one of the two.
  std::map<std::string, SubmittedFile> files;
  std::map<std::string, MissingFile> missing;

  std::vector<std::string> notes;  ///< For the instructor: each choice made, each file left out.
  std::vector<std::string> attention;  ///< What they should look at, though there is a mark.
  std::string feedback_name;           ///< For Canvas's bulk upload; empty if that cannot be used.
  std::int64_t version = 0;  ///< Grows with each resubmission; 0 if the download does not tell.
  std::optional<Cut> cut;    ///< For a repository.
};

/// A class's submissions.
struct Intake {
  Platform platform = Platform::folders;
  std::vector<Submission> students;  ///< By id. Each member of a Gradescope team is one.
  /// "FILE: reason", for what belongs to no student, and what may be an answer but was not used.
  std::vector<std::string> unmatched;
};

/// Reads a folder per student or a platform's download, zipped or unpacked, and copies the answers
/// to `lessons` under `work_folder`. It uses answers/ and unpacking/ there, and writes nowhere
/// else. The same input gives the same result and paths.
///
/// Throws an Error only if `path` as a whole cannot be read, holds no submission, or leaves open
/// whose work it is.
Intake read_submissions(const std::filesystem::path& path, const std::vector<Lesson>& lessons,
                        const std::filesystem::path& work_folder, const Timing& timing = {},
                        const KnownPeople& known = {});

/// Reads one student's folder or archive in the same way. A missing one has no answers.
Submission read_upload(const std::filesystem::path& path, const std::vector<Lesson>& lessons,
                       const std::filesystem::path& work_folder);

/// A student's `file_name`. It does not depend on who else is in the class.
std::string safe_file_name(const std::string& id);

/// Where read_submissions() keeps the answers, in a folder for each student's `file_name`.
inline std::filesystem::path answers_in(const std::filesystem::path& work_folder) {
  return work_folder / "answers";
}

}  // namespace warplab
