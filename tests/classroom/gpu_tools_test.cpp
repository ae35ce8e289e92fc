// The kernels that check every timed call must see one wrong byte, wherever it is.
#include "device/gpu_tools.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "device/garbage.hpp"
#include "process/machine_code.hpp"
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

}  // namespace
}  // namespace warplab
