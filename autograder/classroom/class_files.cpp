#include "classroom/class_files.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <utility>

#include "classroom/class_page.hpp"
#include "classroom/downloads/feedback_upload.hpp"
#include "classroom/feedback_page.hpp"
#include "classroom/formats/csv.hpp"
#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/uploads.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

/// A file that is written piece by piece, and then takes the old one's place.
class StreamedFile {
 public:
  StreamedFile(const GradeFolder& folder, std::filesystem::path file)
      : file_(std::move(file)),
        draft_(folder.state() / (file_.filename().string() + ".draft")),
        stream_(draft_, std::ios::binary) {}

  void add(std::string_view text) { stream_ << text; }

  void finish() {
    stream_.close();
    if (!stream_ || std::rename(draft_.c_str(), file_.c_str()) != 0)
      throw Error("cannot write {}: {}", file_.string(), std::strerror(errno));
  }

 private:
  std::filesystem::path file_;
  std::filesystem::path draft_;
  std::ofstream stream_;
};

std::string marks_heading(const Assignment& assignment) {
  std::vector<std::string> cells{
      "id", "name", "mark", "max_points", "points", "unmeasured_points", "days_late"};
  for (const Lesson& lesson : assignment.lessons) cells.push_back(lesson.name);
  for (const auto& part : assignment.parts) cells.push_back(part.first);
  cells.insert(cells.end(), {"note", "attention"});
  return std::string(utf8_bom) + csv_row(cells);
}

std::string marks_row(const StudentMarks& marks, const Submission& student) {
  std::vector<std::string> cells{student.id,
                                 student.name,
                                 marks.mark ? points_text(*marks.mark) : "",
                                 points_text(marks.score.max_points),
                                 points_text(marks.score.points),
                                 points_text(marks.score.unmeasured_points),
                                 std::to_string(marks.days_late)};
  for (const LessonMark& lesson : marks.lessons) {
    const Score& score = lesson.result.score;
    const bool nothing_measured = score.points == 0 && score.unmeasured_points > 0;
    cells.push_back(nothing_measured || is_open(lesson, marks) ? "" : points_text(score.points));
  }
  for (const auto& [name, part] : marks.situation.parts)
    cells.push_back(part.points ? points_text(*part.points) : "");
  cells.insert(cells.end(),
               {marks.adjustment.note, fmt::format("{}", fmt::join(marks.attention, " "))});
  return csv_row(cells);
}

/// The document up to its first student.
std::string results_opening(const Assignment& assignment, const ClassState& state,
                            const Intake& intake) {
  std::string text = dump({{"format", json_format},
                           {"title", assignment.title},
                           {"platform", platform_name(intake.platform)},
                           {"gpu", state.gpu.empty() ? Json() : Json(state.gpu)},
                           {"unmatched", intake.unmatched}});
  text.pop_back();
  return text + R"(,"students":[)";
}

/// Those who handed in, each with the team that the instructor's lists give them.
Intake with_teams(const Enrolment& enrolment) {
  Intake intake;
  for (const ClassMember& member : enrolment.members) {
    if (!member.in_download) continue;
    Submission& student = intake.students.emplace_back(member.student);
    if (!member.situation.team.empty())
      student.team = fmt::format("{}", fmt::join(name_words(member.situation.team), " "));
  }
  return intake;
}

std::string unmeasured_concern(const Assignment& assignment, std::size_t students) {
  return fmt::format(
      "No mark yet for {}, since some points are unmeasured. Run the command again{}, or say how "
      "they count with --count-unmeasured.",
      counted(static_cast<double>(students), "student"),
      assignment.gpu.empty() ? " with a GPU" : " on the " + assignment.gpu);
}

}  // namespace

ClassSummary write_class_files(const Grading& grading, const Reporting& reporting) {
  const auto& [folder, state, assignment, intake] = grading;
  const Batch batch = grading.batch();
  const Enrolment enrolment =
      enrol(intake, assignment, reporting.lists, folder.adjustments(), reporting.assumptions);
  std::filesystem::create_directories(folder.feedback());
  StreamedFile results(folder, folder.results());
  StreamedFile table(folder, folder.marks());
  FeedbackUpload feedback(folder.feedback_zip(), intake.platform, enrolment);
  ClassPage class_page(assignment);
  MarkUploads uploads(enrolment, intake.platform);
  ClassSummary summary;
  std::size_t unmeasured = 0;
  results.add(results_opening(assignment, state, intake));
  table.add(marks_heading(assignment));

  for (const ClassMember& member : enrolment.members) {
    const Submission& student = member.student;
    const StudentMarks marks =
        student_marks(lesson_marks(batch, assignment, student), assignment, student,
                      member.adjustment, reporting.unmeasured, member.situation);
    const std::string page = feedback_page(marks, student, assignment);
    write_file(folder.feedback() / (student.file_name + ".html"), page);
    feedback.add(member, marks, page);
    uploads.add(member, marks);
    if (member.is_team) continue;  // Its members are listed in its place.
    results.add(summary.students++ == 0 ? "\n" : ",\n");
    results.add(dump(student_json(marks, student)));
    table.add(marks_row(marks, student));
    class_page.add(marks, student);
    if (marks.mark) ++summary.marked;
    if (!marks.mark && marks.awaits_measuring) ++unmeasured;
    if (!is_settled(marks, reporting.needs_gpu)) ++summary.unsettled;
  }
  summary.attention = class_page.attention_lines();
  for (const std::string& text : intake.unmatched) summary.attention.push_back("Not used: " + text);

  const Intake authors = with_teams(enrolment);
  const std::vector<Copy> copies = find_copies(folder, assignment.lessons, authors);
  class_page.show(copies);
  summary.copies = copies.size();
  results.add(fmt::format("\n],\"copies\":{}}}\n", dump(copies_json(copies))));
  results.finish();
  table.finish();
  if (unmeasured != 0) summary.concerns.push_back(unmeasured_concern(assignment, unmeasured));
  for (const std::string& concern : enrolment.concerns) summary.concerns.push_back(concern);
  for (const std::string& concern : feedback.finish()) summary.concerns.push_back(concern);
  summary.uploads = uploads.write(folder, summary.concerns);
  write_file(folder.class_page(), class_page.html(summary.concerns, intake.unmatched, state.gpu));
  return summary;
}

}  // namespace warplab
