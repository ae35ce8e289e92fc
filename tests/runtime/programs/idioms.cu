// Safe mixes of plain accesses and atomics, each beside a mistake that looks much like it,
// and a race that is easy to forget.
#include "expect.cuh"

constexpr int blocks = 4;
constexpr int threads = 64;

__global__ void maximum_by_swap(float* best) {
  int* word = reinterpret_cast<int*>(best);
  const float value = blockIdx.x * threads + threadIdx.x;
  int seen = *word;
  for (int guess = ~seen; guess != seen;) {
    guess = seen;
    seen = atomicCAS(word, guess, __float_as_int(fmaxf(value, __int_as_float(guess))));
  }
}

__global__ void guess_beside_a_plain_store(int* word) {
  if (threadIdx.x == 0) atomicCAS(word + 1, *word, 7);  // <-- race
  if (threadIdx.x == 32) *word = 3;                     // <-- race
}

__global__ void read_while_others_add(int* values) {
  values[1 + threadIdx.x] = *values;  // <-- race
  atomicAdd(values, 1);               // <-- race
}

/// The warp that draws the last ticket adds up the blocks' results, and resets the counter.
__global__ void last_warp_sums(int* counter, int* parts) {
  int ticket = 0;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = 10;
    __threadfence();
    ticket = atomicAdd(counter, 1);
  }
  if (__shfl_sync(~0U, ticket, 0) != blocks - 1) return;
  __threadfence();
  if (threadIdx.x < blocks) atomicAdd(&parts[blocks], parts[threadIdx.x]);
  if (threadIdx.x == 0) *counter = 0;
}

__global__ void last_warp_sums_without_fence(int* counter, int* parts) {
  int ticket = 0;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = 10;  // <-- race
    ticket = atomicAdd(counter, 1);
  }
  if (__shfl_sync(~0U, ticket, 0) != blocks - 1) return;
  if (threadIdx.x < blocks) atomicAdd(&parts[blocks], parts[threadIdx.x]);  // <-- race
}

__global__ void reset_without_a_ticket(int* counter) {
  atomicAdd(counter, 1);                       // <-- race
  if (blockIdx.x == blocks - 1) *counter = 0;  // <-- race
}

/// So many requests lie between each pair of accesses that the check must tidy its records.
__global__ void far_apart(int* values, volatile int* scratch) {
  if (blockIdx.x == 0) values[threadIdx.x] = 1;  // <-- race
  values[2 * threads + blockIdx.x * threads + threadIdx.x] = 1;
  for (int round = 0; round < 300'000; ++round) {
    scratch[blockIdx.x * threads + threadIdx.x] = round;
    __syncthreads();
  }
  values[2 * threads + blockIdx.x * threads + (threadIdx.x ^ 32)] += 1;
  if (blockIdx.x == 1) values[threads + threadIdx.x] = values[threadIdx.x];  // <-- race
}

int main() {
  float* best = counting<float>(1);
  maximum_by_swap<<<blocks, threads>>>(best);
  EXPECT(holds(best, 1, [](int) { return blocks * threads - 1; }));

  int* counter = counting<int>(1);
  int* parts = counting<int>(blocks + 1);
  last_warp_sums<<<blocks, 32>>>(counter, parts);
  EXPECT(holds(parts + blocks, 1, [](int) { return 11 * blocks; }));
  EXPECT(*counter == 0);

  last_warp_sums_without_fence<<<blocks, 32>>>(counter, parts);
  guess_beside_a_plain_store<<<1, threads>>>(parts);
  read_while_others_add<<<1, threads>>>(counting<int>(1 + threads));
  reset_without_a_ticket<<<blocks, 1>>>(counter);
  far_apart<<<2, threads>>>(counting<int>(4 * threads), counting<int>(2 * threads));
  puts("done");
}
