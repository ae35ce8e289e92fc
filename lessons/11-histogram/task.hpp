#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Counts how often each byte value occurs: `bins[v]` is the number of elements that equal `v`.
///
/// Any number of the bytes may be equal. With no input, every bin is 0. CUB and Thrust are
/// forbidden.
///
/// An answer must handle `n` up to 2^28 (268,435,456).
///
/// @param in   Device pointer to `n` bytes, 256-byte aligned. They must not change.
/// @param bins Device pointer to 256 counts, 256-byte aligned. Garbage on entry.
/// @param n    The number of bytes. It may be 0, and need not be a multiple of anything.
void histogram(const uint8_t* in, uint32_t* bins, size_t n);
