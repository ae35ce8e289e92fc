// The assignment's file, and what follows from it.
#include "course/assignment.hpp"

#include "course/profile.hpp"
#include "course/threshold.hpp"
#include "grading/assigned.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "support/scratch_course.hpp"

namespace warplab {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view full_assignment = R"(format = 1
title = "Lab \"1\": größer"
lessons = ["2-3", 8]
gpu = "nvidia-h200"
nvcc = "13.0"
architecture = "compute_80"
due = 2027-03-02T23:59:00-05:00
forbid = ["atomics"]

[points]
correct = 4.5

[late]
grace_minutes = 10
percent_per_day = 10
most_days = 3

[lesson.8]
require = ["shuffles"]
threshold = 0.25
points = { bandwidth = 6 }

[parts]
"Design report" = 2.5
)";

double kept_by(const Assignment& assignment, std::chrono::sys_seconds submitted,
               std::chrono::seconds extension = {}) {
  return share_kept(assignment.late, days_late(assignment, submitted, extension));
}

class Assignments : public ScratchCourse {
 protected:
  Assignment from_text(std::string_view text) {
    write_file(file_, text);
    return read_assignment(file_, open_course(course_));
  }

  Assignment with(const std::string& from, const std::string& to) {
    std::string text(full_assignment);
    return from_text(text.replace(text.find(from), from.size(), to));
  }

  std::vector<int> numbers(const std::string& list) {
    std::vector<int> found;
    for (const Lesson& lesson : plain_assignment(open_course(course_), list).lessons)
      found.push_back(lesson.number);
    return found;
  }

  Path file_ = folder_ / "lab.toml";
  std::chrono::sys_seconds due_ = std::chrono::sys_days(2027y / 3 / 3) + 4h + 59min;
};

TEST_F(Assignments, EveryKeyReachesTheChecks) {
  const Assignment lab = from_text(full_assignment);
  ASSERT_EQ(lab.lessons.size(), 3);
  EXPECT_EQ(lab.max_points(), 11.5 + 11.5 + 14.5 + 2.5);
  EXPECT_EQ(lab.due, due_);
  EXPECT_EQ(lab.zone, TimeZone{-5h});
  EXPECT_TRUE(lab.accepts_nvcc("13.0.88"));
  EXPECT_FALSE(lab.accepts_nvcc("13.01.2"));
  const CheckOptions scan = options_for(lab, lab.lessons[2], {.seed = 7});
  EXPECT_EQ(scan.seed, 7);
  EXPECT_EQ(scan.points, (Points{0, 4.5, 2, 2, 6}));
  EXPECT_THAT(scan.required, testing::ElementsAre("shuffles"));
  EXPECT_THAT(scan.forbidden, testing::ElementsAre("atomics"));
  EXPECT_EQ(scan.threshold, 0.25);
  EXPECT_EQ(scan.gpu_model, "NVIDIA H200");
  EXPECT_EQ(scan.architecture.name(), "80");
  EXPECT_EQ(options_for(lab, lab.lessons[0], {}).threshold,
            shipped_thresholds(lab.lessons[0]).at("NVIDIA H200"));
  EXPECT_EQ(options_for(lab, open_course(course_).lesson("9"), {}).points, default_points);
}

TEST_F(Assignments, ItsOwnTextAndAWindowsCopyReadTheSame) {
  const Assignment lab = from_text(full_assignment);
  std::string windows = "\xef\xbb\xbf";
  for (const std::string& line : split(full_assignment, '\n')) windows += line + "\r\n";
  for (const Assignment& again : {from_text(assignment_text(lab)), from_text(windows)}) {
    EXPECT_EQ(again.parts, lab.parts);
    EXPECT_EQ(
        std::tie(again.title, again.terms, again.gpu, again.nvcc, again.architecture, again.due,
                 again.late),
        std::tie(lab.title, lab.terms, lab.gpu, lab.nvcc, lab.architecture, lab.due, lab.late));
  }
}

TEST_F(Assignments, AFaultIsNamedWithItsLine) {
  const std::vector<std::array<std::string, 3>> faults{
      {"format = 1", "format = 2", "format = 1 only"},
      {"gpu =", "gpus =", "line 4: 'gpus' is not one of"},
      {"8]", "77]", "line 3: there is no lesson '77'"},
      {"2-3", "3-2", "line 3: the lessons 3-2 run backwards"},
      {R"(["2-3", 8])", "[]", "line 3: 'lessons' is empty"},
      {"nvidia-h200", "T4", "line 4: profiles/ has no profile of 'T4'"},
      {R"("13.0")", "13.0", "line 5: write 'nvcc' like"},
      {"compute_80", "compute_70", "compute_70 needs nvcc = \"12.9\""},
      {"compute_80", "compute_60", "line 6: write 'architecture' like"},
      {"-05:00", "", "line 7: write 'due' with a time and its offset"},
      {"due =", "# due =", "line 13: [late] needs 'due'"},
      {"atomics", "atomic", "line 8: 'atomic' is not one of the techniques"},
      {"atomics", "shared-memory", "line 8: 'shared-memory' cannot be forbidden, since 02-"},
      {"shuffles", "cub", "line 19: 'cub' cannot be required, since 08-prefix-scan forbids it"},
      {"shuffles", "atomics", "line 19: 'atomics' is both required and forbidden"},
      {"4.5", "-1", "line 11: 'correct' must be from 0"},
      {"4.5", "nan", "line 11: 'correct' must be from 0"},
      {"0.25", "25", "line 20: 'threshold' must be from"},
      {"threshold = 0.25", "threshold_of_reference = 80", "'threshold_of_reference' must be from"},
      {"0.25", "0.25\nthreshold_of_reference = 0.8", "line 21: give either 'threshold' or"},
      {"threshold = 0.25", "hidden_sizes = [[1, 2]]", "line 20: a size of 08-prefix-scan is"},
      {"threshold = 0.25", "hidden_sizes = [[99999999999]]", "larger than the timed size"},
      {"lesson.8", "lesson.9", "line 18: 09-stencil-3d is not among"},
      {"[late]", "[late", "line 13: "}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { with(fault[0], fault[1]); },
                testing::ThrowsMessage<Error>(
                    testing::AllOf(testing::HasSubstr("lab.toml"), testing::HasSubstr(fault[2]))));
  }
}

TEST_F(Assignments, ATargetGpuNeedsAThresholdForEachLesson) {
  write_profile(profile_file(course_, "Tesla T4", false), {.gpu = "Tesla T4"});
  EXPECT_THAT([&] { with("nvidia-h200", "Tesla T4"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("Tesla T4 lacks 02-")));
}

/// Lesson 2 at 0.8 of its reference, which has 0.5 on the Slow and 0.9 on the Fast.
class RatioToReference : public Assignments {
 protected:
  RatioToReference() {
    for (const auto& [gpu, reference] : {std::pair{"Slow", 0.5}, {"Fast", 0.9}}) {
      write_profile(profile_file(course_, gpu, false),
                    {gpu, "", {{lesson_.name, {.threshold = 0.1, .reference = reference}}}});
    }
  }

  Assignment lab(const std::string& more = "") {
    return from_text("format = 1\nlessons = 2\nthreshold_of_reference = 0.8\n" + more);
  }

  /// A share of 0.6, as the suite gets its options and reports.
  LessonResult judged(const Assignment& assignment, const char* timed_on,
                      const char* forecast_for) {
    LessonResult result{.gpu = timed_on,
                        .bandwidth = Bandwidth{.share = 0.6},
                        .forecast = Forecast{forecast_for, 0.6, 0.55, 0.65}};
    apply_threshold(result, lesson_,
                    Json(options_for(assignment, lesson_, {})).get<CheckOptions>());
    return result;
  }

  Lesson lesson_ = open_course(course_).lesson("2");
};

TEST_F(RatioToReference, FollowsTheGpuThatTimesAndTheOneThatIsForecast) {
  for (const Assignment& assignment : {lab(), lab("gpu = 'Slow'")}) {
    const LessonResult result = judged(assignment, "Slow", "Fast");
    EXPECT_EQ(result.bandwidth->threshold, 0.4);
    EXPECT_EQ(result[Check::bandwidth].status, Status::pass);
    EXPECT_EQ(result.forecast->threshold, 0.72);
    EXPECT_EQ(result.forecast->verdict(), Forecast::Verdict::fail);
    EXPECT_EQ(from_text(assignment_text(assignment)).terms, assignment.terms);
  }
  EXPECT_EQ(judged(lab(), "Fast", "Fast")[Check::bandwidth].status, Status::fail);
  EXPECT_EQ(judged(lab("[lesson.2]\nthreshold = 0.3"), "Fast", "Fast").bandwidth->threshold, 0.3);
}

TEST_F(RatioToReference, JudgesNothingWithNoProfile) {
  const LessonResult result = judged(lab(), "Other", "Other");
  const auto says_what_is_needed =
      testing::HasSubstr("of the Other has. That needs `./warplab calibrate 2`");
  EXPECT_EQ(result[Check::bandwidth].status, Status::unmeasured);
  EXPECT_THAT(result[Check::bandwidth].summary, says_what_is_needed);
  EXPECT_FALSE(result.bandwidth || result.forecast);
  EXPECT_THAT(result.notes, testing::ElementsAre(says_what_is_needed));
  write_profile(profile_file(course_, "Other", false), {.gpu = "Other"});
  EXPECT_THAT([&] { lab("gpu = 'Other'"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("Other lacks 02-")));
}

TEST_F(RatioToReference, GoesIntoAHandoutAndAPackageNeedsItsProfile) {
  lab("gpu = 'Fast'");
  const Path copy = folder_ / "handout";
  warplab({"handout", copy, "--assignment", file_});
  const Terms terms = own_assignment(open_course(copy)).terms.at(lesson_.name);
  EXPECT_EQ(terms.threshold, 0.72);
  EXPECT_THAT(read_file(copy / "README.md"), testing::HasSubstr("0.8 of the reference solution's"));

  lab();
  const Path file = profile_file(course_, default_machine().name, false);
  Profile profile = read_profile(file);
  profile.lessons.erase(lesson_.name);
  write_profile(file, profile);
  EXPECT_THAT(warplab({"export", "gradescope", folder_ / "package", "--assignment", file_,
                       "--count-unmeasured", "forecast"},
                      2),
              testing::HasSubstr("'threshold_of_reference' needs lesson 2"));
}

TEST_F(Assignments, ListsOfLessons) {
  EXPECT_THAT(numbers("8-9, 02-uchar4-shared-copy,2"), testing::ElementsAre(2, 8, 9));
  EXPECT_EQ(numbers("").size(), open_course(course_).lessons.size());
  for (const char* bad : {"2,", "2-99", "-", "two"}) EXPECT_THROW(numbers(bad), Error) << bad;
}

TEST_F(Assignments, LateWorkLosesAShareForEachDayBegun) {
  const Assignment lab = from_text(full_assignment);
  EXPECT_EQ(kept_by(lab, due_ - 100h), 1);
  EXPECT_EQ(kept_by(lab, due_ + 10min), 1);
  EXPECT_EQ(kept_by(lab, due_ + 10min + 1s), 0.9);
  EXPECT_EQ(kept_by(lab, due_ + 24h), 0.9);
  EXPECT_EQ(kept_by(lab, due_ + 24h + 1s), 0.8);
  EXPECT_EQ(kept_by(lab, due_ + 72h), 0.7);
  EXPECT_EQ(kept_by(lab, due_ + 72h + 1s), 0);
  EXPECT_EQ(kept_by(lab, due_ + 73h, 72h), 0.9);
  EXPECT_EQ(kept_by(with("most_days = 3", ""), due_ + 2400h), 0);
  EXPECT_EQ(kept_by({.due = due_}, due_ + 2400h), 1);
  EXPECT_EQ(days_late({.due = due_}, due_ + 2400h), 100);
}

TEST(AnotherGpu, GivesItsFigureAndNoVerdict) {
  LessonResult timed{.gpu = "Tesla T4", .bandwidth = Bandwidth{.gb_per_s = 120, .share = 0.5}};
  for (const Check check : all_checks) timed[check].status = Status::pass;
  const LessonResult shown =
      as_timed_elsewhere(timed, {.threshold = 0.9, .gpu_model = "NVIDIA H200"});
  EXPECT_EQ(shown[Check::bandwidth].status, Status::unmeasured);
  EXPECT_THAT(shown[Check::bandwidth].summary,
              testing::HasSubstr("on your Tesla T4: a share of 0.50 of cudaMemcpy. Marks are timed "
                                 "on the NVIDIA H200, where the threshold is 0.90"));
  EXPECT_EQ(shown.score.points, 7);
  EXPECT_EQ(shown.score.unmeasured_points, 3);
}

TEST_F(Assignments, CheckJudgesByOneAndWarnsOfAnotherNvcc) {
  write_file(file_, R"(format = 1
lessons = 2
nvcc = "11.2"
require = ["atomics"]
points = { correct = 10 })");
  const std::string said = warplab({"check", "--assignment", file_}, 1);
  EXPECT_THAT(said, testing::HasSubstr("warning: the assignment is marked with nvcc 11.2"));
  EXPECT_THAT(said, testing::HasSubstr("technique"));
  EXPECT_THAT(said, testing::HasSubstr("12 of 17 points"));
  EXPECT_THAT(warplab({"check", "3", "--assignment", file_}, 2),
              testing::HasSubstr("there is no lesson '3'"));
}

}  // namespace
}  // namespace warplab
