// The kernels that prepare and check memory around a timing. All but the last two run as
// grid-stride loops.
#include "clock_watch.hpp"
#include "comparison.hpp"

using std::uint64_t;
using std::uint8_t;

__device__ uint64_t first_index() {
  return uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ uint64_t grid_threads() {
  return uint64_t{gridDim.x} * blockDim.x;
}

// How many 8-byte words go at once: none if the address is misaligned. The rest go by the byte.
__device__ uint64_t whole_words(uint64_t address, uint64_t n) {
  return address % 8 == 0 ? n / 8 : 0;
}

__device__ uint64_t word(const uint8_t* bytes, uint64_t i) {
  return reinterpret_cast<const uint64_t*>(bytes)[i];
}

__device__ bool is_garbage(const uint8_t* byte, uint64_t seed) {
  return *byte == warplab::garbage_byte(seed, reinterpret_cast<uint64_t>(byte));
}

extern "C" __global__ void poison(uint8_t* bytes, uint64_t n, uint64_t seed) {
  const uint64_t address = reinterpret_cast<uint64_t>(bytes);
  const uint64_t words = whole_words(address, n);
  for (uint64_t i = first_index(); i < words; i += grid_threads()) {
    reinterpret_cast<uint64_t*>(bytes)[i] = warplab::noise(seed, address / 8 + i);
  }
  for (uint64_t i = 8 * words + first_index(); i < n; i += grid_threads()) {
    bytes[i] = warplab::garbage_byte(seed, address + i);
  }
}

// Fills the cache with clean lines. Writing would leave dirty ones for the timed kernel to evict.
extern "C" __global__ void cool_cache(const uint4* zeros, uint64_t n, unsigned* sink) {
  unsigned any = 0;
  for (uint64_t i = first_index(); i < n; i += grid_threads()) {
    const uint4 value = zeros[i];
    any |= value.x | value.y | value.z | value.w;
  }
  if (any != 0) *sink = any;
}

extern "C" __global__ void find_changed(const uint8_t* bytes, uint64_t n, uint64_t seed,
                                        unsigned* wrong) {
  const uint64_t address = reinterpret_cast<uint64_t>(bytes);
  const uint64_t words = whole_words(address, n);
  for (uint64_t i = first_index(); i < words; i += grid_threads()) {
    if (word(bytes, i) != warplab::noise(seed, address / 8 + i)) *wrong = 1;
  }
  for (uint64_t i = 8 * words + first_index(); i < n; i += grid_threads()) {
    if (!is_garbage(bytes + i, seed)) *wrong = 1;
  }
}

extern "C" __global__ void find_different(const uint8_t* actual, const uint8_t* expected,
                                          uint64_t n, unsigned* wrong) {
  const uint64_t words =
      whole_words(reinterpret_cast<uint64_t>(actual) | reinterpret_cast<uint64_t>(expected), n);
  for (uint64_t i = first_index(); i < words; i += grid_threads()) {
    if (word(actual, i) != word(expected, i)) *wrong = 1;
  }
  for (uint64_t i = 8 * words + first_index(); i < n; i += grid_threads()) {
    if (actual[i] != expected[i]) *wrong = 1;
  }
}

extern "C" __global__ void find_wrong(const warplab::Comparison* comparison, uint64_t n,
                                      unsigned* wrong) {
  for (uint64_t i = first_index(); i < n; i += grid_threads()) {
    if (!comparison->holds(comparison->index_of(i), i)) *wrong = 1;
  }
}

extern "C" __global__ void add_hashes(const uint8_t* elements, const warplab::Layout* layout,
                                      uint64_t n, unsigned long long* sum) {
  uint64_t own = 0;
  for (uint64_t i = first_index(); i < n; i += grid_threads()) {
    own += warplab::hash_of(elements + i * layout->bytes, *layout);
  }
  if (own != 0) atomicAdd(sum, own);
}

constexpr int most_readings = 1 << 18;  // In case the clock stands still.

__device__ std::int64_t nanoseconds() {
  std::int64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

extern "C" __global__ void linger(std::int64_t duration) {
  const std::int64_t start = nanoseconds();
  for (int reading = 0; reading < most_readings && nanoseconds() - start < duration;) ++reading;
}

// A thread of each block watches the clock, and the others keep their places on the GPU meanwhile.
// The last block, which gets its place last, goes on from where it stopped in the launch before.
extern "C" __global__ void find_pauses(warplab::ClockWatch* kept) {
  using warplab::ClockWatch;
  if (threadIdx.x == 0) {
    const bool is_last = blockIdx.x == gridDim.x - 1;
    ClockWatch watch = is_last ? *kept : ClockWatch{};
    if (watch.last == 0) watch.last = nanoseconds();
    const std::int64_t until = watch.watched + ClockWatch::stretch;
    for (int reading = 0; reading < most_readings && watch.watched < until; ++reading) {
      const std::int64_t step = nanoseconds() - watch.last;
      watch.last += step;
      if (step >= ClockWatch::least_pause) {
        ++watch.pauses;
        watch.lost += step;
      } else if (step > 0) {
        watch.watched += step;
      }
    }
    if (is_last) *kept = watch;
  }
  __syncthreads();
}
