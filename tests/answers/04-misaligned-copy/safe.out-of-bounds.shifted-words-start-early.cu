// Unsafe from 2 MiB with unequal offsets: the first aligned word can start before the input does.
#include <algorithm>

#include "task.hpp"

__global__ void copy_singly(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void copy_vectors(const uint4* in, uint4* out, size_t vectors) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (i < vectors) out[i] = in[i];
}

__global__ void copy_shifted(const uint8_t* in, uint32_t* out, size_t words) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  const unsigned skew = reinterpret_cast<uintptr_t>(in) % 4;
  const uint32_t* aligned = reinterpret_cast<const uint32_t*>(in - skew);
  if (i < words) out[i] = __funnelshift_r(aligned[i], aligned[i + 1], 8 * skew);  // <-- here
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const auto from = reinterpret_cast<uintptr_t>(in), to = reinterpret_cast<uintptr_t>(out);
  const size_t head = std::min(n, -to % 32);
  size_t body = 0;
  if (from % 16 == to % 16) {
    body = (n - head) / 16 * 16;
    copy_vectors<<<body / 4096 + 1, 256>>>((const uint4*)(in + head), (uint4*)(out + head),
                                           body / 16);
  } else if (n >= (2 << 20)) {
    body = (n - head - 4) / 4 * 4;  // A word is held back, so the last load ends inside the input.
    copy_shifted<<<body / 1024 + 1, 256>>>(in + head, (uint32_t*)(out + head), body / 4);
  }
  const size_t done = head + body;
  copy_singly<<<1, 256>>>(in, out, head);
  copy_singly<<<(n - done) / 256 + 1, 256>>>(in + done, out + done, n - done);
}
