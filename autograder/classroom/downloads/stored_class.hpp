#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/downloads/intake.hpp"
#include "classroom/verdicts/grade_folder.hpp"

namespace warplab {

inline constexpr int stored_class_format = 1;

/// The students of all the downloads that were graded into one folder.
class StoredClass {
 public:
  struct Member {
    Submission student;
    std::string download;  ///< The path of the one that their work came in.
    std::vector<std::string>
        replaced;  ///< A digest of each hand-in that another download replaced.
  };

  /// A student whose copies have been deleted from the folder has left the class.
  explicit StoredClass(GradeFolder folder);

  /// Adds those who are new, and replaces the work of the others unless it is newer. Throws an
  /// Error if `intake` is of another platform than the class.
  void add(Intake intake, const std::filesystem::path& download,
           const std::filesystem::path& work_folder);

  /// Moves the copies of what was added into the folder.
  void store();

  /// A lesson that a student's download was not read for, or not by this timing, is undecided.
  [[nodiscard]] Intake intake(const std::vector<Lesson>& lessons, const Timing& timing) const;

 private:
  GradeFolder folder_;
  Platform platform_ = Platform::folders;
  std::map<std::string, Member> members_;               ///< By id.
  std::vector<std::string> left_;                       ///< The file names of those who have left.
  std::map<std::string, std::filesystem::path> added_;  ///< Each id's folder of new copies.
  std::vector<std::string> unmatched_;
};

}  // namespace warplab
