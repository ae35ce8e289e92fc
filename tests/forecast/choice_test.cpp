// Which answers get a forecast, for which GPU, and with what advice.
#include <gmock/gmock.h>

#include "course/gpus.hpp"
#include "course/profile.hpp"
#include "model/error.hpp"
#include "support/answer.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

LessonResult forecast_of(const std::string& lesson, const std::string& file,
                         CheckOptions options = whole) {
  options.only_forecast = true;
  return check(open_course().lesson(lesson), WARPLAB_SOURCE_DIR "/solutions/" + file, options);
}

TEST(Choice, APartOfANameWillDo) {
  EXPECT_EQ(gpu_named(WARPLAB_SOURCE_DIR, "h200"), "NVIDIA H200");
  EXPECT_THAT([] { gpu_named(WARPLAB_SOURCE_DIR, "NVIDIA"); },
              ThrowsMessage<Error>(HasSubstr("could be any of")));
  EXPECT_THAT([] { gpu_named(WARPLAB_SOURCE_DIR, "T4"); },
              ThrowsMessage<Error>(HasSubstr("NVIDIA H200")));
}

TEST(Choice, AProfileWithNoSpeedsOpensAndAsksToBeCalibrated) {
  const ScratchFolder course;
  std::filesystem::create_directory(course / "profiles");
  write_file(course / "profiles/old-card.json",
             R"({"format": 1, "gpu": "Old Card", "nvcc": "13.0.88", "lessons": {}})");
  const Machine gpu = target_machine(course.path(), gpu_named(course.path(), "old"));
  EXPECT_THAT([&] { require_speeds(gpu); },
              ThrowsMessage<Error>(HasSubstr("the Old Card's profile needs calibrating")));

  CheckOptions options = whole;
  options.forecast_gpu = "Old Card";
  const LessonResult result = forecast_of("1", "01-coalesced-copy.cu", options);
  EXPECT_FALSE(result.forecast);
  EXPECT_THAT(result.notes, testing::ElementsAre(HasSubstr("calibrate --speeds")));
}

TEST(Choice, OnlyAnAnswerThatIsTooSlowIsAdvised) {
  const std::string file = "mistakes/01-coalesced-copy/float-per-thread.cu";
  CheckOptions options = whole;
  options.forecast_gpu = "NVIDIA H200";
  const LessonResult slow = forecast_of("1", file, options);
  EXPECT_EQ(slow.forecast->verdict(), Forecast::Verdict::fail);
  EXPECT_EQ(slow.forecast->limit, Limit::latency);
  EXPECT_EQ(slow.forecast->threshold,
            shipped_thresholds(open_course().lesson("1")).at("NVIDIA H200"));
  EXPECT_EQ(slow[Check::bandwidth].status, Status::unmeasured);
  EXPECT_EQ(slow[Check::efficient].findings.at(0).kind, Kind::few_bytes_in_flight);

  options.threshold = 0.3;
  options.threads = 1;
  const LessonResult enough = forecast_of("1", file, options);
  EXPECT_EQ(enough.forecast->verdict(), Forecast::Verdict::pass);
  EXPECT_THAT(enough[Check::efficient].findings, testing::IsEmpty());
  EXPECT_EQ(dump(enough.kernels), dump(slow.kernels)) << "on another number of threads";
}

TEST(Choice, ALookBackThatPollsWithAtomicsIsOneToo) {
  const LessonResult result =
      check(open_course().lesson("12"), WARPLAB_SOURCE_DIR "/tests/forecast/lone_look_back.cu",
            {.use_gpu = false, .only_forecast = true, .forecast_gpu = "NVIDIA H200"});
  EXPECT_NEAR(result.forecast->share, 0.17, 0.05);  // As an H200 has measured it.
  EXPECT_THAT(result.kernels.at(0).advice.at(0).suggestion, HasSubstr("whole warp"));
}

TEST(Choice, AnAnswerThatBreaksItsBudgetHasOneButAWrongOneHasNone) {
  const LessonResult wasteful =
      check_answer("2",
                   edited({{"k * 256 + threadIdx.x] = in[start + k * 256 + threadIdx.x]",
                            "k + 4 * threadIdx.x] = in[start + k + 4 * threadIdx.x]"}}),
                   whole);
  EXPECT_EQ(wasteful[Check::efficient].status, Status::fail);
  EXPECT_TRUE(wasteful.forecast);
  const LessonResult racy = check_answer("2", edited({{"__syncthreads();", ""}}), whole);
  EXPECT_FALSE(racy.forecast);
  EXPECT_THAT(racy.kernels, testing::IsEmpty());
}

}  // namespace
}  // namespace warplab
