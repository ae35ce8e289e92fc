#include "harness/coverage.hpp"

#include <gtest/gtest.h>

namespace warplab {
namespace {

const Observation reads_all{.loaded_share = 1};

Observation sample(std::uint64_t blocks, double loaded_share, bool cut_short = false) {
  return {.blocks = blocks, .cut_short = cut_short, .loaded_share = loaded_share};
}

TEST(StalledWork, NeedsAGridThatIsBothUnchangedAndTooSmall) {
  const Observation capped = sample(1024, 0.25);
  EXPECT_TRUE(stalled_work(reads_all, capped, sample(1024, 0.125)));
  EXPECT_FALSE(stalled_work(reads_all, sample(1 << 20, 4), sample(1 << 20, 2))) << "oversized";
  EXPECT_FALSE(stalled_work(reads_all, capped, sample(1024, 1))) << "looping";
  EXPECT_FALSE(stalled_work(reads_all, capped, sample(2048, 0.25))) << "growing";
  EXPECT_FALSE(stalled_work(reads_all, capped, sample(1024, 0.125, true))) << "stopped";
}

TEST(StalledWork, IsSuspectedOnlyOfBlocksThatEndAndLoadLessThanTheTaskNeeds) {
  EXPECT_TRUE(seems_to_fall_short(reads_all, sample(1024, 0.25)));
  EXPECT_FALSE(seems_to_fall_short(reads_all, sample(1024, 0.25, true)));
  EXPECT_FALSE(seems_to_fall_short({.loaded_share = 0.25}, sample(1024, 0.25)));
  EXPECT_FALSE(seems_to_fall_short({.loaded_share = 7}, sample(1024, 1)));
}

}  // namespace
}  // namespace warplab
