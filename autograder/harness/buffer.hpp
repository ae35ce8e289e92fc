#pragma once

#include <vector_types.h>

#include <concepts>
#include <cstdint>
#include <memory>
#include <ostream>
#include <span>
#include <string>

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

  /// Lets a finding give an element's position, x first, as well as its index.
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

  /// An input's elements.
  [[nodiscard]] std::span<const T> elements() const {
    if (role->drawn.empty()) role->draw_on_host();
    return {reinterpret_cast<const T*>(role->drawn.data()), count};
  }

  friend std::ostream& operator<<(std::ostream& stream, const Buffer& buffer) {
    return stream << buffer.storage->name;
  }
};

/// How a finding shows an element. Overload it for a type of your own.
std::string element_text(uchar4 value);
std::string element_text(float value);
std::string element_text(double value);
std::string element_text(std::uint32_t value);

std::string element_text(std::integral auto value) {
  return std::to_string(value);
}

}  // namespace warplab
