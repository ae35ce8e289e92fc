#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Finds the most frequent value, the *mode*, of each column of a table.
///
/// The table is stored row by row: `in[r * columns + c]` is row `r` of column `c`. Every value is
/// from 0 to 31. `out[c]` is the value that occurs most often in column `c`, and the lowest such
/// value on a tie. For example, a column of 7 2 7 2 9 gives 2. With no rows, every mode is 0.
///
/// Counters must not be in local memory. CUB and Thrust are forbidden.
///
/// An answer must handle `rows * columns` up to 2^27 (134,217,728), in any shape.
///
/// @param in      Device pointer to `rows * columns` values, 256-byte aligned. They must not
/// change.
/// @param out     Device pointer to `columns` values, 256-byte aligned. Garbage on entry.
/// @param rows    The length of a column. It may be 0, and all its values may be equal.
/// @param columns The length of a row. It may be 0, and need not be a multiple of anything.
void column_modes(const uint32_t* in, uint32_t* out, size_t rows, size_t columns);
