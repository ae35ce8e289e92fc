#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

/// Applies a seven-point stencil to field 4 of a 3D grid and stores the result in field 5.
///
/// `fields` is six arrays of `nx * ny * nz` floats, numbered 0 to 5, one after another. In each, x
/// varies fastest: cell (i, j, k) is element `i + nx * (j + ny * k)`.
///
/// A cell is *interior* if `5 <= i < nx - 5`, `5 <= j < ny - 5` and `5 <= k < nz - 5`. For each
/// interior cell, with `p` its value in field 4 and `s` the sum of its six neighbours there (one
/// step either way along each axis), field 5 gets
///
///     aa * p * (p - 1) * (2 * p - 1) - kappa * (s - 6 * p)
///
/// Nothing else may change, field 5's border included. Any order of summing is accepted, with or
/// without fused multiply-add. CUB and Thrust are forbidden.
///
/// An answer must handle `nx * ny * nz` up to 70 million, with up to 4,096 cells a side.
///
/// @param fields Device pointer, 256-byte aligned. Each later field starts where the one before
///               ends, so it may be aligned to no more than 4 bytes.
/// @param nx     Cells along x. It may be odd, or over 1,024.
/// @param ny     Cells along y.
/// @param nz     Cells along z. Any of the three may be 0; with 10 or fewer, no cell is interior.
/// @param aa     The weight of the cell's own term.
/// @param kappa  The weight of the neighbours' term.
void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa);
