// Treats a row as 4,096 bytes, with a lane for each channel. It may store whole pixels.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int store_pixels = 0;

__global__ void mirror_bytes(const uint8_t* in, uint8_t* out) {
  __shared__ uchar4 pixels[1024];
  uint8_t* bytes = reinterpret_cast<uint8_t*>(pixels);
  const size_t start = size_t{blockIdx.x} * 4096;
  for (int k = 0; k < 4096 / block_size; ++k) {
    const int b = k * block_size + threadIdx.x;
    bytes[(1023 - b / 4) * 4 + b % 4] = in[start + b];
  }
  __syncthreads();
  if (store_pixels) {
    uchar4* row = reinterpret_cast<uchar4*>(out + start);
    for (int x = threadIdx.x; x < 1024; x += block_size) row[x] = pixels[x];
  } else {
    for (int b = threadIdx.x; b < 4096; b += block_size) out[start + b] = bytes[b];
  }
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows == 0) return;
  mirror_bytes<<<rows, block_size>>>(reinterpret_cast<const uint8_t*>(in),
                                     reinterpret_cast<uint8_t*>(out));
}
