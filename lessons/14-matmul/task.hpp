#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Multiplies two matrices: `c[i][j]` is the sum of `a[i][l] * b[l][j]` over `l`.
///
/// All three are stored row by row. The arithmetic is in full single precision, and the terms may
/// be added in any order. If `k` is 0, `c` is all zeros.
///
/// Each of `m`, `n` and `k` may be 0, and need not be a multiple of anything. An answer must handle
/// up to 32,768 of each, in matrices of up to 2^25 (33,554,432) elements. CUB and Thrust are
/// forbidden.
///
/// @param a Device pointer to `m` rows of `k` floats, 256-byte aligned. They must not change.
/// @param b Device pointer to `k` rows of `n` floats, likewise.
/// @param c Device pointer to `m` rows of `n` floats, 256-byte aligned. Garbage on entry.
/// @param m The number of rows of `a` and `c`.
/// @param n The number of columns of `b` and `c`.
/// @param k The number of terms in each sum.
void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k);
