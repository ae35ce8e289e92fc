#include "classroom/marks.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "grading/score.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

double hundredths(double points) {
  return std::round(points * 100) / 100;
}

/// 7, not 7.0.
Json mark_json(double points) {
  return Json::parse(points_text(points));
}

/// False if the penalty cannot be told yet.
bool apply_lateness(StudentMarks& marks, const Assignment& assignment, const Submission& student) {
  const Adjustment& adjustment = marks.adjustment;
  if (adjustment.days_late) {
    marks.days_late = *adjustment.days_late;
    if (adjustment.extension && marks.days_late > 0 && !adjustment.total) {
      marks.attention.emplace_back(
          "`days_late` counts as it is given, so `extension_days` has no effect. Give only the "
          "days past the extension.");
    }
  } else if (student.submitted) {
    marks.days_late = days_late(assignment, *student.submitted,
                                adjustment.extension.value_or(std::chrono::seconds(0)));
  } else if (student.late && !adjustment.total) {
    // An extension does not settle it: the work may have come after that too.
    marks.attention.emplace_back(
        "The platform marks this as late, but gives no time. Give `days_late` in adjustments.toml: "
        "0 if it came within an extension.");
    return assignment.late.percent_per_day == 0 && !assignment.late.most_days;
  }
  marks.share_kept = share_kept(assignment.late, marks.days_late);
  return true;
}

std::optional<double> counted_points(const Score& score, Unmeasured unmeasured) {
  if (score.unmeasured_points == 0 || unmeasured == Unmeasured::zero) return score.points;
  if (unmeasured == Unmeasured::full) return score.points + score.unmeasured_points;
  const double measured = hundredths(score.max_points - score.unmeasured_points);
  if (unmeasured == Unmeasured::withhold || measured == 0) return std::nullopt;
  return score.points * score.max_points / measured;
}

/// Empty if all is well. That a whole class has not been timed is said once, elsewhere.
std::string concern_of(const LessonMark& mark, const Submission& student) {
  const LessonResult& result = mark.result;
  if (!mark.answer) {
    const MissingFile& missing = student.missing.at(result.lesson);
    return missing.undecided ? "no mark yet, since the answer may be there. " + missing.reason : "";
  }
  if (!mark.record) return "it has not been checked yet. Run the command again.";
  if (!mark.record->failure.empty())
    return fmt::format("the grader failed, and will try again: {}", mark.record->failure);
  std::vector<std::string> concerns = result.notes;
  for (const Check check : all_checks) {
    if (result[check].status != Status::unmeasured || is_settled(result, result.gpu.has_value()))
      continue;
    concerns.push_back(fmt::format("`{}` is unmeasured: {}.", name(check), result[check].summary));
    break;
  }
  return fmt::format("{}", fmt::join(concerns, " "));
}

LessonMark lesson_mark(const Batch& batch, const Assignment& assignment, const Submission& student,
                       const std::string& lesson) {
  LessonMark mark{{.lesson = lesson, .file = lesson + ".cu"}, answer_of(student, lesson)};
  if (mark.answer) mark.record = batch.record(*mark.answer);
  if (mark.record && mark.record->result) {
    mark.result = *std::exchange(mark.record->result, std::nullopt);
    return mark;
  }
  if (mark.answer) {
    mark.unchecked = true;
    for (CheckResult& check : mark.result.checks) check.status = Status::unmeasured;
    mark.result[Check::compiles].summary =
        mark.record ? "the grader failed on this file" : "this file has not been checked yet";
  } else {
    mark.undecided = student.missing.at(lesson).undecided;
    std::string reason = student.missing.at(lesson).reason;
    if (reason.ends_with('.')) reason.pop_back();
    mark.result[Check::compiles] = {
        Status::fail, {{Kind::compile_error, {mark.result.file}, reason}}, "there is no file"};
  }
  mark.result.score = score(mark.result, assignment.terms.at(lesson).points);
  return mark;
}

}  // namespace

std::vector<LessonMark> lesson_marks(const Batch& batch, const Assignment& assignment,
                                     const Submission& student) {
  std::vector<LessonMark> marks;
  marks.reserve(assignment.lessons.size());
  for (const Lesson& lesson : assignment.lessons)
    marks.push_back(lesson_mark(batch, assignment, student, lesson.name));
  return marks;
}

StudentMarks student_marks(std::vector<LessonMark> lessons, const Assignment& assignment,
                           const Submission& student, const Adjustment& adjustment,
                           Unmeasured unmeasured) {
  StudentMarks marks{.lessons = std::move(lessons), .adjustment = adjustment};
  if (!adjustment.total) marks.attention = student.attention;
  std::optional<double> earned = 0;
  for (LessonMark& lesson : marks.lessons) {
    Score& own = lesson.result.score;
    if (const auto given = adjustment.points.find(lesson.result.lesson);
        given != adjustment.points.end()) {
      lesson.replaced = std::exchange(own, {given->second, own.max_points, 0});
    } else if (const std::string concern = concern_of(lesson, student);
               !concern.empty() && !adjustment.total) {
      marks.attention.push_back(fmt::format("{}: {}", lesson.result.lesson, concern));
    }
    marks.score.points += own.points;
    marks.score.max_points += own.max_points;
    marks.score.unmeasured_points += own.unmeasured_points;
    // No way of counting makes a mark of the grader's own failure, or gives points to an answer
    // that may be wrong.
    const bool in_doubt = unmeasured != Unmeasured::zero && !is_settled(lesson.result, false);
    const auto points =
        counted_points(own, lesson.unchecked || in_doubt ? Unmeasured::withhold : unmeasured);
    if (lesson.undecided && !lesson.replaced) earned.reset();
    earned = earned && points ? std::optional(*earned + *points) : std::nullopt;
  }
  if (!apply_lateness(marks, assignment, student)) earned.reset();
  if (marks.share_kept == 0) earned = 0;
  if (earned) marks.mark = hundredths(*earned * marks.share_kept);
  if (adjustment.total) marks.mark = adjustment.total;
  return marks;
}

bool is_settled(const LessonResult& result, bool needs_gpu) {
  // Once `correct` fails, nothing that follows it could earn a point.
  if (result[Check::correct].status == Status::fail) return true;
  return std::ranges::none_of(all_checks, [&](Check check) {
    return result[check].status == Status::unmeasured && (needs_gpu || check != Check::bandwidth);
  });
}

bool is_settled(const StudentMarks& marks, bool needs_gpu) {
  return marks.adjustment.total || std::ranges::all_of(marks.lessons, [&](const LessonMark& mark) {
           return mark.replaced || is_settled(mark.result, needs_gpu);
         });
}

std::vector<std::string> mark_sentences(const StudentMarks& marks) {
  const Score& score = marks.score;
  std::vector<std::string> sentences{fmt::format(
      "The lessons earn {} of {} points{}.", points_text(score.points),
      points_text(score.max_points),
      score.unmeasured_points > 0
          ? fmt::format(", and {} more are not measured", points_text(score.unmeasured_points))
          : "")};
  if (marks.adjustment.total) {
    sentences.emplace_back("The mark was set by hand.");
  } else if (marks.share_kept < 1) {
    sentences.push_back(fmt::format("The work is {} late, which takes off {}%.",
                                    counted(marks.days_late, "day"),
                                    points_text(100 * (1 - marks.share_kept))));
  }
  if (!marks.adjustment.note.empty()) sentences.push_back(marks.adjustment.note);
  return sentences;
}

std::string points_text(double points) {
  return fmt::format("{}", hundredths(points));
}

Json lesson_json(const LessonMark& mark, const Submission& student) {
  Json json = mark.result;
  json["missing"] = !mark.answer;
  json["sha256"] = mark.answer ? Json(mark.answer->sha256) : Json();
  if (mark.answer) json["submitted_as"] = student.files.at(mark.result.lesson).original;
  if (mark.record) {
    json["toolchain"] = mark.record->tools;
    json["sandbox"] = mark.record->sandbox;
    if (mark.record->timed_with) json["timed_with"] = *mark.record->timed_with;
    if (!mark.record->failure.empty()) json["failure"] = mark.record->failure;
  }
  if (mark.replaced) json["checked_points"] = mark_json(mark.replaced->points);
  return json;
}

Json student_json(const StudentMarks& marks, const Submission& student) {
  Json lessons = Json::array();
  for (const LessonMark& mark : marks.lessons) lessons.push_back(lesson_json(mark, student));
  Json submitted;
  if (student.submitted) {
    submitted = fmt::format("{:%FT%TZ}",
                            fmt::gmtime(std::chrono::system_clock::to_time_t(*student.submitted)));
  }
  return {{"id", student.id},
          {"name", student.name},
          {"mark", marks.mark ? mark_json(*marks.mark) : Json()},
          {"points", mark_json(marks.score.points)},
          {"max_points", mark_json(marks.score.max_points)},
          {"unmeasured_points", mark_json(marks.score.unmeasured_points)},
          {"submitted", submitted},
          {"late", student.late || marks.days_late > 0},
          {"days_late", marks.days_late},
          {"late_percent", mark_json(100 * (1 - marks.share_kept))},
          {"by_hand", marks.adjustment.total || !marks.adjustment.points.empty()},
          {"note", marks.adjustment.note},
          {"attention", marks.attention},
          {"intake_notes", student.notes},
          {"lessons", std::move(lessons)}};
}

}  // namespace warplab
