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

constexpr std::int64_t watched = ClockWatch::launches * ClockWatch::stretch;
constexpr ClockWatch beside_program{0, watched, 28'800'000, 17};
constexpr ClockWatch beside_display{0, watched, 5'200'000, 17};

ClockWatch quiet() {
  return {0, watched, 100'000, 2};
}

/// Measures samples that repeat in a cycle, each given in milliseconds as {plan, copy}.
Measurement measure_cycle(const std::vector<Sample>& cycle, double threshold,
                          int* taken = nullptr) {
  int count = 0;
  const Measurement measurement = measure(
      [&](double) {
        const Sample& next = cycle[count++ % cycle.size()];
        return Sample{next.plan_seconds / 1e3, next.yardstick_seconds / 1e3};
      },
      gigabyte, threshold, quiet);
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
  EXPECT_TRUE(quiet().is_quiet());
  EXPECT_TRUE((ClockWatch{0, 0, 1'000'000'000, 1000}.is_quiet()));
  EXPECT_FALSE(beside_display.is_quiet());
  EXPECT_FALSE(beside_display.shows_another_program());
  EXPECT_TRUE(beside_program.shows_another_program());
  EXPECT_TRUE((ClockWatch{0, watched, 6'000'000, 50}.shows_another_program()));  // Under MPS.
}

TEST(Sampling, BesideAFastDisplayAVerdictIsRightOrUnmeasured) {
  // The display has the GPU for 0.3 ms after each 1.47 ms of ours, counted from a sample's start.
  const auto measured = [](double seconds, double share) {
    const auto span = [](double start, double length) {
      return length + 3e-4 * (std::floor((start + length) / 1.47e-3) - std::floor(start / 1.47e-3));
    };
    const auto take_sample = [&](double delay) {
      return Sample{span(delay + 1.4e-3, seconds / share), span(delay + 1e-4, seconds)};
    };
    return measure(take_sample, gigabyte, 0.9, [] { return beside_display; });
  };
  for (const double seconds : {1e-4, 3e-4, 6e-4}) {
    EXPECT_NEAR(measured(seconds, 0.92).bandwidth.share, 0.92, 1e-9);
    EXPECT_EQ(measured(seconds, 0.92).status, Status::pass);
    EXPECT_EQ(measured(seconds, 0.88).status, Status::fail);
  }
  for (int tenths = 7; tenths < 100; ++tenths) {
    EXPECT_NE(measured(tenths * 1e-4, 0.91).status, Status::fail) << tenths;
    EXPECT_NE(measured(tenths * 1e-4, 0.89).status, Status::pass) << tenths;
  }
  EXPECT_EQ(measured(3e-3, 0.5).status, Status::fail);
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
    const Measurement measured =
        measure([&](double) { return each; }, gigabyte, 0.5, [] { return beside_program; });
    EXPECT_EQ(measured.status, Status::unmeasured);
    EXPECT_TRUE(measured.shared);
  }
}

TEST(Sampling, MeasuresAgainIfTheGpuWasSharedForAMoment) {
  bool shared = true;
  const auto once = [&] { return std::exchange(shared, false) ? beside_program : quiet(); };
  EXPECT_EQ(measure(
                [](double) {
                  return Sample{1e-3, 1e-3};
                },
                gigabyte, 0.5, once)
                .status,
            Status::pass);
}

TEST(LaunchRules, AllowTheLimitsAndNothingPastThem) {
  const KernelProperties kernel{.max_dynamic_shared = 1000};
  const auto refused = [&](Dim3 grid, Dim3 block, std::uint64_t shared = 0) {
    return size_fault({{0, "kernel"}, grid, block, shared}, kernel).has_value();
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
