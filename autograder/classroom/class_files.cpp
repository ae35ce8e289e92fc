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
#include "classroom/gradebooks/gradebook.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t attention_in_summary = 5;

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
    cells.push_back(nothing_measured || (lesson.undecided && !lesson.replaced)
                        ? ""
                        : points_text(score.points));
  }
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

GradebookMarks no_marks(const Assignment& assignment, const Intake& intake,
                        const Reporting& reporting) {
  return {intake.platform, assignment.title, reporting.column, assignment.max_points()};
}

FilledGradebook filled_gradebook(const Reporting& reporting, const GradebookMarks& marks) {
  const std::string text = read_file(reporting.gradebook);
  try {
    return fill_gradebook(text, marks);
  } catch (const Error& error) {
    throw Error("{}: {}", reporting.gradebook.string(), error.what());
  }
}

void write_gradebook(const GradeFolder& folder, const Reporting& reporting,
                     const GradebookMarks& marks, ClassSummary& summary) {
  if (reporting.gradebook.empty()) {
    if (!std::filesystem::exists(folder.gradebook())) return;
    summary.concerns.push_back(
        fmt::format("{} is from an earlier run. Give --gradebook again before you upload it.",
                    folder.gradebook().filename().string()));
    return;
  }
  const FilledGradebook filled = filled_gradebook(reporting, marks);
  write_file(folder.gradebook(), filled.text);
  summary.gradebook =
      fmt::format("{} under \"{}\", for {}", counted(static_cast<double>(filled.filled), "mark"),
                  filled.column, platform_name(filled.platform));
  for (const std::string& warning : filled.warnings)
    summary.concerns.push_back("Gradebook: " + warning);
}

void note_attention(ClassSummary& summary, std::string text) {
  if (++summary.attention_count <= attention_in_summary)
    summary.attention.push_back(std::move(text));
}

std::vector<std::string> class_concerns(const Assignment& assignment, const Intake& intake,
                                        std::size_t without_mark) {
  std::vector<std::string> concerns;
  if (without_mark != 0) {
    concerns.push_back(fmt::format(
        "No mark yet for {}, since some points are unmeasured. Run the command again{}, or say how "
        "they count with --count-unmeasured.",
        counted(static_cast<double>(without_mark), "student"),
        assignment.gpu.empty() ? " with a GPU" : " on the " + assignment.gpu));
  }
  const auto has_time = [](const Submission& student) { return student.submitted.has_value(); };
  if (assignment.late != LatePolicy{} && std::ranges::none_of(intake.students, has_time)) {
    concerns.emplace_back(
        "The download does not say when work was handed in, so the late policy applies only where "
        "adjustments.toml gives days_late.");
  }
  return concerns;
}

}  // namespace

void try_gradebook(const GradeFolder& folder, const Assignment& assignment, const Intake& intake,
                   const Reporting& reporting) {
  if (reporting.gradebook.empty()) return;
  for (const std::filesystem::path& own : {folder.gradebook(), folder.marks()}) {
    std::error_code missing;
    if (std::filesystem::equivalent(reporting.gradebook, own, missing)) {
      throw Error("{} is a file that grade writes. Give --gradebook the platform's own export",
                  own.string());
    }
  }
  filled_gradebook(reporting, no_marks(assignment, intake, reporting));
}

ClassSummary write_class_files(const Grading& grading, const Reporting& reporting) {
  const auto& [folder, state, assignment, intake] = grading;
  const Batch batch = grading.batch();
  Adjustments adjustments = read_adjustments(folder.adjustments(), assignment, intake);
  std::filesystem::create_directories(folder.feedback());
  StreamedFile results(folder, folder.results());
  StreamedFile table(folder, folder.marks());
  FeedbackUpload upload(folder.feedback_zip(), intake.platform);
  ClassPage class_page(assignment);
  GradebookMarks book = no_marks(assignment, intake, reporting);
  ClassSummary summary;
  std::size_t unmeasured = 0;
  results.add(results_opening(assignment, state, intake));
  table.add(marks_heading(assignment));

  for (const Submission& student : intake.students) {
    const StudentMarks marks =
        student_marks(lesson_marks(batch, assignment, student), assignment, student,
                      adjustments[student.id], reporting.unmeasured);
    results.add(book.students.empty() ? "\n" : ",\n");
    results.add(dump(student_json(marks, student)));
    table.add(marks_row(marks, student));
    const std::string page = feedback_page(marks, student, assignment);
    write_file(folder.feedback() / (student.file_name + ".html"), page);
    upload.add(student, marks, page);
    class_page.add(marks, student);
    book.students.push_back({student.id, student.name, student.other_ids, marks.mark,
                             fmt::format("{}", fmt::join(mark_sentences(marks), " "))});
    if (marks.mark) ++summary.marked;
    if (!marks.mark && marks.score.unmeasured_points > 0) ++unmeasured;
    if (!is_settled(marks, reporting.needs_gpu)) ++summary.unsettled;
    for (const std::string& text : marks.attention)
      note_attention(summary, fmt::format("{}: {}", student.id, text));
  }
  for (const std::string& text : intake.unmatched) note_attention(summary, "Not used: " + text);

  results.add("\n]}\n");
  results.finish();
  table.finish();
  summary.concerns = class_concerns(assignment, intake, unmeasured);
  for (const std::string& concern : upload.finish()) summary.concerns.push_back(concern);
  write_gradebook(folder, reporting, book, summary);
  write_file(folder.class_page(), class_page.html(summary.concerns, intake.unmatched, state.gpu));
  return summary;
}

}  // namespace warplab
