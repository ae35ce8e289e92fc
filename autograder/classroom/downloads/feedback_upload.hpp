#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "classroom/formats/archive.hpp"
#include "classroom/marks.hpp"

namespace warplab {

/// feedback.zip, for a platform's bulk upload. No name in it can lead a page to another student.
class FeedbackUpload {
 public:
  FeedbackUpload(const std::filesystem::path& zip, Platform platform, const Enrolment& enrolment)
      : zip_(zip), platform_(platform), enrolment_(&enrolment) {}

  /// Adds `page`, in the form that the name it will arrive under calls for.
  void add(const ClassMember& member, const StudentMarks& marks, const std::string& page);

  /// Returns what the instructor must do for those whom the upload will not reach.
  std::vector<std::string> finish();

 private:
  /// Empty if the upload cannot reach them.
  [[nodiscard]] std::string upload_name(const ClassMember& member) const;

  ZipWriter zip_;
  Platform platform_;
  const Enrolment* enrolment_;
  std::vector<std::string> by_hand_;
};

}  // namespace warplab
