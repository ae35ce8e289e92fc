#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Mirrors an image from left to right, passing its pixels through shared memory.
///
/// The image is stored row after row, and every row has 1,024 pixels. For each row `r` and each
/// `x` from 0 to 1,023, `out[r * 1024 + x]` becomes `in[r * 1024 + 1023 - x]`. The four channels
/// of a pixel keep their order.
///
/// The function runs on the host and launches the kernels that do the work. They must not touch
/// memory outside the two arrays, even to read it. CUB and Thrust are not allowed.
///
/// An answer must handle `rows` up to 65,536.
///
/// @param in   `rows * 1024` pixels in device memory, 256-byte aligned. They must not change.
/// @param out  Room for as many in device memory, 256-byte aligned, not overlapping `in`. It holds
///             garbage on entry.
/// @param rows The number of rows, which may be 0.
void mirror_rows(const uchar4* in, uchar4* out, size_t rows);
