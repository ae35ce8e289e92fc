#include "classroom/downloads/served_class.hpp"

#include <gmock/gmock.h>

#include "course/course.hpp"
#include "course/stub.hpp"
#include "model/file.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

class ServedClass : public testing::Test {
 protected:
  static constexpr std::int64_t due = 1'000'000;
  static constexpr std::int64_t late = due + 7 * 86'400;

  ServedClass() { store_durably(state_.accounts(), Accounts{true, "", {{"ada", "Ada"}}}); }

  void send(int lesson, std::int64_t time, const std::string& source) const {
    store_durably(state_.new_attempt("ada", 1).answer(),
                  SentAnswer{lessons_.at(lesson).name, time, source});
  }

  Submission taken(bool settled = false) const {
    Timing timing;
    timing.cut = {std::chrono::sys_seconds(std::chrono::seconds(due)), true, settled};
    return served_submissions(state_, lessons_, folder_ / "work", timing).students.at(0);
  }

  ScratchFolder folder_;
  ServerState state_{folder_ / "state"};
  std::vector<Lesson> lessons_{read_lesson(WARPLAB_SOURCE_DIR, "01-coalesced-copy"),
                               read_lesson(WARPLAB_SOURCE_DIR, "02-uchar4-shared-copy")};
};

TEST_F(ServedClass, LatePracticeAtAnotherLessonMakesNothingLate) {
  send(0, due, "in time");
  send(1, late, "practice");
  const Submission student = taken();
  EXPECT_EQ(student.submitted->time_since_epoch().count(), due);
  EXPECT_TRUE(student.missing.contains(lessons_[1].name));
  EXPECT_THAT(student.attention,
              testing::ElementsAre(testing::HasSubstr("Attempt 2, at lesson 2")));
  EXPECT_THAT(taken(true).attention, testing::IsEmpty());
}

TEST_F(ServedClass, WorkThatIsAllLateCountsUntilTheInstructorHasSetTheDays) {
  send(0, late, "late");
  EXPECT_EQ(taken().submitted->time_since_epoch().count(), late);
  EXPECT_THAT(taken(true).files, testing::IsEmpty());
}

TEST_F(ServedClass, TheUntouchedExerciseIsNoAnswer) {
  send(0, due, pristine_stub(lessons_[0]));
  send(0, due + 1, "mine");
  for (const int lesson : {0, 1}) send(lesson, late, pristine_stub(lessons_[lesson]));
  const Submission student = taken();
  EXPECT_EQ(read_file(student.files.at(lessons_[0].name).path), "mine");
  EXPECT_EQ(student.submitted->time_since_epoch().count(), due + 1);
  EXPECT_THAT(student.attention, testing::IsEmpty());
}

TEST_F(ServedClass, ANewAttemptNeverTakesTheFolderOfAnother) {
  write_file(state_.new_attempt("ada", 1).result(), "left over");
  EXPECT_EQ(state_.new_attempt("ada", 1).number(), 2);
}

TEST_F(ServedClass, OpensAccountsThatHaveNoRestingToken) {
  write_file(state_.accounts(), R"({"format": 1, "is_class": true, "instructor_token": "i",
      "students": [{"id": "ada", "name": "Ada", "other_ids": [], "token": "t"}]})");
  EXPECT_EQ(state_.read_accounts().students.at(0).token, "t");
}

}  // namespace
}  // namespace warplab
