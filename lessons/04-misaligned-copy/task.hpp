#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Copies bytes between any two addresses: for each `i` from 0 to `n - 1`, `out[i]` becomes
/// `in[i]`.
///
/// Neither pointer need be aligned, and they may be off by different amounts. Every pair must be
/// copied correctly and safely. The budget and the bandwidth are judged when both are the same odd
/// number of bytes past a multiple of 256.
///
/// The function runs on the host and launches the kernels that do the work. They must not touch
/// memory outside the two arrays, even to read it: not one byte before the first or after the
/// last. `cudaMemcpy`, CUB and Thrust are not allowed.
///
/// An answer must handle `n` up to 2^28 (268,435,456).
///
/// @param in  `n` bytes in device memory, at any address. They must not change.
/// @param out Room for `n` bytes in device memory, at any address, not overlapping `in`. It holds
///            garbage on entry.
/// @param n   The number of bytes. It may be 0, and need not be a multiple of anything.
void copy_bytes(const uint8_t* in, uint8_t* out, size_t n);
