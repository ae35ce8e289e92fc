#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Computes the exclusive prefix sum of a whole array, reading the input only once.
///
/// `out[i]` is the sum of all the elements before `in[i]`. For example, 3 1 4 1 5 gives 0 3 4 8 9.
/// Sums wrap modulo 2^32. CUB and Thrust are forbidden.
///
/// An answer must handle `n` up to 2^26 (67,108,864).
///
/// @param in      Device pointer to `n` values, 256-byte aligned. They must not change.
/// @param out     Device pointer to `n` values, 256-byte aligned, apart from `in`. Garbage on
/// entry.
/// @param n       The number of elements. It may be 0, and need not be a multiple of anything.
/// @param scratch Device pointer to `n / 16 + 4096` bytes, 256-byte aligned, to use as you like.
///                Garbage on entry to every call.
void scan(const uint32_t* in, uint32_t* out, size_t n, void* scratch);
