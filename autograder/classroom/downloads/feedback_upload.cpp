#include "classroom/downloads/feedback_upload.hpp"

#include <fmt/ranges.h>

#include "model/text.hpp"
#include "report/finding_text.hpp"
#include "report/terminal.hpp"

namespace warplab {
namespace {

std::string lesson_as_text(const LessonMark& mark) {
  constexpr std::size_t most_findings = 10;
  const LessonResult result = within_own_file(mark.result);
  std::string text =
      fmt::format("\n{}: {} of {} points\n", result.lesson, points_text(result.score.points),
                  points_text(result.score.max_points));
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
  for (const LessonMark& mark : marks.lessons) text += lesson_as_text(mark);
  std::string comments;
  for (const std::string& line : split(trimmed(text), '\n'))
    comments += line.empty() ? "//\n" : "// " + line + '\n';
  return comments;
}

}  // namespace

void FeedbackUpload::add(const Submission& student, const StudentMarks& marks,
                         const std::string& page) {
  const std::string& name = student.feedback_name;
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
  if (by_hand_.empty() || platform_ != Platform::canvas) return {};
  return {fmt::format(
      "Canvas will not take these students' pages from feedback.zip, since they attached nothing "
      "that a page can be sent as. Attach them by hand: {}.",
      fmt::join(by_hand_, ", "))};
}

}  // namespace warplab
