#pragma once

#include <vector_types.h>

#include <bit>
#include <cstdint>
#include <memory>
#include <ostream>
#include <span>
#include <string>

#include "device/garbage.hpp"
#include "harness/element.hpp"
#include "harness/workload.hpp"

namespace warplab {

/// Elements of type T in device memory. A test gets them from its Suite; copies are the same
/// buffer.
template <typename T>
struct Buffer {
  std::shared_ptr<Storage> storage;
  std::size_t first = 0;
  std::size_t count = 0;
  std::shared_ptr<Part> role;  ///< Null unless it is an input or an output.

  /// A range of this buffer, to make an input or an output of.
  [[nodiscard]] Buffer part(std::size_t start, std::size_t length) const {
    return {storage, first + start, length, {}};
  }

  /// Lets a finding give an element's row and column, or its position in a volume. `x` is the
  /// length of a row.
  [[nodiscard]] Buffer shaped(std::size_t x, std::size_t y, std::size_t z = 1) const {
    role->shape = {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y),
                   static_cast<std::uint32_t>(z)};
    return *this;
  }

  /// Starts the buffer this many bytes past a 256-byte boundary.
  [[nodiscard]] Buffer misaligned(std::size_t bytes) const {
    storage->misalignment = static_cast<int>(bytes);
    return *this;
  }

  /// What an input holds on entry.
  [[nodiscard]] std::span<const T> elements() const {
    Part& input = role->before != nullptr ? *role->before : *role;
    if (input.drawn.empty()) input.draw_on_host();
    return {reinterpret_cast<const T*>(input.drawn.data()), count};
  }

  /// For a member of a struct that is an argument. It becomes the buffer's address on the way to
  /// the function, so do no arithmetic on it.
  [[nodiscard]] T* pointer() const {
    const std::uint64_t word = noise(~storage->seed, first);
    storage->pointers[word] = first * sizeof(T);
    return std::bit_cast<T*>(word);
  }

  friend std::ostream& operator<<(std::ostream& stream, const Buffer& buffer) {
    return stream << buffer.storage->name;
  }
};

}  // namespace warplab
