#include "grading/score.hpp"

#include <gtest/gtest.h>

#include "authoring/ladder.hpp"
#include "grading/check.hpp"

namespace warplab {
namespace {

using enum Status;

/// Points, and unmeasured points.
std::pair<double, double> points_for(const std::array<Status, 5>& statuses,
                                     std::optional<Bandwidth> bandwidth = {}) {
  LessonResult result{.bandwidth = std::move(bandwidth)};
  for (std::size_t at = 0; at < statuses.size(); ++at)
    result.checks.at(at).status = statuses.at(at);
  const Score total = score(result);
  EXPECT_EQ(total.max_points, 10);
  return {total.points, total.unmeasured_points};
}

TEST(Score, AddsUpWhatPasses) {
  EXPECT_EQ(points_for({pass, pass, pass, pass, pass}), std::pair(10.0, 0.0));
  EXPECT_EQ(points_for({pass, pass, pass, fail, pass}), std::pair(8.0, 0.0));
  EXPECT_EQ(points_for({pass, pass, fail, skipped, skipped}), std::pair(3.0, 0.0));
  EXPECT_EQ(points_for({fail, skipped, skipped, skipped, skipped}), std::pair(0.0, 0.0));
}

TEST(Score, CountsSafeOnlyIfCorrect) {
  EXPECT_EQ(points_for({pass, fail, pass, skipped, skipped}), std::pair(0.0, 0.0));
  EXPECT_EQ(points_for({pass, fail, unmeasured, skipped, skipped}), std::pair(0.0, 0.0));
}

TEST(Score, SetsApartWhatCouldNotBeMeasured) {
  EXPECT_EQ(points_for({pass, pass, pass, fail, unmeasured}), std::pair(5.0, 3.0));
  EXPECT_EQ(points_for({pass, pass, unmeasured, skipped, skipped}), std::pair(3.0, 7.0));
  EXPECT_EQ(points_for({pass, unmeasured, unmeasured, skipped, skipped}), std::pair(0.0, 10.0));
}

TEST(Score, GivesPartOfTheBandwidthPointsButNeverAll) {
  EXPECT_EQ(points_for({pass, pass, pass, pass, fail}, Bandwidth{.share = 0.25, .threshold = 0.5}),
            std::pair(8.5, 0.0));
  EXPECT_EQ(
      points_for({pass, pass, pass, pass, fail}, Bandwidth{.share = 0.4999, .threshold = 0.5}),
      std::pair(9.9, 0.0));
  // One input may be fast, and another pass a limit.
  EXPECT_EQ(points_for({pass, pass, pass, pass, fail}, Bandwidth{.share = 0.6, .threshold = 0.5}),
            std::pair(7.0, 0.0));
}

TEST(Score, TakesAForecastOnlyForAnUnmeasuredBandwidth) {
  const auto estimate = [](const std::array<Status, 5>& statuses, double share) {
    LessonResult result{
        .forecast =
            Forecast{.share = share, .low = share - 0.05, .high = share + 0.05, .threshold = 0.9}};
    for (std::size_t at = 0; at < statuses.size(); ++at)
      result.checks.at(at).status = statuses.at(at);
    result.score = score(result);
    return forecast_points(result);
  };
  EXPECT_EQ(estimate({pass, pass, pass, pass, unmeasured}, 0.99), 3);
  EXPECT_EQ(estimate({pass, pass, pass, pass, unmeasured}, 0.87), 3);
  EXPECT_EQ(estimate({pass, pass, pass, fail, unmeasured}, 0.46), 1.5);
  EXPECT_EQ(estimate({pass, pass, pass, pass, fail}, 0.99), std::nullopt);
  EXPECT_EQ(estimate({pass, pass, pass, unmeasured, unmeasured}, 0.99), std::nullopt);
  EXPECT_EQ(estimate({pass, pass, unmeasured, skipped, skipped}, 0.99), std::nullopt);
}

TEST(Hints, AreWithheldFromTheKernelsAdviceToo) {
  LessonResult result{
      .kernels = {{.advice = {{Kind::narrow_access, {}, "what is wrong", "how to mend it"}}}}};
  withhold_hints(result);
  EXPECT_EQ(result.kernels[0].advice[0].message, "what is wrong");
  EXPECT_EQ(result.kernels[0].advice[0].suggestion, "");
}

TEST(Ladder, IsReadFromWhatAnExamplePrints) {
  EXPECT_EQ(
      ladder_shares(
          "max_tree                 ok\nmax_tree                 0.286 of cudaMemcpy, 879 GB/s\n",
          0),
      (Shares{{"max_tree", 0.286}}));
  EXPECT_EQ(ladder_shares("gram ok\ngram   450.0 TFLOP/s\n", 900'000), (Shares{{"gram", 0.5}}));
}

}  // namespace
}  // namespace warplab
