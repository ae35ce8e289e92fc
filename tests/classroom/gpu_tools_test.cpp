// The kernels that check every timed call must see one wrong byte, wherever it is.
#include "device/gpu_tools.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "device/garbage.hpp"
#include "device/gpu_device.hpp"
#include "model/tensor_map.hpp"
#include "process/compiler.hpp"
#include "process/machine_code.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t seed = 7;
constexpr std::uint64_t room = 64;

const GpuTools& opened_tools() {
  open_gpu();
  static const GpuTools tools(library_folder() / "gpu_tools.ptx",
                              [](const std::string& file, Architecture architecture) {
                                return assemble(file, architecture);
                              });
  return tools;
}

std::vector<std::uint8_t> garbage_at(Address address, std::uint64_t bytes) {
  std::vector<std::uint8_t> garbage(bytes);
  for (std::uint64_t at = 0; at < bytes; ++at) garbage[at] = garbage_byte(seed, address + at);
  return garbage;
}

/// The parameter is a range's offset in its buffer, and its length.
class CheckingKernels : public testing::TestWithParam<std::tuple<int, int>> {
 protected:
  const GpuTools& tools_ = opened_tools();
  GpuMemory memory_{room};
  GpuMemory other_{room};
  Extent range_{memory_.address() + std::get<0>(GetParam()),
                static_cast<std::uint64_t>(std::get<1>(GetParam()))};
};

TEST_P(CheckingKernels, SeeEachByteOfARangeAndNoneBesideIt) {
  const std::vector<std::uint8_t> right = garbage_at(memory_.address(), room);
  GpuTools::upload(other_.address(), garbage_at(range_.address, range_.bytes));
  const std::uint64_t first = range_.address - memory_.address();
  for (std::uint64_t at = first - 1; at <= first + range_.bytes; ++at) {
    std::vector<std::uint8_t> changed = right;
    changed[at] ^= 1;
    GpuTools::upload(memory_.address(), changed);
    const bool beside = at < first || at == first + range_.bytes;
    EXPECT_EQ(tools_.is_garbage(range_, seed), beside) << at;
    EXPECT_EQ(tools_.equals(range_, other_.address()), beside) << at;
  }
}

TEST_P(CheckingKernels, PoisonAllOfARangeAndNothingElse) {
  std::vector<std::uint8_t> expected(room);
  GpuTools::upload(memory_.address(), expected);
  tools_.poison(range_, seed);
  std::ranges::copy(garbage_at(range_.address, range_.bytes),
                    expected.begin() + std::get<0>(GetParam()));
  GpuTools::upload(other_.address(), expected);
  EXPECT_TRUE(tools_.equals(memory_.extent(), other_.address()));
}

INSTANTIATE_TEST_SUITE_P(WordsAndTails, CheckingKernels,
                         testing::Combine(testing::Values(8, 9, 12), testing::Values(7, 16, 23)));

TEST(GpuDevices, HaveTheDriverEncodeTensorMapsAndLaunchClusters) {
  open_gpu();
  if (gpu_properties().architecture.number != 90) GTEST_SKIP() << "this needs Hopper";
  const ScratchFolder folder;
  GpuDevice device(
      compile({.sources = {WARPLAB_SOURCE_DIR "/tests/classroom/hopper.cu"},
               .architecture = {90, true}},
              folder.path()),
      [](const std::string& file, Architecture gpu) { return assemble(file, gpu); },
      library_folder() / "gpu_tools.ptx");
  Bytes rows(256);
  std::iota(rows.begin(), rows.end(), 0);
  const TensorMap map{.address = device.allocate(rows.size(), "in", 0),
                      .sizes = {32, 2},
                      .strides = {128},
                      .box = {32, 1},
                      .steps = {1, 1},
                      .rank = 2,
                      .element = TensorMap::s32};
  const Address out = device.allocate(rows.size(), "out", 0);
  const Address in_memory = device.allocate(TensorMap::opaque_bytes, "map", 0);
  Launch launch{.kernel = {0, "swap_rows"}, .grid = {2}, .block = {32}, .cluster = {2}};
  const std::vector<Extent> places = device.describe(launch.kernel).parameters;
  launch.arguments.resize(places[2].address + places[2].bytes);
  std::memcpy(&launch.arguments[places[0].address], &out, sizeof out);
  std::memcpy(&launch.arguments[places[1].address], &in_memory, sizeof in_memory);
  std::memcpy(&launch.arguments[places[2].address], &map, sizeof map);
  device.write(map.address, rows);
  device.write(in_memory, std::span(launch.arguments).last(TensorMap::opaque_bytes));
  EXPECT_GT(device.resident_clusters(launch), 0);
  device.launch(launch);
  device.finish();

  Bytes swapped(rows.size());
  device.read(out, swapped);
  std::ranges::rotate(rows, rows.begin() + 128);
  EXPECT_EQ(swapped, rows);
}

TEST(ClockWatch, WatchesThroughAllItsLaunches) {
  EXPECT_GE(opened_tools().watch_clock().watched, ClockWatch::launches * ClockWatch::stretch);
}

}  // namespace
}  // namespace warplab
