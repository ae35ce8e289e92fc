#pragma once

#include <cstdint>

namespace warplab {

/// One number of an element.
struct Field {
  enum Kind : std::uint8_t { bytes_only, signed_integer, unsigned_integer, half, bfloat, floating };

  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
  Kind kind = bytes_only;
};

/// A type without its name: its numbers, in order. What lies between them is padding.
struct Layout {
  static constexpr int most_fields = 64;

  std::uint32_t bytes = 0;
  int count = 0;
  Field fields[most_fields];  // NOLINT(modernize-avoid-c-arrays): kernels read it.
};

}  // namespace warplab
