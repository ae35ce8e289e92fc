#include "device/gpu_tools.hpp"

#include <algorithm>
#include <array>

#include "device/comparison.hpp"

namespace warplab {
namespace {

constexpr int tool_block_threads = 256;
constexpr int tool_blocks_per_multiprocessor = 8;
constexpr std::uint64_t cache_sizes_to_read = 4;

void clear(Extent extent) {
  require_success(cuda_driver().cuMemsetD8Async(extent.address, 0, extent.bytes, nullptr),
                  "clear memory");
}

}  // namespace

GpuTools::GpuTools(const std::string& ptx_file, const Assembler& assemble)
    : module_(ptx_file, assemble),
      blocks_(gpu_properties().multiprocessors * tool_blocks_per_multiprocessor),
      zeros_(cache_sizes_to_read * gpu_properties().l2_bytes),
      argument_(std::max(sizeof(Comparison), sizeof(ClockWatch))) {
  clear(zeros_.extent());
}

template <typename... Args>
void GpuTools::launch_blocks(int blocks, const char* kernel, Args... args) const {
  std::array<void*, sizeof...(Args)> pointers{&args...};
  require_success(
      cuda_driver().cuLaunchKernel(module_.kernel(kernel), blocks, 1, 1, tool_block_threads, 1, 1,
                                   0, nullptr, pointers.data(), nullptr),
      "launch a kernel");
}

template <typename... Args>
std::uint64_t GpuTools::result_of(const char* kernel, Args... args) const {
  clear(result_.extent());
  launch(kernel, args..., result_.address());
  std::uint64_t found = 0;
  require_success(cuda_driver().cuMemcpyDtoH(&found, result_.address(), sizeof found),
                  "copy to the host");
  return found;
}

template <typename T>
Address GpuTools::argument(const T& value) const {
  upload(argument_.address(), {reinterpret_cast<const std::uint8_t*>(&value), sizeof value});
  return argument_.address();
}

void GpuTools::upload(Address address, std::span<const std::uint8_t> bytes) {
  // The call returns once it has read the pageable source.
  require_success(cuda_driver().cuMemcpyHtoDAsync(address, bytes.data(), bytes.size(), nullptr),
                  "copy from the host");
}

void GpuTools::copy(Address to, Extent from) {
  require_success(cuda_driver().cuMemcpyDtoDAsync(to, from.address, from.bytes, nullptr),
                  "copy memory");
}

void GpuTools::poison(Extent extent, std::uint64_t seed) const {
  launch("poison", extent.address, extent.bytes, seed);
}

void GpuTools::cool_cache() const {
  launch("cool_cache", zeros_.address(), zeros_.extent().bytes / 16, result_.address());
}

bool GpuTools::is_garbage(Extent extent, std::uint64_t seed) const {
  return result_of("find_changed", extent.address, extent.bytes, seed) == 0;
}

bool GpuTools::equals(Extent actual, Address expected) const {
  return result_of("find_different", actual.address, expected, actual.bytes) == 0;
}

bool GpuTools::holds(const Comparison& comparison, std::uint64_t count) const {
  return result_of("find_wrong", argument(comparison), count) == 0;
}

std::uint64_t GpuTools::sum_of_hashes(Extent elements, const Layout& layout) const {
  return result_of("add_hashes", elements.address, argument(layout), elements.bytes / layout.bytes);
}

void GpuTools::linger(double seconds) const {
  launch_blocks(1, "linger", static_cast<std::int64_t>(seconds * 1e9));
}

ClockWatch GpuTools::watch_clock() const {
  int resident = 0;  // With more blocks than fit, the later ones would look like a pause.
  require_success(cuda_driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
                      &resident, module_.kernel("find_pauses"), tool_block_threads, 0),
                  "size a grid");
  ClockWatch watch;
  const Address kept = argument(watch);
  // Every other launch leaves room, which a program under MPS takes, and the next has to wait for.
  for (int count = 0; count < ClockWatch::launches; ++count)
    launch_blocks(count % 2 == 0 ? 1 : resident * gpu_properties().multiprocessors, "find_pauses",
                  kept);
  require_success(cuda_driver().cuMemcpyDtoH(&watch, kept, sizeof watch), "copy to the host");
  return watch;
}

}  // namespace warplab
