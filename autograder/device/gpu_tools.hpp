#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "device/gpu.hpp"

namespace warplab {

/// Prepares and checks a GPU's memory on the GPU itself (gpu_tools.cu).
class GpuTools {
 public:
  GpuTools(const std::string& ptx_file, const Assembler& assemble);

  static void upload(Address address, std::span<const std::uint8_t> bytes);
  static void copy(Address to, Extent from);

  void poison(Extent extent, std::uint64_t seed) const;

  /// Reads a buffer several times the size of the L2 cache.
  void cool_cache() const;

  // These wait for the GPU.
  [[nodiscard]] bool is_garbage(Extent extent, std::uint64_t seed) const;
  [[nodiscard]] bool equals(Extent actual, Address expected) const;

  /// `expected` holds a Near for each float. Those to be kept must be the garbage of `seed`.
  [[nodiscard]] bool is_near(Extent actual, Address expected, std::uint64_t seed) const;

  /// Whether another program is taking turns on the GPU, more often than a display would.
  [[nodiscard]] bool is_shared() const;

 private:
  template <typename... Args>
  void launch(const char* kernel, Args... args) const;

  template <typename... Args>
  bool finds_nothing(const char* kernel, Args... args) const;

  GpuModule module_;
  int blocks_;
  GpuMemory zeros_;
  GpuMemory flag_{sizeof(unsigned)};
};

}  // namespace warplab
