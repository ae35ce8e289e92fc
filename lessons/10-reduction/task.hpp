#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Adds up an array. The sum wraps modulo 2^32, and the sum of no elements is 0.
///
/// CUB and Thrust are forbidden.
///
/// An answer must handle `n` up to 2^27 (134,217,728).
///
/// @param in    Device pointer to `n` values, 256-byte aligned. They must not change.
/// @param total Device pointer to one value, which gets the sum. Garbage on entry.
/// @param n     The number of elements. It may be 0, and need not be a multiple of anything.
void sum(const uint32_t* in, uint32_t* total, size_t n);
