// Small kernels that each bring out one speed of a GPU, for the forecast.
#include <cstdint>

#include "probe_sums.hpp"

using std::uint32_t;
using warplab::ProbeSums;

__device__ uint32_t thread_number() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

extern "C" __global__ void nothing() {}

// Shuffles runs of 2^run_bits cells among 2^bits, or with run_bits = bits leaves all in order.
__device__ uint32_t shuffled(uint32_t cell, int bits, int run_bits) {
  const uint32_t mask = (1U << (bits - run_bits)) - 1;
  uint32_t run = (cell >> run_bits) * 0x9e3779b1U & mask;
  run = (run ^ run >> (bits - run_bits + 1) / 2) * 0x85ebca6bU & mask;
  return run << run_bits | (cell & ((1U << run_bits) - 1));
}

// A cell for each thread. Either array may be null. A few warps note how long their load took.
extern "C" __global__ void stream(const uint4* in, uint4* out, int bits, int read_run_bits,
                                  int write_run_bits, ProbeSums* sums) {
  const uint32_t cell = thread_number();
  const uint32_t from = shuffled(cell, bits, read_run_bits);
  uint4 value{cell, from, ~cell, ~from};
  const uint32_t start = clock();
  if (in != nullptr) value = in[from];
  // The clock is read only once the value has come.
  if ((value.x ^ value.y ^ value.z ^ value.w) == 0x2545f491) sums->sink = 1;
  const unsigned long long cycles = static_cast<uint32_t>(clock()) - start;
  if (out != nullptr) out[shuffled(cell, bits, write_run_bits)] = value;
  if (cell % (32 * 1021) != 0) return;
  atomicAdd(&sums->count, 1);
  atomicAdd(&sums->cycles, cycles);
  atomicAdd(&sums->squares, cycles * cycles);
}

// One load for each thread cannot keep the fastest memories busy.
extern "C" __global__ void read_four(const uint4* __restrict__ in, ProbeSums* sums) {
  uint32_t all = 0;
  for (int at = 0; at < 4; ++at) {
    const uint4 value = in[(blockIdx.x * 4 + at) * blockDim.x + threadIdx.x];
    all ^= value.x ^ value.y ^ value.z ^ value.w;
  }
  if (all == 0x2545f491) sums->sink = 1;
}

// Blocks that stay to the end drift apart, and then no longer write side by side.
extern "C" __global__ void stride_through(const uint4* in, uint4* out, uint32_t cells) {
#pragma unroll 1
  for (uint32_t cell = thread_number(); cell < cells; cell += gridDim.x * blockDim.x)
    out[cell] = in[cell];
}

// A copy that leaves half of one in every `period` sectors as it was.
extern "C" __global__ void leave_gaps(const uint4* in, uint4* out, uint32_t period) {
  const uint32_t cell = thread_number();
  const uint4 value = in[cell];
  if (cell % (2 * period) != 0) out[cell] = value;
}

// One thread of each block takes steps that each wait for the one before. The words are all zero.
template <typename Step>
__device__ void chase(uint32_t* words, uint32_t lines, int steps, ProbeSums* sums, Step step) {
  uint32_t offset = 0;
  const long long start = clock64();
#pragma unroll 4
  for (int at = 0; at < steps; ++at)
    offset = step(words + (blockIdx.x * steps + at) * 37 % lines * 32 + offset);
  atomicAdd(&sums->cycles, clock64() - start + offset);
  atomicAdd(&sums->count, steps);
}

extern "C" __global__ void chase_loads(uint32_t* words, uint32_t lines, int steps,
                                       ProbeSums* sums) {
  chase(words, lines, steps, sums, [](uint32_t* word) { return __ldcg(word); });
}

extern "C" __global__ void chase_atomics(uint32_t* words, uint32_t lines, int steps,
                                         ProbeSums* sums) {
  chase(words, lines, steps, sums, [](uint32_t* word) { return atomicAdd(word, 0); });
}

extern "C" __global__ void chase_fences(uint32_t* words, uint32_t lines, int steps,
                                        ProbeSums* sums) {
  chase(words, lines, steps, sums, [](uint32_t* word) {
    *word = 0;
    __threadfence();
    return 0;
  });
}

// Each lane takes a word, `stride` words after its neighbour's, of an array that fits in L2.
extern "C" __global__ void ask_l2(uint32_t* words, uint32_t mask, uint32_t stride, int steps,
                                  int stores) {
  uint32_t any = 0;
#pragma unroll 8
  for (int at = 0; at < steps; ++at) {
    uint32_t* const word = words + ((thread_number() + at * 0x9e3779b1U * 32) * stride & mask);
    if (stores != 0) {
      *word = 0;
    } else {
      any |= __ldcg(word);
    }
  }
  if (any != 0) *words = 0;
}

extern "C" __global__ void add_to_one_word(uint32_t* word, int steps) {
  for (int at = 0; at < steps; ++at) atomicAdd(word, threadIdx.x);
}

template <typename Real>
__device__ void multiply(Real factor, int steps, ProbeSums* sums) {
  Real values[warplab::probe_chains];
  for (int chain = 0; chain < warplab::probe_chains; ++chain) values[chain] = threadIdx.x + chain;
#pragma unroll 16
  for (int at = 0; at < steps; ++at) {
    for (Real& value : values) value = value * factor + factor;
  }
  Real sum = 0;
  for (const Real value : values) sum += value;
  if (sum < 0) sums->sink = 1;
}

extern "C" __global__ void multiply_floats(float factor, int steps, ProbeSums* sums) {
  multiply(factor, steps, sums);
}

extern "C" __global__ void multiply_doubles(double factor, int steps, ProbeSums* sums) {
  multiply(factor, steps, sums);
}
