// A block walks through consecutive tiles of 8 bytes a thread. Thread 0 carries each tile's last
// byte on to the next, so the halo is loaded once. The first block also takes the last few bytes.
#include "task.hpp"

constexpr int block_size = 256;
constexpr int tiles = 8;

__global__ void delta(const uint8_t* in, uint8_t* out, size_t n) {
  __shared__ uint2 tile[block_size];
  const size_t pairs = n / 8;
  const int t = threadIdx.x;
  size_t first = size_t{blockIdx.x} * tiles * block_size;
  uint32_t carry = 0;
  if (t == 0 && first > 0 && first < pairs) carry = in[8 * first - 1];
  for (int k = 0; k < tiles && first < pairs; ++k, first += block_size) {
    const bool inside = first + t < pairs;
    const uint2 v = inside ? reinterpret_cast<const uint2*>(in)[first + t] : make_uint2(0, 0);
    tile[t] = v;
    __syncthreads();
    const uint32_t before = t == 0 ? carry : tile[t - 1].y >> 24;
    if (t == 0) carry = tile[block_size - 1].y >> 24;
    const uint2 d = make_uint2(__vsub4(v.x, v.x << 8 | before), __vsub4(v.y, v.y << 8 | v.x >> 24));
    if (inside) reinterpret_cast<uint2*>(out)[first + t] = d;
    __syncthreads();
  }
  const size_t i = 8 * pairs + t;
  if (blockIdx.x == 0 && i < n) out[i] = in[i] - (i == 0 ? 0 : in[i - 1]);
}

void delta_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  if (n == 0) return;
  const size_t span = size_t{8} * tiles * block_size;
  const unsigned blocks = (n + span - 1) / span;
  delta<<<blocks, block_size>>>(in, out, n);
}
