// Marks that count the forecast.
#include <gmock/gmock.h>

#include "classroom/class_page.hpp"
#include "classroom/feedback_page.hpp"
#include "classroom/verdicts/class_gpu.hpp"
#include "classroom/verdicts/rescoring.hpp"
#include "course/profile.hpp"
#include "grading/score.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

class ForecastMarks : public testing::Test {
 protected:
  ForecastMarks() {
    write_file(folder_ / "a.cu", "");
    for (CheckResult& check : result_.checks) check.status = Status::pass;
    result_[Check::bandwidth].status = Status::unmeasured;
    result_.score = score(result_);
  }

  [[nodiscard]] StudentMarks marks(Unmeasured way, const Adjustment& adjustment = {}) const {
    return student_marks({{result_, Answer{"a", folder_ / "a.cu", ""}, Record{}}}, assignment_,
                         student_, adjustment, way);
  }

  ScratchFolder folder_;
  Assignment assignment_{.lessons = {{.name = "a"}}, .terms = {{"a", {}}}};
  Submission student_{.files = {{"a", {}}}};
  LessonResult result_{.lesson = "a",
                       .file = "a.cu",
                       .forecast = Forecast{"Card", 0.61, 0.55, 0.65, 0.9, Limit::latency}};
};

TEST_F(ForecastMarks, CountOnlyIfAskedAndSayThatTheyAreAnEstimate) {
  EXPECT_EQ(marks(Unmeasured::withhold).mark, std::nullopt);
  EXPECT_EQ(marks(Unmeasured::zero).mark, 7);
  const StudentMarks counted = marks(Unmeasured::forecast);
  EXPECT_EQ(counted.mark, 9);
  EXPECT_EQ(student_json(counted, student_)["lessons"][0]["forecast_points"], 2);
  EXPECT_THAT(feedback_page(counted, student_, assignment_),
              testing::AllOf(HasSubstr("adds 2. It is an estimate"), HasSubstr("about 0.61"),
                             testing::Not(HasSubstr("stand for all"))));
  ClassPage page(assignment_);
  page.add(counted, student_);
  EXPECT_THAT(page.html({}, {}, ""), HasSubstr("which is an estimate"));
  EXPECT_EQ(marks(Unmeasured::forecast, {.points = {{"a", 4}}}).mark, 4);
}

TEST_F(ForecastMarks, WaitForAnAnswerThatHasNoForecast) {
  result_.forecast.reset();
  EXPECT_EQ(marks(Unmeasured::forecast).mark, std::nullopt);
  EXPECT_THAT(marks(Unmeasured::forecast).attention,
              testing::ElementsAre(HasSubstr("no forecast")));
  EXPECT_THAT(marks(Unmeasured::full).attention, testing::IsEmpty());
}

TEST_F(ForecastMarks, FollowTodaysThreshold) {
  const Lesson lesson{.root = folder_.path(), .name = "a", .default_threshold = 0.9};
  result_ = rescored(result_, {.threshold = 0.64}, lesson);
  EXPECT_EQ(marks(Unmeasured::forecast).mark, 10);
  result_ = rescored(result_, {}, lesson);
  EXPECT_EQ(marks(Unmeasured::forecast).mark, 9);
}

TEST_F(ForecastMarks, HaveAdviceOnlyUnderTodaysThreshold) {
  const Lesson lesson{.root = folder_.path(), .name = "a"};
  result_.kernels = {{.advice = {{.kind = Kind::narrow_access, .advice = true}}}};
  const auto advice_at = [&](double threshold) {
    result_ = rescored(Json(result_).get<LessonResult>(), {.threshold = threshold}, lesson);
    return result_[Check::efficient].findings.size();
  };
  EXPECT_EQ(advice_at(0.9), 1);
  EXPECT_EQ(advice_at(0.8), 1);
  EXPECT_EQ(advice_at(0.5), 0);
}

TEST_F(ForecastMarks, AndStoredTimingsFollowARatioToTheReference) {
  Lesson& lesson = assignment_.lessons.front();
  lesson.root = folder_.path();
  std::filesystem::create_directories(lesson.folder());
  result_.gpu = "Card";
  result_.bandwidth = Bandwidth{.share = 0.6, .threshold = 0.45};
  result_[Check::bandwidth].status = Status::pass;
  const GradeFolder out{folder_ / "out"};
  ClassState state{.gpu = "Card", .thresholds = {{"a", 0.45}}};
  const Answer answer{"a", folder_ / "a.cu", "digest"};
  Batch(out, assignment_, state)
      .store(answer, {rules_of(lesson, {}), own_tools(), "none", result_});
  const auto at_ratio = [&](double ratio) {
    assignment_.terms.at("a").threshold_of_reference = ratio;
    return *Batch(out, assignment_, state).record(answer)->result;
  };
  EXPECT_EQ(at_ratio(0.5)[Check::bandwidth].status, Status::unmeasured);
  EXPECT_THROW(settle_thresholds(state, assignment_), Error);

  // The class keeps the reference's share, for machines that lack the profile.
  const std::filesystem::path profile = profile_file(lesson.root, "Card", false);
  write_profile(profile, {"Card", "", {{"a", {.threshold = 0.45, .reference = 0.8}}}});
  settle_thresholds(state, assignment_);
  write_class_state(out, state);
  std::filesystem::remove(profile);
  state = read_class_state(out);
  EXPECT_EQ(at_ratio(0.5).bandwidth->threshold, 0.4);
  EXPECT_EQ(at_ratio(0.5)[Check::bandwidth].status, Status::pass);
  EXPECT_EQ(at_ratio(1)[Check::bandwidth].status, Status::fail);
}

TEST_F(ForecastMarks, AreCheckedAgainOnceForOtherSpeeds) {
  Lesson& lesson = assignment_.lessons.front();
  lesson.root = folder_.path();
  std::filesystem::create_directories(lesson.folder());
  Machine card = default_machine();
  card.name = "Card";
  const auto calibrated = [&](double gflops) {
    card.speeds = Speeds{.gflops = gflops};
    write_profile(profile_file(lesson.root, card.name, false), {.gpu = card.name, .machine = card});
    return Batch({folder_ / "out"}, assignment_, {.gpu = card.name});
  };
  const Batch batch = calibrated(1000);
  const Answer answer{"a", folder_ / "a.cu", "digest"};
  Record record{rules_of(lesson, {}), own_tools(), "none", result_};
  batch.store(answer, record);  // As a release with no forecasts stored it.
  EXPECT_TRUE(batch.needs_check(answer, record.tools, false));

  record.forecast_by = forecast_digest(lesson, {.gpu_model = card.name});
  batch.store(answer, record);
  EXPECT_FALSE(batch.needs_check(answer, record.tools, false));
  EXPECT_TRUE(batch.record(answer)->result->forecast);

  const Batch later = calibrated(2000);
  EXPECT_TRUE(later.needs_check(answer, record.tools, false));
  EXPECT_FALSE(later.record(answer)->result->forecast);
}

TEST_F(ForecastMarks, QuoteNoFileButTheAnswer) {
  result_.forecast->where = {"other.cu", 3};
  EXPECT_EQ(within_own_file(result_).forecast->where, SourceLine{"a.cu"});
}

}  // namespace
}  // namespace warplab
