#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Turns each row of a matrix into positive numbers that add up to 1.
///
/// `out[r][c]` is `exp(in[r][c])` over the sum of `exp(in[r][j])` for all `j`. The inputs are
/// finite, but may lie anywhere from -400 to 400, where `expf` overflows or gives 0. The terms may
/// be added in any order, and `__expf` is precise enough.
///
/// Both matrices are stored row by row. An answer must handle `rows * columns` up to 2^26
/// (67,108,864), from rows of one float to rows of millions. CUB and Thrust are forbidden.
///
/// @param in      Device pointer to `rows * columns` floats, 256-byte aligned. They must not
///                change.
/// @param out     Device pointer to as many, 256-byte aligned, apart from `in`. Garbage on entry.
/// @param rows    The number of rows. It may be 0.
/// @param columns The length of a row. It may be 0, and need not be a multiple of anything.
void softmax(const float* in, float* out, size_t rows, size_t columns);
