// What a download leaves open gives no mark.
#include <gmock/gmock.h>

#include "classroom/marks.hpp"

namespace warplab {
namespace {

TEST(Unsettled, LateWorkWithNoTimeWaitsForItsDays) {
  Assignment assignment{.late = {.percent_per_day = 10}};
  const auto marks = [&](const Adjustment& adjustment) {
    LessonMark lesson{.result = {.lesson = "a"}};
    lesson.result.score = {10, 10, 0};
    return student_marks({lesson}, assignment, {.late = true, .missing = {{"a", {}}}}, adjustment,
                         Unmeasured::zero);
  };
  for (const Adjustment& open : {Adjustment{}, Adjustment{.extension = std::chrono::days(2)}}) {
    EXPECT_EQ(marks(open).mark, std::nullopt);
    EXPECT_THAT(marks(open).attention, testing::ElementsAre(testing::HasSubstr("days_late")));
  }
  const StudentMarks forgiven = marks({.extension = std::chrono::days(2), .days_late = 0});
  EXPECT_EQ(forgiven.mark, 10);
  EXPECT_THAT(forgiven.attention, testing::IsEmpty());
  EXPECT_EQ(marks({.days_late = 1}).mark, 9);

  assignment.late = {};
  EXPECT_EQ(marks({}).mark, 10);
  EXPECT_THAT(marks({}).attention, testing::SizeIs(1));
}

TEST(Unsettled, WorkThatNoPlatformHasTimedWaitsForTheInstructorsWord) {
  const auto mark = [](Submission student, const Situation& situation) {
    LessonMark lesson{.result = {.lesson = "a"}};
    lesson.result.score = {10, 10, 0};
    student.missing["a"] = {};
    return student_marks({lesson}, {.late = {.percent_per_day = 10}}, student, {}, Unmeasured::zero,
                         situation)
        .mark;
  };
  for (const Platform platform :
       {Platform::folders, Platform::canvas, Platform::blackboard, Platform::moodle}) {
    EXPECT_EQ(mark({.from_folder = true}, {.platform = platform}), std::nullopt);
    EXPECT_EQ(mark({.from_folder = true}, {.platform = platform, .assumed_on_time = true}), 10);
  }
  EXPECT_EQ(mark({}, {.platform = Platform::canvas}), 10);
  EXPECT_EQ(mark({.from_folder = true, .cut = Cut{}}, {}), 10);
  EXPECT_EQ(mark({.late = true}, {.platform = Platform::canvas, .assumed_on_time = true}),
            std::nullopt);
}

TEST(Unsettled, AnUndecidedFileGivesNoMarkUntilItHasPoints) {
  const auto marks = [](const Adjustment& adjustment) {
    return student_marks({{.result = {.lesson = "a"}, .undecided = true}}, {},
                         {.missing = {{"a", {"Two files.", true}}}}, adjustment, Unmeasured::zero);
  };
  EXPECT_EQ(marks({}).mark, std::nullopt);
  EXPECT_THAT(marks({}).attention, testing::ElementsAre(testing::HasSubstr("Two files.")));
  EXPECT_EQ(marks({.points = {{"a", 4}}}).mark, 4);
  EXPECT_EQ(marks({.total = 3}).mark, 3);
}

}  // namespace
}  // namespace warplab
