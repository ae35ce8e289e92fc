#include "classroom/slurm/slurm.hpp"

#include <gtest/gtest.h>

namespace warplab {
namespace {

TEST(SlurmOptions, AskForAGpuBesideOtherResources) {
  EXPECT_TRUE(names_gpus({"--gres=lscratch:10,gpu:a100:1"}));
  EXPECT_FALSE(names_gpus({"--gres=lscratch:10"}));
  EXPECT_EQ(one_gpu_option({"--gres=lscratch:10"}), "--gres=lscratch:10,gpu:1");
}

}  // namespace
}  // namespace warplab
