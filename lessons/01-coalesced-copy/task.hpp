#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Copies an array of floats: for each `i` from 0 to `n - 1`, `out[i]` becomes `in[i]`.
///
/// The function runs on the host and launches the kernels that do the work. They must not touch
/// memory outside the two arrays, even to read it. `cudaMemcpy`, CUB and Thrust are not allowed.
///
/// An answer must handle `n` up to 2^26 (67,108,864).
///
/// @param in  `n` floats in device memory, 256-byte aligned. They must not change.
/// @param out Room for `n` floats in device memory, 256-byte aligned, not overlapping `in`. It
///            holds garbage on entry.
/// @param n   The number of floats. It may be 0, and need not be a multiple of anything.
void copy_floats(const float* in, float* out, size_t n);
