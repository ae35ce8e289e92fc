#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Replaces each byte with its difference from the byte before, using shared memory.
///
/// `out[0]` becomes `in[0]`, and for each `i` from 1 to `n - 1`, `out[i]` becomes
/// `in[i] - in[i - 1]`. The subtraction wraps: 3 - 5 is 254.
///
/// Threads must hand bytes to their neighbours through shared memory. Staging all of the input
/// there counts, and so does passing only the last of each thread's bytes, if that is at least one
/// byte in 16. The byte before a block's or a warp's first may be read from `in` again.
///
/// The function runs on the host and launches the kernels that do the work. They must not touch
/// memory outside the two arrays, even to read it. CUB and Thrust are not allowed.
///
/// An answer must handle `n` up to 2^28 (268,435,456).
///
/// @param in  `n` bytes in device memory, 256-byte aligned. They must not change.
/// @param out Room for `n` bytes in device memory, 256-byte aligned, not overlapping `in`. It holds
///            garbage on entry.
/// @param n   The number of bytes. It may be 0, and need not be a multiple of anything.
void delta_bytes(const uint8_t* in, uint8_t* out, size_t n);
