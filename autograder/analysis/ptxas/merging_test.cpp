// tests/hardware compares merges with a GPU's counts. These are the cases that counts cannot show.
#include "analysis/ptxas/merging.hpp"

#include <gtest/gtest.h>

#include <string>

#include "ptx/reader.hpp"
#include "simulator/loaded_module.hpp"

namespace warplab {
namespace {

/// Whether ptxas may widen the load in a loop that adds `step` to its address for `count` rounds.
bool may_widen(const std::string& step, const std::string& count, const std::string& pragma = "") {
  const std::string text = R"(
    .version 8.0
    .target sm_75
    .address_size 64
    .entry walk(.param .u32 given) {
      .shared .align 16 .b8 tile[16384];
      .reg .b32 n, round, at, word, sum;
      .reg .pred more;
      ld.param.u32 n, [given];
      mov.u32 round, 0;
      mov.u32 at, tile;
    again: )" + pragma + R"(
      ld.shared.u32 word, [at];
      add.u32 sum, sum, word;
      add.u32 at, at, )" + step +
                           R"(;
      add.u32 round, round, 1;
      setp.ne.u32 more, round, )" +
                           count + R"(;
      @more bra again;
    })";
  sim::GlobalMemory memory;
  sim::LoadedModule module(ptx::read(text), memory, [](const std::string&) { return true; });
  const auto merges = merged_accesses(*module.kernel("walk"));
  EXPECT_EQ(merges.size(), 1U);
  return !merges.empty() && merges.begin()->second.may_widen;
}

TEST(Merging, LeavesOpenWhatALoopOfKnownLengthCosts) {
  EXPECT_TRUE(may_widen("4", "100"));
}

TEST(Merging, IsSureOfLoopsThatUnrollingCannotMerge) {
  EXPECT_FALSE(may_widen("4", "n"));
  EXPECT_FALSE(may_widen("128", "100"));
  EXPECT_FALSE(may_widen("4", "100", ".pragma \"nounroll\";"));
}

}  // namespace
}  // namespace warplab
