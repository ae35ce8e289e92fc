#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <utility>

#include "device/clock_watch.hpp"
#include "device/launch_rules.hpp"
#include "device/sampling.hpp"
#include "device/timed_yardstick.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t gigabyte = 1'000'000'000;

/// Measures samples that repeat in a cycle, each given in milliseconds as {plan, copy}.
Measurement measure_cycle(const std::vector<Sample>& cycle, double threshold,
                          int* taken = nullptr) {
  int count = 0;
  const Measurement measurement = measure(
      [&] {
        const Sample& next = cycle[count++ % cycle.size()];
        return Sample{next.plan_seconds / 1e3, next.yardstick_seconds / 1e3};
      },
      gigabyte, threshold);
  if (taken != nullptr) *taken = count;
  return measurement;
}

TEST(CopyLayout, HasNoRaggedEnd) {
  for (const int more : {0, 4, 1024, 8192})
    EXPECT_EQ(CopyLayout((512 << 20) + more, gigabyte).bytes, 256 << 20);
  EXPECT_EQ(CopyLayout(516 << 20, gigabyte).bytes, 258 << 20);
  EXPECT_EQ(CopyLayout(0, gigabyte).bytes, 1);
}

TEST(CopyLayout, GoesRoundEveryPairOfAsManyBuffersAsFit) {
  for (const auto& [free_gib, buffers] : {std::pair{0U, 2U}, {4, 4}, {80, 6}}) {
    const CopyLayout layout(512 << 20, std::uint64_t{free_gib} << 30);
    ASSERT_EQ(layout.buffers, buffers);
    std::set<std::pair<std::size_t, std::size_t>> pairs;
    for (unsigned turn = 0; turn < buffers * (buffers - 1); ++turn) {
      const auto [from, to] = layout.pair(turn);
      EXPECT_NE(from, to);
      EXPECT_LT(std::max(from, to), buffers);
      EXPECT_TRUE(pairs.emplace(from, to).second);
    }
  }
}

TEST(Sampling, StopsEarlyWhenTheAnswerIsClear) {
  int taken = 0;
  const Measurement fast = measure_cycle({{2, 1}}, 0.4, &taken);
  EXPECT_EQ(fast.status, Status::pass);
  EXPECT_DOUBLE_EQ(fast.bandwidth.share, 0.5);
  EXPECT_DOUBLE_EQ(fast.bandwidth.gb_per_s, 500);
  EXPECT_DOUBLE_EQ(fast.bandwidth.milliseconds, 2);
  EXPECT_EQ(taken, 21);
}

TEST(Sampling, GoesOnNearTheThreshold) {
  EXPECT_EQ(measure_cycle({{2, 1}}, 0.49).bandwidth.samples, 102);
}

TEST(Sampling, MeasuresAFailureAgain) {
  int taken = 0;
  EXPECT_EQ(measure_cycle({{4, 1}}, 0.5, &taken).status, Status::fail);
  EXPECT_EQ(taken, 42);
  std::vector<Sample> slow_at_first(21, {4, 1});
  slow_at_first.resize(42, {1, 1});
  EXPECT_EQ(measure_cycle(slow_at_first, 0.5).status, Status::pass);
}

TEST(Sampling, IgnoresAFewOutliers) {
  std::vector<Sample> cycle(7, {1, 1});
  cycle[3] = {50, 1};
  EXPECT_DOUBLE_EQ(measure_cycle(cycle, 0.9).bandwidth.share, 1);
}

TEST(Sampling, DoesNotJumpBetweenTwoGroupsOfTimes) {
  for (const int quick : {9, 10, 11, 12}) {
    std::vector<Sample> cycle(quick, {1, 1});
    cycle.resize(21, {1, 1.02});
    const Bandwidth bandwidth = measure_cycle(cycle, 0.5).bandwidth;
    EXPECT_NEAR(bandwidth.share, 1.01, 0.004);
    EXPECT_EQ(bandwidth.samples, 102);
  }
}

TEST(ClockWatch, TellsADisplayFromAnotherProgram) {
  const auto is_program = [](double per_second, double milliseconds_each) {
    constexpr std::int64_t watched = ClockWatch::launches * ClockWatch::stretch;
    const double pauses =
        std::ceil(per_second * watched / 1e9 / (1 - per_second * milliseconds_each / 1e3));
    return ClockWatch{0, watched, std::llround(pauses * milliseconds_each * 1e6),
                      std::llround(pauses)}
        .shows_another_program();
  };
  EXPECT_FALSE(is_program(0, 0));
  EXPECT_FALSE(is_program(60, 3));
  EXPECT_FALSE(is_program(165, 1));
  EXPECT_FALSE(is_program(240, 0.3));
  EXPECT_FALSE(is_program(360, 0.2));
  EXPECT_TRUE(is_program(240, 2.1));   // Turns of its own.
  EXPECT_TRUE(is_program(470, 0.05));  // Small kernels, at the end of each of our turns.
  EXPECT_TRUE(is_program(1200, 0.3));  // Between our kernels, as under MPS.
  EXPECT_FALSE((ClockWatch{0, 0, 1'000'000'000, 1000}.shows_another_program()));
}

TEST(Sampling, NeverFailsOnABusyGpu) {
  EXPECT_EQ(measure_cycle({{4, 1}, {9, 3}, {6, 2}}, 0.8).status, Status::unmeasured);
  EXPECT_EQ(measure_cycle({{1, 1}, {3, 1}, {3, 1}}, 0.8).status, Status::unmeasured);
}

TEST(Sampling, JudgesAnUnsteadyAnswerByItsQuartiles) {
  EXPECT_EQ(measure_cycle({{4, 1}, {5, 1}, {6, 1}}, 0.8).status, Status::fail);
  EXPECT_EQ(measure_cycle({{1, 1}, {1.2, 1.1}}, 0.5).status, Status::pass);
}

TEST(Sampling, DoesNotTimeAVerySlowAnswerForMinutes) {
  EXPECT_EQ(measure_cycle({{5000, 1}}, 0.5).bandwidth.samples, 5);
}

TEST(Sampling, GivesUpEarlyOnlyIfEverySampleIsHopeless) {
  int taken = 0;
  EXPECT_EQ(measure_cycle({{10, 1}}, 0.5, &taken).status, Status::fail);
  EXPECT_EQ(taken, 10);
  std::vector<Sample> slow_at_first(4, {10, 1});
  slow_at_first.resize(21, {1, 1});
  EXPECT_EQ(measure_cycle(slow_at_first, 0.5, &taken).status, Status::pass);
  EXPECT_EQ(taken, 21);
}

TEST(Sampling, GivesNoVerdictOnSteadySamplesFromASharedGpu) {
  for (const Sample& each : {Sample{3e-3, 1e-3}, Sample{1e-3, 3e-3}}) {
    const Measurement measured = measure([&] { return each; }, gigabyte, 0.5, [] { return true; });
    EXPECT_EQ(measured.status, Status::unmeasured);
    EXPECT_TRUE(measured.shared);
  }
}

TEST(Sampling, MeasuresAgainIfTheGpuWasSharedForAMoment) {
  bool shared = true;
  const auto once = [&] { return std::exchange(shared, false); };
  EXPECT_EQ(measure([] { return Sample{1e-3, 1e-3}; }, gigabyte, 0.5, once).status, Status::pass);
}

TEST(LaunchRules, AllowTheLimitsAndNothingPastThem) {
  const KernelProperties kernel{.max_dynamic_shared = 1000};
  const auto refused = [&](Dim3 grid, Dim3 block, std::uint64_t shared = 0) {
    return launch_fault({{0, "kernel"}, grid, block, shared}, kernel).has_value();
  };
  EXPECT_FALSE(refused({0x7fffffff, 65535, 1}, {16, 1, 64}, 1000));
  EXPECT_TRUE(refused({0x80000000, 1, 1}, {}));
  EXPECT_TRUE(refused({1, 65536, 1}, {}));
  EXPECT_TRUE(refused({}, {33, 32, 1}));
  EXPECT_TRUE(refused({}, {1, 1, 65}));
  EXPECT_TRUE(refused({1, 0, 1}, {}));
  EXPECT_TRUE(refused({}, {}, 1001));
}

}  // namespace
}  // namespace warplab
