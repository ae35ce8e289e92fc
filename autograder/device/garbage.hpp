#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <cstring>

namespace warplab {

/// 64 bits of noise for each number (the SplitMix64 finaliser), the same on the host and a GPU.
__host__ __device__ inline std::uint64_t noise(std::uint64_t seed, std::uint64_t number) {
  std::uint64_t bits = seed + (number + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// What poisoned memory holds at an address. No copy need be kept to see if it has changed.
__host__ __device__ inline std::uint8_t garbage_byte(std::uint64_t seed, std::uint64_t address) {
  return static_cast<std::uint8_t>(noise(seed, address / 8) >> (8 * (address % 8)));
}

/// On the host: gives bytes that stand at `address` their garbage.
inline void fill_with_garbage(std::uint8_t* bytes, std::uint64_t count, std::uint64_t address,
                              std::uint64_t seed) {
  std::uint64_t at = 0;
  for (; at < count && (address + at) % 8 != 0; ++at) bytes[at] = garbage_byte(seed, address + at);
  for (std::uint64_t number = (address + at) / 8; at + 8 <= count; at += 8) {
    const std::uint64_t word = noise(seed, number++);
    std::memcpy(bytes + at, &word, 8);
  }
  for (; at < count; ++at) bytes[at] = garbage_byte(seed, address + at);
}

}  // namespace warplab
