#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Keeps the elements that are above zero, in any order.
///
/// An answer must handle `n` up to 8,192.
///
/// @param in    Device pointer to `n` values, 256-byte aligned. They must not change.
/// @param out   Device pointer to `n` values, 256-byte aligned. Garbage on entry. The kept
///              elements go first, and the rest may hold anything.
/// @param count Device pointer to one value, which gets their number. Garbage on entry.
/// @param n     The number of elements. It may be 0, and need not be a multiple of anything.
void compact(const int32_t* in, int32_t* out, uint32_t* count, size_t n);
