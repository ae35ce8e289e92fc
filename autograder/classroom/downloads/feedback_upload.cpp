#include "classroom/downloads/feedback_upload.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "classroom/formats/names.hpp"
#include "model/text.hpp"
#include "report/finding_text.hpp"
#include "report/terminal.hpp"

namespace warplab {
namespace {

std::string lesson_as_text(const LessonMark& mark, bool open) {
  constexpr std::size_t most_findings = 10;
  const LessonResult result = within_own_file(mark.result);
  const std::string points =
      open ? "no"
           : points_text(result.score.points) + " of " + points_text(result.score.max_points);
  std::string text = fmt::format("\n{}: {} points{}\n", result.lesson, points, open ? " yet" : "");
  for (const Check check : all_checks) {
    const std::vector<Finding>& findings = result[check].findings;
    text += wrapped(
        fmt::format("{}: {}. {}", name(check), name(result[check].status), result[check].summary),
        2, "  ");
    for (std::size_t at = 0; at < std::min(findings.size(), most_findings); ++at) {
      const Finding& finding = findings[at];
      const std::string line =
          finding.where.line == 0 ? "" : fmt::format("Line {}: ", finding.where.line);
      text += wrapped(line + finding_sentence(finding) + ' ' + finding.suggestion, 6, "    - ");
    }
  }
  for (const std::string& note : result.notes) text += wrapped(note, 2, "  ");
  return text;
}

/// What the page says, without its listing, for a file that will open in an editor.
std::string feedback_as_comments(const Submission& student, const StudentMarks& marks) {
  std::string text = wrapped("Feedback for " + student.name, 0);
  const Score shown = shown_mark(marks);
  text += marks.mark ? fmt::format("Mark: {} of {}\n", points_text(shown.points),
                                   points_text(shown.max_points))
                     : "No final mark yet\n";
  for (const std::string& sentence : mark_sentences(marks)) text += wrapped(sentence, 0);
  for (const LessonMark& mark : marks.lessons) text += lesson_as_text(mark, is_open(mark, marks));
  for (const auto& [name, part] : marks.situation.parts) {
    text += '\n' + wrapped(fmt::format("{}: {} of {} points. {}", name,
                                       part.points ? points_text(*part.points) : "none yet",
                                       points_text(part.worth), part.comment),
                           0);
  }
  std::string comments;
  for (const std::string& line : split(trimmed(text), '\n'))
    comments += line.empty() ? "//\n" : "// " + line + '\n';
  return comments;
}

}  // namespace

std::string FeedbackUpload::upload_name(const ClassMember& member) const {
  if (platform_ != Platform::moodle) return member.student.feedback_name;
  // In a download, a team's number looks like a participant's, and Moodle would send the page to
  // the participant who has it. Only the worksheet tells whose a number is.
  if (!member.row || enrolment_->gradebook->sheet.platform != Platform::moodle) return {};
  const gradebooks::Entry& entry = enrolment_->gradebook->sheet.entries.at(*member.row);
  if (!is_digits(entry.own_id)) return {};
  // Moodle takes what follows the first `_` for the number, and passes over hidden files.
  std::string name = entry.name;
  std::ranges::replace_if(
      name,
      [](char letter) { return std::string_view("_/\\.~").find(letter) != std::string_view::npos; },
      ' ');
  return fmt::format("{}_{}_assignsubmission_file_feedback.html",
                     trimmed(name).empty() ? "Participant" : showable_name(trimmed(name)),
                     entry.own_id);
}

void FeedbackUpload::add(const ClassMember& member, const StudentMarks& marks,
                         const std::string& page) {
  if (member.situation.absent || (member.is_team && platform_ == Platform::moodle)) return;
  const Submission& student = member.student;
  const std::string name = upload_name(member);
  if (name.empty()) {
    zip_.add(student.file_name + ".html", page);
    by_hand_.push_back(student.id);
  } else if (name.ends_with(".html")) {
    zip_.add(name, page);
  } else if (const std::string_view ending = archive_ending(name); !ending.empty()) {
    zip_.add(name, archive_of_one(ending, "feedback.html", page));
  } else {
    zip_.add(name, feedback_as_comments(student, marks));
  }
}

std::vector<std::string> FeedbackUpload::finish() {
  zip_.finish();
  if (by_hand_.empty()) return {};
  if (platform_ == Platform::moodle) {
    return {fmt::format(
        "Moodle will pass over {} in feedback.zip. A page is named for upload only if its student "
        "has a row in the grading worksheet (--gradebook), since a team's number would send it to "
        "someone else.",
        counted(static_cast<double>(by_hand_.size()), "page"))};
  }
  if (platform_ != Platform::canvas) return {};
  return {fmt::format(
      "Canvas will not take these students' pages from feedback.zip, since warplab knows no "
      "attachment of theirs that a page can be sent as. Attach them by hand: {}.",
      fmt::join(by_hand_, ", "))};
}

}  // namespace warplab
