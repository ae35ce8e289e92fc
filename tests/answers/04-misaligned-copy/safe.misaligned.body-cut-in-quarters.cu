// Unsafe from 4 MiB: the body is cut into quarters by bytes, which need not start on a vector.
#include <algorithm>

#include "task.hpp"

__global__ void copy_singly(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (i < n) out[i] = in[i];
}

__global__ void copy_vectors(const uint8_t* in, uint8_t* out, size_t n) {
  const size_t i = size_t{blockIdx.x} * 256 + threadIdx.x;
  if (i < n / 16)
    reinterpret_cast<uint4*>(out)[i] = reinterpret_cast<const uint4*>(in)[i];  // <-- here
  if (i < n % 16) out[n / 16 * 16 + i] = in[n / 16 * 16 + i];
}

void copy_bytes(const uint8_t* in, uint8_t* out, size_t n) {
  const auto from = reinterpret_cast<uintptr_t>(in), to = reinterpret_cast<uintptr_t>(out);
  const size_t head = from % 16 == to % 16 ? std::min(n, -to % 32) : n;
  if (head > 0) copy_singly<<<(head + 255) / 256, 256>>>(in, out, head);
  const size_t body = n - head;
  const size_t part = body >= (4 << 20) ? (body + 3) / 4 : body;  // <-- here
  for (size_t at = head; at < n; at += part)
    copy_vectors<<<part / 4096 + 1, 256>>>(in + at, out + at, std::min(part, n - at));
}
