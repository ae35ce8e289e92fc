#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Splits an array of points into one array for each coordinate.
///
/// For each `i` from 0 to `n - 1`, `x[i]` becomes `xyz[3 * i]`, `y[i]` becomes `xyz[3 * i + 1]`,
/// and `z[i]` becomes `xyz[3 * i + 2]`.
///
/// The function runs on the host and launches the kernels that do the work. They must not touch
/// memory outside the four arrays, even to read it. CUB and Thrust are not allowed.
///
/// An answer must handle `n` up to 22,020,096.
///
/// @param xyz   `3 * n` floats in device memory, 256-byte aligned. They must not change.
/// @param x,y,z Room for `n` floats each in device memory, each 256-byte aligned. No two arrays
///              overlap. They hold garbage on entry.
/// @param n     The number of points. It may be 0, and need not be a multiple of anything.
void split_points(const float* xyz, float* x, float* y, float* z, size_t n);
