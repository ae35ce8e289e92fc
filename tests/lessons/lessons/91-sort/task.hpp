#pragma once

#include <cuda_runtime.h>

#include <cstddef>

/// Sorts an array in place, smallest first.
///
/// Values may be negative, and may repeat. None is a NaN or a negative zero.
///
/// An answer must handle `n` up to 4,096.
///
/// @param values Device pointer to `n` values, 256-byte aligned.
/// @param n      The number of elements. It may be 0, and need not be a power of two.
void sort(double* values, size_t n);
