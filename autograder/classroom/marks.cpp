#include "classroom/marks.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "classroom/lateness.hpp"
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

/// The parts' points together, once a person has marked them all.
std::optional<double> add_parts(StudentMarks& marks, const Assignment& assignment,
                                std::vector<std::string>& open) {
  std::optional<double> sum = 0;
  for (const auto& [name, worth] : assignment.parts) {
    PartMark& part = marks.situation.parts[name];
    part.worth = worth;
    if (marks.situation.absent && marks.situation.absent_is_zero && !part.points) part.points = 0;
    marks.score.points += part.points.value_or(0);
    marks.score.max_points += worth;
    sum = sum && part.points ? std::optional(*sum + *part.points) : std::nullopt;
    if (!part.points) open.push_back(fmt::format("{} has no mark. Give it in --parts.", name));
  }
  return sum;
}

/// Why the files that there are may not be the work to mark, if so.
std::string doubt_of_work(const Situation& situation, const Adjustment& adjustment) {
  if (!situation.doubt.empty()) return situation.doubt;
  if (situation.absent) {
    if (situation.absent_is_zero || !adjustment.points.empty()) return {};
    return "They handed in nothing that is in the download. Give a `total`, or --zero-absent.";
  }
  if (situation.status.unsubmitted.empty() || adjustment.accept_draft) return {};
  return fmt::format("Moodle has this as \"{}\". Give `accept_draft = true`, or a `total`.",
                     situation.status.unsubmitted);
}

std::optional<std::string> lessons_sentence(const StudentMarks& marks) {
  Score score;
  for (const LessonMark& lesson : marks.lessons) {
    if (is_open(lesson, marks)) return std::nullopt;
    score.points += lesson.result.score.points;
    score.max_points += lesson.result.score.max_points;
    score.unmeasured_points += lesson.result.score.unmeasured_points;
  }
  return fmt::format("The lessons earn {} of {} points{}.", points_text(score.points),
                     points_text(score.max_points),
                     score.unmeasured_points > 0 ? fmt::format(", and {} more are not measured",
                                                               points_text(score.unmeasured_points))
                                                 : "");
}

std::string counting_sentence(const StudentMarks& marks) {
  if (marks.unmeasured == Unmeasured::full) return "Points that are not measured count in full.";
  if (marks.unmeasured == Unmeasured::zero) return "Points that are not measured count as 0.";
  if (marks.unmeasured == Unmeasured::forecast) {
    return fmt::format(
        "A forecast of bandwidth adds {}. It is an estimate, which no GPU has measured.",
        points_text(forecast_points(marks).value_or(0)));
  }
  return "In each lesson, the measured points stand for all.";
}

std::optional<double> counted_points(const LessonMark& lesson, Unmeasured unmeasured) {
  const Score& score = lesson.result.score;
  if (score.unmeasured_points == 0 || unmeasured == Unmeasured::zero) return score.points;
  if (lesson.forecast_points) return score.points + *lesson.forecast_points;
  if (unmeasured == Unmeasured::forecast) return std::nullopt;
  if (unmeasured == Unmeasured::full) return score.points + score.unmeasured_points;
  const double measured = hundredths(score.max_points - score.unmeasured_points);
  if (unmeasured == Unmeasured::withhold || measured == 0) return std::nullopt;
  return score.points * score.max_points / measured;
}

/// Empty if all is well. That a whole class has not been timed is said once, elsewhere.
std::string concern_of(const LessonMark& mark, const Submission& student, Unmeasured unmeasured) {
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
  if (unmeasured == Unmeasured::forecast && result.score.unmeasured_points > 0 &&
      is_settled(result, false) && !forecast_points(result))
    concerns.emplace_back("No mark yet, since it has no forecast. Time it, or give its `points`.");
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
                           Unmeasured unmeasured, const Situation& situation) {
  StudentMarks marks{.lessons = std::move(lessons),
                     .adjustment = adjustment,
                     .situation = situation,
                     .unmeasured = unmeasured};
  if (!adjustment.total) marks.attention = student.attention;
  std::optional<double> earned = 0;
  for (LessonMark& lesson : marks.lessons) {
    Score& own = lesson.result.score;
    if (const auto given = adjustment.points.find(lesson.result.lesson);
        given != adjustment.points.end()) {
      lesson.replaced = std::exchange(own, {given->second, own.max_points, 0});
    } else if (const std::string concern = concern_of(lesson, student, unmeasured);
               !concern.empty() && !adjustment.total) {
      marks.attention.push_back(fmt::format("{}: {}", lesson.result.lesson, concern));
    }
    marks.score.points += own.points;
    marks.score.max_points += own.max_points;
    marks.score.unmeasured_points += own.unmeasured_points;
    // No way of counting makes a mark of the grader's own failure, or gives points to an answer
    // that may be wrong.
    const bool in_doubt = unmeasured != Unmeasured::zero && !is_settled(lesson.result, false);
    if (unmeasured == Unmeasured::forecast) lesson.forecast_points = forecast_points(lesson.result);
    const auto points =
        counted_points(lesson, lesson.unchecked || in_doubt ? Unmeasured::withhold : unmeasured);
    marks.awaits_measuring |= !points && unmeasured != Unmeasured::forecast;
    if (lesson.undecided && !lesson.replaced) earned.reset();
    earned = earned && points ? std::optional(*earned + *points) : std::nullopt;
  }
  std::vector<std::string> open;
  const std::optional<double> parts = add_parts(marks, assignment, open);
  const Lateness late = lateness_of(assignment, student, situation, adjustment);
  const std::string doubt = doubt_of_work(situation, adjustment);
  marks.days_late = late.days;
  marks.share_kept = share_kept(assignment.late, late.days);
  if (adjustment.total) {
    marks.mark = adjustment.total;
    return marks;
  }
  open.insert(open.begin(), {doubt, late.concern});
  std::erase(open, "");
  marks.attention.insert(marks.attention.end(), open.begin(), open.end());
  if (!doubt.empty() || !late.known) return marks;
  if (marks.share_kept == 0) marks.mark = 0;
  if (earned && parts) marks.mark = hundredths((*earned + *parts) * marks.share_kept);
  return marks;
}

Score shown_mark(const StudentMarks& marks) {
  const double out_of = marks.situation.out_of.value_or(marks.score.max_points);
  return {hundredths(marks.mark.value_or(0) * out_of / marks.score.max_points), out_of};
}

std::optional<double> forecast_points(const StudentMarks& marks) {
  std::optional<double> sum;
  for (const LessonMark& lesson : marks.lessons) {
    if (lesson.forecast_points) sum = sum.value_or(0) + *lesson.forecast_points;
  }
  return marks.adjustment.total ? std::nullopt : sum;
}

bool is_open(const LessonMark& lesson, const StudentMarks& marks) {
  return !lesson.replaced && (lesson.undecided || (marks.situation.absent && !marks.mark));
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
  const Situation& situation = marks.situation;
  std::vector<std::string> sentences;
  if (const auto lessons = lessons_sentence(marks)) sentences.push_back(*lessons);
  if (marks.mark && !marks.adjustment.total && marks.score.unmeasured_points > 0 &&
      marks.unmeasured != Unmeasured::withhold)
    sentences.push_back(counting_sentence(marks));
  for (const auto& [name, part] : situation.parts) {
    sentences.push_back(part.points
                            ? fmt::format("{} earns {} of {}.", name, points_text(*part.points),
                                          points_text(part.worth))
                            : name + " is not marked yet.");
  }
  if (!situation.team.empty() && !situation.absent)
    sentences.push_back(fmt::format("This is the work of the team {}.", situation.team));
  if (marks.adjustment.total) {
    sentences.emplace_back("The mark was set by hand.");
  } else if (marks.share_kept < 1) {
    sentences.push_back(fmt::format("The work is {} late, which takes off {}%.",
                                    counted(marks.days_late, "day"),
                                    points_text(100 * (1 - marks.share_kept))));
  }
  if (const Score shown = shown_mark(marks);
      marks.mark && shown.max_points != marks.score.max_points) {
    sentences.push_back(fmt::format("In the gradebook, {} of {} is {} of {}.",
                                    points_text(*marks.mark), points_text(marks.score.max_points),
                                    points_text(shown.points), points_text(shown.max_points)));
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
  if (mark.forecast_points) json["forecast_points"] = mark_json(*mark.forecast_points);
  if (mark.replaced) json["checked_points"] = mark_json(mark.replaced->points);
  return json;
}

Json student_json(const StudentMarks& marks, const Submission& student) {
  Json lessons = Json::array();
  for (const LessonMark& mark : marks.lessons) lessons.push_back(lesson_json(mark, student));
  Json parts = Json::array();
  for (const auto& [name, part] : marks.situation.parts) {
    parts.push_back({{"part", name},
                     {"points", part.points ? mark_json(*part.points) : Json()},
                     {"max_points", mark_json(part.worth)},
                     {"comment", part.comment}});
  }
  Json submitted;
  if (student.submitted) {
    submitted = fmt::format("{:%FT%TZ}",
                            fmt::gmtime(std::chrono::system_clock::to_time_t(*student.submitted)));
  }
  return {
      {"id", student.id},
      {"name", student.name},
      {"mark", marks.mark ? mark_json(*marks.mark) : Json()},
      {"points", mark_json(marks.score.points)},
      {"max_points", mark_json(marks.score.max_points)},
      {"unmeasured_points", mark_json(marks.score.unmeasured_points)},
      {"absent", marks.situation.absent},
      {"team", marks.situation.team},
      {"submitted", submitted},
      {"late", student.late || marks.days_late > 0 || marks.situation.status.late_by_unknown_time},
      {"days_late", marks.days_late},
      {"late_percent", mark_json(100 * (1 - marks.share_kept))},
      {"by_hand", marks.adjustment.total || !marks.adjustment.points.empty()},
      {"note", marks.adjustment.note},
      {"attention", marks.attention},
      {"intake_notes", student.notes},
      {"parts", std::move(parts)},
      {"lessons", std::move(lessons)}};
}

}  // namespace warplab
