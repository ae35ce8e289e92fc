#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "classroom/marks.hpp"
#include "classroom/members.hpp"

namespace warplab {

/// The files of marks that go back to the platform. It is told of one member at a time.
class MarkUploads {
 public:
  /// `enrolment` must outlive this.
  MarkUploads(const Enrolment& enrolment, Platform platform)
      : enrolment_(enrolment), platform_(platform) {}

  /// Someone with no mark yet is in none of them.
  void add(const ClassMember& member, const StudentMarks& marks);

  /// Gives a sentence on each file that it wrote, and adds any warnings to `concerns`.
  std::map<std::filesystem::path, std::string> write(const GradeFolder& folder,
                                                     std::vector<std::string>& concerns) const;

 private:
  const Enrolment& enrolment_;
  Platform platform_;
  std::map<std::size_t, GradebookMark> gradebook_;
  std::vector<std::vector<std::string>> scores_;
};

/// Removes an earlier run's, so that a run which ends early leaves no old marks to upload.
void withdraw_uploads(const GradeFolder& folder);

}  // namespace warplab
