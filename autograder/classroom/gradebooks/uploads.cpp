#include "classroom/gradebooks/uploads.hpp"

#include <fmt/ranges.h>

#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {

void MarkUploads::add(const ClassMember& member, const StudentMarks& marks) {
  if (!marks.mark) return;
  const std::string comment = fmt::format("{}", fmt::join(mark_sentences(marks), " "));
  if (member.row) gradebook_[*member.row] = {shown_mark(marks).points, comment};
  if (platform_ != Platform::prairielearn || !member.in_download) return;
  // A percentage is right whatever the question is worth there. `uid` also takes a team's name.
  scores_.push_back({member.student.id, std::to_string(member.student.version),
                     fmt::format("{:.6g}", 100 * *marks.mark / marks.score.max_points), comment});
}

std::map<std::filesystem::path, std::string> MarkUploads::write(
    const GradeFolder& folder, std::vector<std::string>& concerns) const {
  std::map<std::filesystem::path, std::string> written;
  const auto marks = [](std::size_t count) { return counted(static_cast<double>(count), "mark"); };
  if (const std::optional<Gradebook>& gradebook = enrolment_.gradebook) {
    const FilledGradebook filled = fill_gradebook(*gradebook, gradebook_);
    write_file(folder.gradebook(), filled.text);
    const Platform platform = gradebook->sheet.platform;
    written[folder.gradebook()] =
        fmt::format("{} under \"{}\", for {}{}", marks(filled.filled), gradebook->column(),
                    platform_name(platform),
                    platform == Platform::moodle
                        ? ". Upload it before feedback.zip, or Moodle will skip the marks"
                        : "");
    for (const std::string& warning : filled.warnings) concerns.push_back("Gradebook: " + warning);
  }
  if (platform_ == Platform::prairielearn) {
    std::string text = csv_row({"uid", "submission_id", "score_perc", "feedback"});
    for (const std::vector<std::string>& row : scores_) text += csv_row(row);
    write_file(folder.question_scores(), text);
    written[folder.question_scores()] =
        marks(scores_.size()) + ", for PrairieLearn's upload of question scores";
  }
  return written;
}

void withdraw_uploads(const GradeFolder& folder) {
  std::filesystem::remove(folder.gradebook());
  std::filesystem::remove(folder.question_scores());
}

}  // namespace warplab
