#include "model/machine.hpp"

#include <gtest/gtest.h>

#include "model/error.hpp"

namespace warplab {
namespace {

TEST(Occupancy, IsSetByWhateverRunsOutFirst) {
  const Machine gpu = default_machine();
  EXPECT_EQ(gpu.occupancy({.registers = 16}, 32, 0).blocks, 32);
  EXPECT_EQ(gpu.occupancy({.registers = 32}, 256, 0).blocks, 8);
  EXPECT_EQ(gpu.occupancy({.registers = 33}, 256, 0).blocks, 6);
  EXPECT_EQ(gpu.occupancy({.static_shared = 32 << 10, .registers = 32}, 256, 0).blocks, 6);
  EXPECT_EQ(gpu.occupancy({.registers = 32}, 256, 228 << 10).blocks, 0);
}

TEST(Architectures, SetTheLimitOnSharedMemory) {
  EXPECT_EQ(default_machine().running(architecture_named("compute_75")).shared_per_block, 64 << 10);
  EXPECT_EQ(default_machine().running(architecture_named("sm_90a")).shared_per_block, 227 << 10);
  EXPECT_EQ(architecture_named("compute_90a").name(), "90a");
  EXPECT_THROW(architecture_named("hopper"), Error);
}

}  // namespace
}  // namespace warplab
