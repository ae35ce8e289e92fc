#include "harness/budget.hpp"

#include <gtest/gtest.h>

namespace warplab {
namespace {

const Budget ratios{.global_ratio = 1.25, .shared_ratio = 1.5};

LineCost line_of(int line, Space space, std::uint64_t requests, std::uint64_t cost,
                 std::uint64_t ideal) {
  return {{"answer.cu", line},
          space,
          Operation::load,
          {requests, requests * cost, requests * ideal, requests * 128}};
}

TEST(Budgets, BlameTheLineWithTheMostExcess) {
  const auto findings = judge_costs(ratios, {.lines = {line_of(3, Space::shared, 10, 32, 1),
                                                       line_of(7, Space::shared, 1000, 2, 1)}});
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].kind, Kind::bank_conflict);
  EXPECT_EQ(findings[0].where.line, 7);
  EXPECT_FALSE(findings[0].advice);
}

TEST(Budgets, AllowTheLimitItself) {
  EXPECT_FALSE(
      any_failure(judge_costs(ratios, {.lines = {line_of(3, Space::global, 1000, 5, 4)}})));
}

TEST(Budgets, IgnoreABlocksSetUp) {
  EXPECT_TRUE(judge_costs(ratios, {.lines = {line_of(3, Space::shared, 4, 32, 1),
                                             line_of(7, Space::global, 1000, 4, 4)}})
                  .empty());
}

TEST(Budgets, FailNoOneForACostThatMayNotBeReal) {
  Observation seen{.lines = {line_of(3, Space::shared, 1000, 4, 1)}};
  EXPECT_TRUE(any_failure(judge_costs(ratios, seen)));
  seen.lines[0].upper_bound = true;
  EXPECT_FALSE(any_failure(judge_costs(ratios, seen)));
}

TEST(Budgets, ExcuseAtomicsOnlyIfLargerBlocksThinThemOut) {
  const Budget budget{.global_atomics_per_kib = 2};
  const auto block_of = [](std::uint64_t bytes, std::uint64_t atomics) {
    return Observation{.techniques = {.global_atomics = atomics},
                       .input_bytes = bytes,
                       .input_per_block = static_cast<double>(bytes)};
  };
  const Observation small = block_of(1024, 8);
  EXPECT_TRUE(atomics_thin_out(budget, small, block_of(65536, 8)));
  EXPECT_FALSE(atomics_thin_out(budget, small, block_of(65536, 512)));
  EXPECT_FALSE(atomics_thin_out(budget, small, block_of(1024, 0)));
}

TEST(Budgets, TakeNoPollForAPassOverTheInput) {
  const Budget budget{.input_passes = 1.5};
  Observation seen{.lines = {line_of(3, Space::global, 2000, 4, 4)}, .input_bytes = 128000};
  EXPECT_TRUE(any_failure(judge_costs(budget, seen)));
  seen.techniques.polled_bytes = 128000;
  EXPECT_FALSE(any_failure(judge_costs(budget, seen)));
}

TEST(Budgets, AdviseOnASmallGridUnlessItFollowsFromTheDevice) {
  Observation seen{.largest_launch = {{0, "kernel"}, {16}, {256}}};
  EXPECT_EQ(judge_grid(seen).at(0).kind, Kind::few_bytes_in_flight);
  seen.asked_about_device = true;
  EXPECT_TRUE(judge_grid(seen).empty());
}

TEST(Budgets, CountPassesOverTheInput) {
  const auto findings_at = [](std::uint64_t requests) {
    return judge_costs({.input_passes = 1.5}, {.lines = {line_of(3, Space::global, requests, 4, 4)},
                                               .input_bytes = 128'000});
  };
  EXPECT_TRUE(findings_at(1500).empty());
  ASSERT_EQ(findings_at(2000).size(), 1);
  EXPECT_EQ(findings_at(2000)[0].kind, Kind::technique);
}

TEST(Budgets, HoldToRequiredAndForbiddenTechniques) {
  Observation seen{
      .lines = {line_of(3, Space::global, 1000, 4, 4), line_of(9, Space::local, 2, 4, 4)}};
  seen.techniques.used[Technique::shuffles] = {Kind::technique, {"answer.cu", 5}};
  EXPECT_FALSE(any_failure(
      judge_costs({.forbidden = {"atomics", "local-memory"}, .required = {"shuffles"}}, seen)));
  EXPECT_EQ(judge_costs({.forbidden = {"shuffles"}}, seen).at(0).where.line, 5);
  EXPECT_EQ(judge_costs({.required = {"atomics"}}, seen).at(0).where.line, 3);
  seen.lines.push_back(line_of(7, Space::local, 1000, 4, 4));
  const Finding local = judge_costs({.forbidden = {"local-memory"}}, seen).at(0);
  EXPECT_EQ(local.kind, Kind::local_memory);
  EXPECT_EQ(local.where.line, 7);
  EXPECT_FALSE(local.advice);
}

}  // namespace
}  // namespace warplab
