// Holds the model to what GPUs have measured. Simulating every answer takes too long here, so the
// benchmark records their forecasts, and a sample shows that the record is up to date.
#include <gmock/gmock.h>

#include "course/gpus.hpp"
#include "explain/explain.hpp"
#include "forecast/measured.hpp"
#include "model/parallel.hpp"
#include "process/toolchain.hpp"
#include "support/part.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

/// What the benchmark last forecast of each held-out answer.
std::vector<std::pair<MeasuredAnswer, Forecast>> recorded_forecasts() {
  std::map<std::vector<std::string>, Forecast> recorded;
  for (const auto& row : rows_of("forecasts.tsv")) {
    recorded[{row.at(0), row.at(1), row.at(2)}] = {row[0], std::stod(row.at(3)),
                                                   std::stod(row.at(4)), std::stod(row.at(5)),
                                                   std::stod(row.at(6))};
  }
  std::vector<std::pair<MeasuredAnswer, Forecast>> all;
  for (const MeasuredAnswer& answer : measured_answers()) {
    if (answer.is_held_out())
      all.emplace_back(answer, recorded.at({answer.gpu, answer.lesson, answer.name}));
  }
  return all;
}

Accuracy recorded_accuracy(int first_lesson, int last_lesson) {
  Accuracy accuracy;
  for (const auto& [answer, forecast] : recorded_forecasts()) {
    const int lesson = std::stoi(answer.lesson);
    if (first_lesson <= lesson && lesson <= last_lesson) accuracy.add(forecast, answer.share);
  }
  return accuracy;
}

TEST(Shares, AsRecordedMeetTheGoals) {
  const Accuracy accuracy = recorded_accuracy(1, 12);
  ASSERT_GE(accuracy.errors.size(), 300);
  EXPECT_LE(accuracy.median(), 0.05);
  EXPECT_GE(accuracy.within(0.15), 0.9);
  EXPECT_GE(accuracy.part(accuracy.decided), 0.75);
  EXPECT_LE(accuracy.part(accuracy.wrong), 0.02);
}

// The verdicts meet the goals. The errors do not, so this only keeps them from growing.
TEST(Shares, OfKernelsThatReuseTheirDataAreAsNearAsTheManualSays) {
  const Accuracy accuracy = recorded_accuracy(13, 16);
  ASSERT_GE(accuracy.errors.size(), 96);
  EXPECT_LE(accuracy.median(), 0.055);
  EXPECT_GE(accuracy.within(0.15), 0.88);
  EXPECT_GE(accuracy.part(accuracy.decided), 0.75);
  EXPECT_LE(accuracy.part(accuracy.wrong), 0.02);
}

// Likewise.
TEST(Shares, OnTensorCoresAreAsNearAsTheManualSays) {
  const Accuracy accuracy = recorded_accuracy(17, 19);
  ASSERT_GE(accuracy.errors.size(), 36);
  EXPECT_LE(accuracy.median(), 0.065);
  EXPECT_GE(accuracy.within(0.15), 0.83);
  EXPECT_GE(accuracy.part(accuracy.decided), 0.75);
  EXPECT_EQ(accuracy.wrong, 0);
}

TEST(Shares, AreStillThoseRecorded) {
  if (toolchain().version != shipped_profiles(WARPLAB_SOURCE_DIR).front().nvcc)
    GTEST_SKIP() << "another nvcc makes other code than was measured";
  constexpr int one_in = 23;
  std::vector<std::function<void()>> jobs;
  for (int at = 0; const auto& own : recorded_forecasts()) {
    if (at++ % one_in != 0) continue;
    jobs.emplace_back([own] {
      EXPECT_NEAR(own.first.forecast().forecast->share / own.second.share, 1, 0.02)
          << own.first.lesson << ' ' << own.first.name
          << ": if the model has changed, record its forecasts again";
    });
  }
  run_in_parallel(part_of_sweep(jobs), 2);
}

TEST(Counts, AreThoseOfNsightCompute) {
  std::vector<std::function<void()>> jobs;
  for (const auto& [lesson, name] :
       {std::pair("07-transpose", "solutions/07-transpose.cu"),
        {"09-stencil-3d", "solutions/tuned/09-stencil-3d.cu"},
        {"10-reduction", "solutions/other/10-reduction/two-kernels.cu"},
        {"12-single-pass-scan", "solutions/12-single-pass-scan.cu"}}) {
    jobs.emplace_back([answer = MeasuredAnswer{measured_gpus[0], lesson, name}] {
      SCOPED_TRACE(answer.name);
      const LessonResult result = answer.forecast();
      const std::vector<CountedKernel> kernels = counted_kernels(answer, result);
      ASSERT_EQ(kernels.size(), result.kernels.size());
      for (const CountedKernel& kernel : kernels) {
        EXPECT_EQ(kernel.profile.registers, kernel.registers);
        EXPECT_NEAR(kernel.profile.theoretical_occupancy, kernel.occupancy, 0.001);
      }
      const CountedKernel& main = std::ranges::max(kernels, {}, &CountedKernel::l2_bytes);
      EXPECT_NEAR(main.profile.bytes.l2.sum() / main.l2_bytes, 1, 0.1);
      EXPECT_NEAR(main.profile.bytes.dram.sum() / main.dram_bytes, 1, 0.1);
    });
  }
  run_in_parallel(jobs, 2);
}

Explanation explained(const std::filesystem::path& file,
                      const std::vector<std::string>& arguments = {}) {
  return explain({.build = {.sources = {file}, .architecture = {80}},
                  .arguments = arguments,
                  .gpu = target_machine(WARPLAB_SOURCE_DIR, "")});
}

TEST(Ladder, IsRankedAsOnTheGpuAndEachStepIsToldTheNext) {
  std::vector<KernelProfile> kernels =
      explained(forecast_folder / "matrix_ladder.cu", {"256"}).kernels;
  ASSERT_EQ(kernels.size(), 6);
  const std::array next{"Coalesce", "tile in shared memory", "several results", "square tile",
                        "vector loads"};
  for (std::size_t step = 0; step < next.size(); ++step) {
    EXPECT_THAT(kernels[step].advice.at(0).suggestion, HasSubstr(next[step])) << kernels[step].name;
    EXPECT_EQ(kernels[step].flops, 2 * 256 * 256 * 256);
  }
  std::map<double, std::string> measured;
  for (const auto& row : rows_of("ladder.tsv")) {
    if (row[0] == measured_gpus[0] && row[1] == "256") measured[std::stod(row[3])] = row[2];
  }
  std::ranges::sort(kernels, {}, &KernelProfile::forecast_ms);
  for (std::size_t rank = 0; const auto& [ms, name] : measured)
    EXPECT_EQ(kernels.at(rank++).name, name);
}

TEST(Profiles, NameEachInstantiationWithItsShapeAndItsLimit) {
  const std::vector<KernelProfile> kernels = explained(forecast_folder / "limits.cu").kernels;
  std::map<std::string, KernelProfile> named;
  for (const KernelProfile& kernel : kernels) named[kernel.name] = kernel;
  ASSERT_EQ(named.size(), 8);

  EXPECT_EQ(named["scale<1>"].launches, 40);
  EXPECT_EQ(named["scale<1>"].limit, Limit::launches);
  EXPECT_EQ(named["scale<1>"].bytes.requested.sum(), 40 * 256 * 8);
  EXPECT_EQ(named["scale<1>"].occupancy_limit, OccupancyLimit::grid);
  EXPECT_EQ(named["scale<8>"].bytes.l1.read, 8 * named["scale<8>"].bytes.requested.read);
  EXPECT_EQ(named["add_to_one"].limit, Limit::atomics);
  EXPECT_EQ(named["one_bank"].limit, Limit::l1);
  EXPECT_EQ(named["one_bank"].advice.at(0).kind, Kind::bank_conflict);
  EXPECT_EQ(named["sines"].limit, Limit::instructions);
  EXPECT_EQ(named["few_blocks"].limit, Limit::imbalance);
  EXPECT_NEAR(named["few_blocks"].active_lanes, 8, 1);
  EXPECT_EQ(named["large_tile"].limit, Limit::latency);
  EXPECT_EQ(named["large_tile"].occupancy_limit, OccupancyLimit::shared);
  EXPECT_EQ(named["large_tile"].occupancy, 4 * 64 / 2048.0);
  EXPECT_EQ(named["large_tile"].shared_bytes, 48 << 10);
  EXPECT_EQ(named["table"].advice.at(0).kind, Kind::constant_scatter);
}

TEST(Profiles, CountBlocksAndLaunchesThatDiffer) {
  const std::vector<KernelProfile> kernels = explained(forecast_folder / "uneven.cu").kernels;
  ASSERT_EQ(kernels.size(), 6);
  const std::array<std::uint64_t, 4> elements{257, 2560, 256'000, 100 * 101 * 201 / 6};
  for (std::size_t at = 0; at < elements.size(); ++at) {
    EXPECT_EQ(kernels[at].flops, elements[at]) << kernels[at].name;
    EXPECT_EQ(kernels[at].bytes.requested.sum(), 8 * elements[at]) << kernels[at].name;
  }
  EXPECT_EQ(kernels[3].launches, 100);
  EXPECT_LT(kernels[3].forecast_ms, 100 * 2 * kernels[0].forecast_ms);
  EXPECT_EQ(kernels[4].bytes.requested.written, 100 * 1024 * 4);
  EXPECT_EQ(kernels[5].limit, Limit::atomics);
  EXPECT_THAT(kernels[5].reason, HasSubstr("one lock 200 times"));
}

}  // namespace
}  // namespace warplab
