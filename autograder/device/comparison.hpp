#pragma once

#include <cuda_fp16.h>

#include <cmath>

#include "garbage.hpp"
#include "layout.hpp"

/// What it means for an output to be right, the same on the host and on a GPU.
namespace warplab {

__host__ __device__ inline bool is_real(Field field) {
  return field.kind >= Field::half;
}

/// The value of a field that is_real().
__host__ __device__ inline double real_in(const std::uint8_t* element, Field field) {
  const void* const at = element + field.offset;
  if (field.kind == Field::floating)
    return field.bytes == 4 ? *static_cast<const float*>(at) : *static_cast<const double*>(at);
  if (field.kind == Field::half) return __half2float(*static_cast<const __half*>(at));
  const std::uint32_t bits = std::uint32_t{*static_cast<const std::uint16_t*>(at)} << 16;
  float widened = 0;
  memcpy(&widened, &bits, sizeof bits);
  return widened;
}

/// Its sum over an array stands for the array's elements, in whatever order.
__host__ __device__ inline std::uint64_t hash_of(const std::uint8_t* element,
                                                 const Layout& layout) {
  std::uint64_t hash = 0;
  for (int at = 0; at < layout.count; ++at) {
    const Field field = layout.fields[at];
    for (std::uint32_t start = 0; start < field.bytes; start += 8) {
      std::uint64_t word = 0;
      for (std::uint32_t byte = start; byte < field.bytes && byte < start + 8; ++byte)
        word = word << 8 | element[field.offset + byte];
      hash = noise(hash, word);
    }
  }
  return hash;
}

/// An output beside the entries of its reference. The pointers are of the side that compares.
struct Comparison {
  Layout element;
  Layout near;  ///< Of an entry's value, which its tolerance follows. Empty for an exact match.
  const std::uint8_t* actual = nullptr;
  const std::uint8_t* entries = nullptr;
  const std::uint64_t* places = nullptr;  ///< Each entry's element, if they are only a sample.

  /// What the output held on entry. If null, that was the garbage of `seed` at `address`.
  const std::uint8_t* before = nullptr;
  std::uint64_t address = 0;
  std::uint64_t seed = 0;

  [[nodiscard]] __host__ __device__ std::uint64_t index_of(std::uint64_t entry) const {
    return places != nullptr ? places[entry] : entry;
  }

  /// Whether the element at `index` is what `entry` asks for. A NaN is near nothing.
  [[nodiscard]] __host__ __device__ bool holds(std::uint64_t index, std::uint64_t entry) const {
    const bool exact = near.count == 0;
    const std::uint64_t start = index * element.bytes;
    const std::uint8_t* const value = entries + entry * (exact ? element.bytes : 2 * near.bytes);
    for (int at = 0; at < element.count; ++at) {
      const Field field = element.fields[at];
      const Field wanted = exact ? field : near.fields[at];
      if (exact || !is_real(field)) {
        if (differ(actual + start + field.offset, value + wanted.offset, field.bytes)) return false;
      } else if (const double tolerance = real_in(value + near.bytes, wanted); tolerance < 0) {
        if (has_changed(start + field.offset, field.bytes)) return false;
      } else {
        const double own = real_in(actual + start, field);
        const double right = real_in(value, wanted);
        if (own != right && !(std::fabs(own - right) <= tolerance)) return false;
      }
    }
    return true;
  }

 private:
  __host__ __device__ static bool differ(const std::uint8_t* one, const std::uint8_t* other,
                                         std::uint32_t bytes) {
    for (std::uint32_t at = 0; at < bytes; ++at) {
      if (one[at] != other[at]) return true;
    }
    return false;
  }

  [[nodiscard]] __host__ __device__ bool has_changed(std::uint64_t start,
                                                     std::uint32_t bytes) const {
    if (before != nullptr) return differ(actual + start, before + start, bytes);
    for (std::uint64_t at = start; at < start + bytes; ++at) {
      if (actual[at] != garbage_byte(seed, address + at)) return true;
    }
    return false;
  }
};

}  // namespace warplab
