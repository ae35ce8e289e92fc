#include "harness/verdict.hpp"

#include <gtest/gtest.h>

#include "course/threshold.hpp"

namespace warplab {
namespace {

const Lesson lesson{
    .size_names = {"n"}, .checked_sizes = {{8}}, .budget_sizes = {{8}}, .timed_size = {64}};

CaseResult timed_at(double share, double at_least, std::optional<double> at_most) {
  return {.which = {Group::bandwidth, {64}, true, true},
          .timing = Measurement{{.share = share, .at_least = at_least, .at_most = at_most}}};
}

Status speed_of(const std::vector<CaseResult>& results) {
  LessonResult result = verdict(lesson, results);
  apply_threshold(result, lesson, {.threshold = 0.8});
  return result[Check::bandwidth].status;
}

TEST(Verdicts, NeedEveryTimedInputToBeFast) {
  const CaseResult fast = timed_at(0.9, 0.9, 0.9);
  const CaseResult slow = timed_at(0.5, 0.5, 0.5);
  const CaseResult unsteady = timed_at(0.95, 0.7, std::nullopt);
  EXPECT_EQ(speed_of({fast, fast}), Status::pass);
  EXPECT_EQ(speed_of({fast, slow}), Status::fail);
  EXPECT_EQ(speed_of({fast, unsteady}), Status::unmeasured);
  EXPECT_EQ(speed_of({unsteady, slow}), Status::fail);
}

TEST(Stages, WaitForAFaultButNotForAdvice) {
  std::vector<CaseResult> results{{.which = {Group::safe, {8}}, .faults = {{Kind::race}}}};
  EXPECT_FALSE(reason_to_wait(Stage::small, results));
  EXPECT_TRUE(reason_to_wait(Stage::large, results));
  EXPECT_TRUE(reason_to_wait(Stage::timing, results));
  results[0].faults[0].advice = true;
  EXPECT_FALSE(reason_to_wait(Stage::large, results));
}

}  // namespace
}  // namespace warplab
