// grade --student: an appeal.
#include <fmt/ranges.h>

#include "classroom/marks.hpp"
#include "cli/instructor/grade_parts.hpp"
#include "report/check_text.hpp"

namespace warplab::cli {
namespace {

/// One lesson, checked again.
struct Replay {
  LessonMark mark;
  std::optional<bool> same{};  // Nothing if there were not two verdicts to compare.
  std::vector<std::string> remarks{};
};

/// A run with no GPU can say nothing about a stored timing, nor a timing about its absence.
std::vector<std::string> changed_verdicts(const LessonResult& before, const LessonResult& now) {
  std::vector<std::string> changes;
  for (const Check check : all_checks) {
    const Status was = before[check].status;
    const Status is = now[check].status;
    const bool untimed =
        check == Check::bandwidth && (was == Status::unmeasured || is == Status::unmeasured);
    if (was != is && !untimed)
      changes.push_back(fmt::format("{} was {}, and is {}", name(check), name(was), name(is)));
  }
  return changes;
}

void compare_with_record(Replay& replay, const LessonResult& before, const Record& stored) {
  const LessonResult& now = replay.mark.result;
  const Record& fresh = *replay.mark.record;
  const std::vector<std::string> changes = changed_verdicts(before, now);
  replay.same = changes.empty();
  replay.remarks.push_back(
      changes.empty()
          ? fmt::format("The verdict is the same as the stored one, which has {} points.",
                        points_text(before.score.points))
          : fmt::format("The verdict differs: {}. The stored one has {} points.",
                        fmt::join(changes, "; "), points_text(before.score.points)));
  if (before.gpu && !now.gpu)
    replay.remarks.push_back(
        fmt::format("It was made on the {}, and this one with no GPU.", *before.gpu));
  if (before.bandwidth && now.bandwidth)
    replay.remarks.push_back(fmt::format("Its share was {:.3f}.", before.bandwidth->share));
  if (stored.tools != fresh.tools) {
    replay.remarks.push_back(fmt::format("It came from warplab {}, nvcc {} and g++ {}.",
                                         stored.tools.warplab, stored.tools.nvcc,
                                         stored.tools.cxx));
  }
  if (!same_rules(stored.rules, fresh.rules))
    replay.remarks.emplace_back("The lesson or its techniques have changed since.");
}

Replay replay_lesson(const Batch& batch, LessonMark mark, const GradingHost& host) {
  if (!mark.answer) return {std::move(mark)};
  const Answer answer = *mark.answer;
  const std::optional<Record> stored = batch.stored(answer);
  const Record fresh = batch.check_answer(answer, host);
  if (!fresh.result) {
    for (CheckResult& check : mark.result.checks) check = {Status::unmeasured};
    mark.result.lines.clear();
    mark.result.bandwidth.reset();
    mark.result.score = {0, mark.result.score.max_points, mark.result.score.max_points};
    return {{mark.result, answer, fresh, true}, {}, {"The grader failed: " + fresh.failure}};
  }
  Replay replay{{*fresh.result, answer, fresh}};
  if (stored && stored->result) {
    compare_with_record(replay, mark.unchecked ? *stored->result : mark.result, *stored);
    if (batch.needs_check(answer, host.tools, !host.gpus.empty())) {
      replay.remarks.emplace_back("A run without --student will replace the stored verdict.");
    } else if (replay.same == false) {
      replay.remarks.emplace_back(
          "The stored verdict stands; adjustments.toml can change the mark.");
    }
  } else {
    batch.store(answer, fresh);
    replay.remarks.emplace_back(
        "This file had no verdict, and now has. A run without --student puts it in the marks.");
  }
  return replay;
}

void print_replay(const Replay& replay, const Lesson& lesson, const Submission& student) {
  const Style style = Style::of(stdout);
  fmt::print("\n{}\n", style.paint(Tone::strong, lesson_heading(lesson)));
  if (!replay.mark.answer) {
    fmt::print("{}", wrapped("0 points. " + student.missing.at(lesson.name).reason, 0));
    return;
  }
  // Findings name the file alone, and their lines are quoted from the working folder.
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(std::filesystem::path(replay.mark.answer->file).parent_path());
  const std::string text = check_text(within_own_file(replay.mark.result), style,
                                      [](const Finding&) { return std::string(); });
  std::filesystem::current_path(before);
  fmt::print("{}\nSHA-256 {}\n\n{}{}", printable(student.files.at(lesson.name).original),
             replay.mark.answer->sha256, text,
             wrapped(fmt::format("{}", fmt::join(replay.remarks, " ")), 0));
  std::fflush(stdout);
}

}  // namespace

int replay_student(const Grading& grading, const Submission& student, const GradingHost& host,
                   const GradeArguments& arguments) {
  const Batch batch = grading.batch();
  const std::vector<LessonMark> marks = lesson_marks(batch, grading.assignment, student);
  if (!arguments.json) fmt::print("{} ({})\n", printable(student.name), printable(student.id));
  Json lessons = Json::array();
  bool settled = true;
  for (std::size_t at = 0; at < marks.size(); ++at) {
    ProgressLine progress;
    progress.show("checking " + marks[at].result.file);
    const Replay replay = replay_lesson(batch, marks[at], host);
    progress.clear();
    settled = settled && is_settled(replay.mark.result, arguments.device == "gpu");
    lessons.push_back(lesson_json(replay.mark, student));
    lessons.back()["same_verdict"] = replay.same ? Json(*replay.same) : Json();
    if (!arguments.json) print_replay(replay, grading.assignment.lessons[at], student);
  }
  if (arguments.json) {
    const Json entry{{"id", student.id}, {"name", student.name}, {"lessons", lessons}};
    fmt::print("{}\n", dump({{"format", json_format},
                             {"unmatched", grading.intake.unmatched},
                             {"students", Json::array({entry})}},
                            2));
  }
  return settled ? exit_success : exit_unable;
}

}  // namespace warplab::cli
