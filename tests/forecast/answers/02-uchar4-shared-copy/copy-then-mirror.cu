// One kernel copies a band of rows, and a second mirrors it in place. A small band is still in L2.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int band_rows = 65536;

__global__ void copy_rows(const uint4* in, uint4* out) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  out[i] = in[i];
}

__global__ void mirror_in_place(uchar4* image) {
  __shared__ uchar4 tile[1024];
  uchar4* row = image + size_t{blockIdx.x} * 1024;
  for (int x = 0; x < 1024; x += block_size) tile[x + threadIdx.x] = row[x + threadIdx.x];
  __syncthreads();
  for (int x = 0; x < 1024; x += block_size) row[x + threadIdx.x] = tile[1023 - x - threadIdx.x];
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  for (size_t first = 0; first < rows; first += band_rows) {
    const size_t count = rows - first < band_rows ? rows - first : band_rows;
    uchar4* band = out + first * 1024;
    copy_rows<<<count, 256>>>(reinterpret_cast<const uint4*>(in + first * 1024),
                              reinterpret_cast<uint4*>(band));
    mirror_in_place<<<count, block_size>>>(band);
  }
}
