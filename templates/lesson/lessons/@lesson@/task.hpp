#pragma once

#include <cuda_runtime.h>

#include <cstddef>

/// Reverses an array: `out[i]` becomes `in[n - 1 - i]`.
///
/// The function runs on the host and launches the kernels that do the work. They must not touch
/// memory outside the two arrays, even to read it.
///
/// An answer must handle `n` up to 2^26 (67,108,864).
///
/// @param in  `n` numbers in device memory, 256-byte aligned. They must not change.
/// @param out Room for as many in device memory, 256-byte aligned, not overlapping `in`.
/// @param n   The number of elements, which may be 0.
void reverse_array(const int* in, int* out, size_t n);
