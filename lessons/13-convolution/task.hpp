#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

struct Filter {
  float weights[5][5];
};

/// Filters an image: each pixel becomes a weighted sum of the 5 x 5 pixels around it.
///
/// `out[r][c]` is the sum of `filter.weights[i][j] * in[r + i - 2][c + j - 2]` over `i` and `j`
/// from 0 to 4. Pixels outside the image count as 0. The terms may be added in any order.
///
/// Both images are stored row by row. An answer must handle `rows * columns` up to 2^26
/// (67,108,864), with up to 65,535 of each. CUB and Thrust are forbidden.
///
/// @param in      Device pointer to `rows * columns` floats, 256-byte aligned. They must not
///                change.
/// @param out     Device pointer to as many, 256-byte aligned, apart from `in`. Garbage on entry.
/// @param filter  The weights, which differ from call to call.
/// @param rows    The image's height. It may be 0, and need not be a multiple of anything.
/// @param columns Its width, likewise.
void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns);
