#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "classroom/members.hpp"
#include "classroom/verdicts/batch.hpp"

namespace warplab {

/// How points that a verdict leaves unmeasured count towards a mark.
enum class Unmeasured : std::uint8_t {
  withhold,  ///< The student has no mark yet.
  zero,
  full,
  scale,    ///< The measured points stand for all.
  forecast  ///< The forecast stands for a timing.
};

/// One lesson of one student.
struct LessonMark {
  LessonResult result;  ///< There is one also for a file that is missing or was not checked.
  std::optional<Answer> answer;
  std::optional<Record> record;   ///< Without its result.
  bool unchecked = false;         ///< There is a file, but no verdict on it.
  bool undecided = false;         ///< The answer may be there, but no file could be taken for it.
  std::optional<Score> replaced;  ///< The score that points given by hand took the place of.
  std::optional<double> forecast_points{};  ///< What its forecast gives, where that counts.
};

struct StudentMarks {
  std::vector<LessonMark> lessons;  ///< In the assignment's order.
  Score score;                      ///< Their sum with the parts, before any late penalty.
  int days_late = 0;
  double share_kept = 1;
  std::optional<double> mark;  ///< Nothing while anything that it needs is open.
  Adjustment adjustment;
  std::vector<std::string> attention;  ///< What the instructor should look at.
  Situation situation{};               ///< With each of the assignment's parts.
  Unmeasured unmeasured = Unmeasured::withhold;
  bool awaits_measuring = false;  ///< Some unmeasured points count in no way yet.
};

/// From the stored records, in the assignment's order.
std::vector<LessonMark> lesson_marks(const Batch& batch, const Assignment& assignment,
                                     const Submission& student);

/// Puts a student's lessons together, with their lateness and the instructor's changes.
StudentMarks student_marks(std::vector<LessonMark> lessons, const Assignment& assignment,
                           const Submission& student, const Adjustment& adjustment,
                           Unmeasured unmeasured, const Situation& situation = {});

/// The mark as the student's gradebook has it, on that one's scale. There must be a mark.
Score shown_mark(const StudentMarks& marks);

/// What forecasts give towards the mark, if any counts.
std::optional<double> forecast_points(const StudentMarks& marks);

/// Whether the lesson's 0 only stands in for work that is still to be found.
bool is_open(const LessonMark& lesson, const StudentMarks& marks);

/// Whether every check has its verdict, or the instructor has given the points. Bandwidth is asked
/// for only with `needs_gpu`.
bool is_settled(const LessonResult& result, bool needs_gpu);
bool is_settled(const StudentMarks& marks, bool needs_gpu);

/// How the mark came about, in sentences for the student.
std::vector<std::string> mark_sentences(const StudentMarks& marks);

/// "7.5": at most two decimals.
std::string points_text(double points);

/// An entry of results.json's `lessons`, and one of its `students`.
Json lesson_json(const LessonMark& mark, const Submission& student);
Json student_json(const StudentMarks& marks, const Submission& student);

}  // namespace warplab
