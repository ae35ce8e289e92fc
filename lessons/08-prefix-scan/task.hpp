#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Computes an exclusive prefix sum that restarts every 512 elements.
///
/// Elements 0 to 511 are the first segment, 512 to 1023 the second, and so on; the last segment may
/// be shorter. `out[i]` is the sum of the elements that come before `in[i]` in its segment, so each
/// segment of `out` starts with 0. For example, 3 1 4 1 5 gives 0 3 4 8 9. Sums wrap modulo 2^32.
///
/// The data, or partial sums of it, must pass through shared memory. CUB and Thrust are forbidden.
///
/// An answer must handle `n` up to 2^26 (67,108,864).
///
/// @param in  Device pointer to `n` values, 256-byte aligned. They must not change.
/// @param out Device pointer to `n` values, 256-byte aligned, apart from `in`. Garbage on entry.
/// @param n   The number of elements. It may be 0, and need not be a multiple of 512.
void scan_segments(const uint32_t* in, uint32_t* out, size_t n);
