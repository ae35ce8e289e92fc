#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "device/clock_watch.hpp"
#include "device/gpu.hpp"

namespace warplab {

struct Comparison;
struct Layout;

/// Prepares and checks a GPU's memory on the GPU itself (gpu_tools.cu).
class GpuTools {
 public:
  GpuTools(const std::string& ptx_file, const Assembler& assemble);

  static void upload(Address address, std::span<const std::uint8_t> bytes);
  static void copy(Address to, Extent from);

  void poison(Extent extent, std::uint64_t seed) const;

  /// Reads a buffer several times the size of the L2 cache.
  void cool_cache() const;

  /// Keeps the GPU for that long, and does nothing.
  void linger(double seconds) const;

  // These wait for the GPU.
  [[nodiscard]] bool is_garbage(Extent extent, std::uint64_t seed) const;
  [[nodiscard]] bool equals(Extent actual, Address expected) const;

  /// Whether an output holds the first `count` entries. The pointers are the GPU's.
  [[nodiscard]] bool holds(const Comparison& comparison, std::uint64_t count) const;

  /// Of the hash_of() each element.
  [[nodiscard]] std::uint64_t sum_of_hashes(Extent elements, const Layout& layout) const;

  [[nodiscard]] ClockWatch watch_clock() const;

 private:
  template <typename... Args>
  void launch_blocks(int blocks, const char* kernel, Args... args) const;

  template <typename... Args>
  void launch(const char* kernel, Args... args) const {
    launch_blocks(blocks_, kernel, args...);
  }

  template <typename... Args>
  std::uint64_t result_of(const char* kernel, Args... args) const;

  /// A copy on the GPU, until the next one is made.
  template <typename T>
  Address argument(const T& value) const;

  GpuModule module_;
  int blocks_;
  GpuMemory zeros_;
  GpuMemory result_{sizeof(std::uint64_t)};
  GpuMemory argument_;
};

}  // namespace warplab
