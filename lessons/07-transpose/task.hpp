#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Transposes a matrix: its rows become columns.
///
/// Both matrices are stored row by row. `in` has `rows` rows of `columns` floats, and `out` has
/// `columns` rows of `rows` floats: `out[c * rows + r]` is `in[r * columns + c]`.
///
/// The matrix may have any shape, such as millions of rows of two floats, or the other way round.
/// CUB and Thrust are forbidden.
///
/// An answer must handle `rows * columns` up to 2^26 (67,108,864), in any shape.
///
/// @param in      Device pointer to `rows * columns` floats, 256-byte aligned. They must not
/// change.
/// @param out     Device pointer to as many, 256-byte aligned, apart from `in`. Garbage on entry.
/// @param rows    The number of rows of `in`. It may be 0, and need not be a multiple of anything.
/// @param columns The number of columns of `in`, likewise.
void transpose(const float* in, float* out, size_t rows, size_t columns);
