#pragma once

#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <new>
#include <span>
#include <string>

#include "model/hardware.hpp"

namespace warplab::sim {

// The generic address space. No window is ever mapped in a host process, so a host pointer is
// told from a device pointer by its value, and host code that follows a device pointer crashes.
inline constexpr Address window_bytes = Address{1} << 32;
inline constexpr Address shared_window = Address{1} << 40;
inline constexpr Address local_window = Address{2} << 40;
inline constexpr Address parameter_window = Address{3} << 40;
inline constexpr Address code_window = Address{4} << 40;

/// An array of zeros that takes memory only where it is touched.
template <typename T>
class Zeroed {
 public:
  Zeroed() = default;
  explicit Zeroed(std::size_t count) : data_(static_cast<T*>(std::calloc(count + 1, sizeof(T)))) {
    if (!data_) throw std::bad_alloc();
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  T& operator[](std::size_t index) const { return data_.get()[index]; }
  explicit operator bool() const { return data_ != nullptr; }

 private:
  struct Free {
    void operator()(T* memory) const { std::free(memory); }
  };

  std::unique_ptr<T, Free> data_;
};

/// One allocation, one block's shared memory, or one warp's local memory.
struct Region {
  std::string name;
  Extent extent;
  std::uint8_t* data = nullptr;  ///< Null once freed.
  bool initialized = false;      ///< Whether its bytes had values before any store.
  Zeroed<std::uint8_t> storage;  ///< Empty if the host owns the memory.

  Region() = default;
  Region(std::string label, Extent place);
};

/// Some bytes of a region.
struct Span {
  Region& region;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] std::span<std::uint8_t> data() const { return {region.data + offset, bytes}; }
  [[nodiscard]] Extent extent() const { return {region.extent.address + offset, bytes}; }
};

/// Device memory. Allocations lie far apart and addresses are never reused, so an access that
/// misses its array hits nothing else.
class GlobalMemory {
 public:
  /// Takes device addresses from `heap`.
  explicit GlobalMemory(Extent heap = simulated_heap) : heap_(heap), next_(heap.address) {}

  /// Whether an address is one that only the device can use, allocated or not.
  [[nodiscard]] bool in_heap(Address address) const { return heap_.holds(address, 1); }

  /// Aligned to 256 bytes plus `misalignment`.
  Region& allocate(std::uint64_t bytes, std::string name, int misalignment = 0);

  /// Memory that host code can use too, at the same address: managed or pinned.
  Region& allocate_on_host(std::uint64_t bytes, std::string name);

  /// Lets kernels use the host's own memory in place.
  Region& share(void* host, std::uint64_t bytes, std::string name);

  void release(Region& region);

  /// The live region that holds `address` or ends at it, or null.
  [[nodiscard]] Region* find(Address address);

  /// The region, live or freed, that `address` was most likely meant for, or null.
  [[nodiscard]] const Region* nearest(Address address) const;

  /// By address, freed ones too.
  [[nodiscard]] std::map<Address, Region>& regions() { return regions_; }

  [[nodiscard]] std::uint64_t bytes_in_use() const { return in_use_; }

 private:
  std::map<Address, Region> regions_;
  Extent heap_;
  Address next_;
  std::uint64_t in_use_ = 0;
};

}  // namespace warplab::sim
