#include "classroom/appeal.hpp"

#include <fmt/ranges.h>

namespace warplab {
namespace {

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

}  // namespace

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

Json appeal_json(const Intake& intake, const Submission& student,
                 const std::vector<Replay>& replays) {
  Json lessons = Json::array();
  for (const Replay& replay : replays) {
    lessons.push_back(lesson_json(replay.mark, student));
    lessons.back()["same_verdict"] = replay.same ? Json(*replay.same) : Json();
  }
  const Json entry{{"id", student.id}, {"name", student.name}, {"lessons", lessons}};
  return {
      {"format", json_format}, {"unmatched", intake.unmatched}, {"students", Json::array({entry})}};
}

}  // namespace warplab
