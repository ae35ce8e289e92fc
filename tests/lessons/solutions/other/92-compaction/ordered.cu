// One warp walks the input, so the kept elements stay in order. The dropped ones fill the free
// rest of `out`, from its end.

#include "task.hpp"

constexpr unsigned warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

__global__ void partition(const int32_t* in, int32_t* out, uint32_t* count, size_t n) {
  const unsigned lane = threadIdx.x;
  const unsigned lower_lanes = (1u << lane) - 1;
  uint32_t kept = 0;
  for (size_t first = 0; first < n; first += warp_size) {
    const size_t i = first + lane;
    const int32_t value = i < n ? in[i] : 0;
    const unsigned keepers = __ballot_sync(all_lanes, value > 0);
    const size_t kept_before = kept + __popc(keepers & lower_lanes);
    const size_t dropped_before = i - kept_before;
    if (i < n) out[value > 0 ? kept_before : n - 1 - dropped_before] = value;
    kept += __popc(keepers);
  }
  if (lane == 0) *count = kept;
}

void compact(const int32_t* in, int32_t* out, uint32_t* count, size_t n) {
  partition<<<1, warp_size>>>(in, out, count, n);
}
