#include "slurm/slurm.hpp"

#include <gtest/gtest.h>

#include "grading/workers.hpp"
#include "slurm/warplab_job.hpp"

namespace warplab {
namespace {

TEST(SlurmOptions, AskForAGpuBesideOtherResources) {
  EXPECT_TRUE(names_gpus({"--gres=lscratch:10,gpu:a100:1"}));
  EXPECT_FALSE(names_gpus({"--gres=lscratch:10"}));
  EXPECT_EQ(one_gpu_option({"--gres=lscratch:10"}), "--gres=lscratch:10,gpu:1");
}

TEST(SlurmOptions, AskForTheMemoryOfTheChecksThatANodeHolds) {
  constexpr std::uint64_t gib = 1 << 30;
  EXPECT_EQ(memory_option(gib, cores_asked_for({"--cpus-per-task=2", "-c4"}), 64 * gib),
            "--mem=6144M");
  EXPECT_EQ(memory_option(gib, 4, 4 * gib), "--mem=3072M");
  EXPECT_EQ(memory_option(gib, 4, 1 << 20), std::nullopt);
  EXPECT_TRUE(names_memory({"--mem-per-cpu=2G"}));
  EXPECT_FALSE(names_memory({"--mem-bind=local"}));
}

TEST(SideBySide, ChecksShareTheCoresAndFitTheMemory) {
  const auto plan = [](int wanted, std::uint64_t free_bytes) {
    const Workers workers = workers_that_fit(wanted, 16, free_bytes, 1000);
    return std::tuple(workers.count, workers.threads, workers.memory_bytes);
  };
  EXPECT_EQ(plan(16, 4400), std::tuple(4, 4, 1100));
  EXPECT_EQ(plan(2, 4400), std::tuple(2, 8, 2200));
  EXPECT_EQ(plan(32, 64000), std::tuple(32, 1, 2000));
  EXPECT_EQ(plan(16, 900), std::tuple(1, 16, 900));
}

}  // namespace
}  // namespace warplab
