#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Multiplies a square sparse matrix, in compressed sparse rows (CSR), by a vector.
///
/// Row `r` has the entries from `row_starts[r]` up to, but without, `row_starts[r + 1]`. `y[r]` is
/// the sum of `values[e] * x[columns[e]]` over those entries `e`, added in any order. A row may be
/// empty, and then `y[r]` is 0. Another may have an entry in every column.
///
/// An answer must handle up to 2^21 (2,097,152) rows and 2^26 (67,108,864) entries. All pointers
/// are device pointers, 256-byte aligned, and only `y` may change. CUB and Thrust are forbidden.
///
/// @param row_starts `rows + 1` indices, which never fall, from 0 to `nonzeros`.
/// @param columns    Each entry's column. Within a row they rise.
/// @param values     Each entry's value.
/// @param x          `rows` floats.
/// @param y          `rows` floats. Garbage on entry.
/// @param rows       The number of rows, and of columns. It may be 0.
/// @param nonzeros   The number of entries. It may be 0.
void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros);
