#include "scenario.cuh"

// Values that nothing gave.

SCENARIO(unused_corner_of_a_tile) {
  int *in = input(40), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64], doubled[64];
    if (t < 40) tile[t] = in[t];
    __syncthreads();
    doubled[t] = 2 * tile[63 - t];
    __syncthreads();
    if (t < 40) out[t] = doubled[63 - t];
  });
  expect(out + 39, 80);
}

SCENARIO(reduction_over_an_unfilled_tail) {
  int *in = input(100), *out = output(2);
  kernel<<<2, 64>>>(THREAD {
    __shared__ int sums[64];
    if (i < 100) sums[t] = in[i];
    for (int half = 32; half > 0; half /= 2) {
      __syncthreads();
      if (t < half) sums[t] += sums[t + half];  // <-- uninitialized
    }
    if (t == 0) out[blockIdx.x] = sums[0];
  });
}

SCENARIO(garbage_times_zero_may_be_nan) {
  int *in = input(64), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ float tile[64];
    if (t < 40) tile[t] = in[t];
    __syncthreads();
    out[t] = tile[t] * (t < 40 ? in[t] : in[0] - 1);  // <-- uninitialized
  });
}

SCENARIO(unwritten_bytes_are_masked_off) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int words[32];
    reinterpret_cast<char*>(words)[4 * t + 1] = t;
    __syncthreads();
    out[t] = words[31 - t] >> 8 & 0xff;
  });
  expect(out, 31);
}

SCENARIO(one_unwritten_bit_gets_through) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int words[32];
    reinterpret_cast<char*>(words)[4 * t + 1] = t;
    __syncthreads();
    out[t] = words[31 - t] >> 8 & 0x1ff;  // <-- uninitialized
  });
}

SCENARIO(garbage_decides_a_branch) {
  int *in = garbage(32), *out = output(1);
  kernel<<<1, 32>>>(THREAD {
    const int value = in[t];  // <-- uninitialized
    if (value == 12345) atomicAdd(out, 1);
  });
}

SCENARIO(garbage_decides_an_address) {
  int *places = garbage(32), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    const int place = places[t];  // <-- uninitialized
    out[place] = t;
  });
}

SCENARIO(shared_counter_never_cleared) {
  int* out = output(256);
  kernel<<<4, 64>>>(THREAD {
    __shared__ int count, queue[64];
    queue[atomicAdd(&count, 1)] = i;  // <-- uninitialized
    __syncthreads();
    out[i] = queue[t];
  });
}

SCENARIO(shared_bins_partly_cleared) {
  int *in = input(64), *out = output(128);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int bins[128];
    bins[t] = 0;
    __syncthreads();
    atomicAdd(&bins[2 * in[t] - 1], 1);  // <-- uninitialized
    __syncthreads();
    out[t] = bins[2 * t + 1];
  });
}

SCENARIO(shared_memory_does_not_outlive_its_block) {
  int* out = output(2);
  kernel<<<2, 32>>>(THREAD {
    __shared__ int values[32];
    if (blockIdx.x == 0) values[t] = t;
    __syncthreads();
    if (t == 0) out[blockIdx.x] = values[5];  // <-- uninitialized
  });
}

SCENARIO(atomic_sum_never_cleared) {
  int* total = garbage(1);
  kernel<<<2, 32>>>(THREAD {
    atomicAdd(total, i);  // <-- uninitialized
  });
  fetch(total, 1);
}

SCENARIO(exchange_needs_no_old_value) {
  int* last = garbage(1);
  kernel<<<2, 32>>>(THREAD { atomicExch(last, i); });
  fetch(last, 1);
}

SCENARIO(input_copied_in_elements_not_bytes) {
  int *in = garbage(64), *middle = garbage(64), *out = output(64);
  cudaMemcpy(in, std::vector<int>(64).data(), 64, cudaMemcpyHostToDevice);
  kernel<<<1, 64>>>(THREAD {
    middle[t] = in[t] + 1;  // <-- uninitialized
  });
  kernel<<<1, 64>>>(THREAD { out[t] = 2 * middle[t]; });
}

SCENARIO(garbage_follows_a_copy_on_the_device) {
  int *in = garbage(32), *middle = garbage(32), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    middle[t] = in[t];  // <-- uninitialized
  });
  cudaMemcpy(out, middle, 32 * sizeof(int), cudaMemcpyDeviceToDevice);
}

SCENARIO(garbage_in_padding_is_never_copied_back) {
  int *in = garbage(64), *out = garbage(64);
  cudaMemset(in, 0, 40 * sizeof(int));
  kernel<<<1, 64>>>(THREAD { out[t] = in[t] + 1; });
  fetch(out, 40);
}

SCENARIO(sums_on_garbage_stay_on_the_device) {
  auto* sums = reinterpret_cast<float*>(garbage(32));
  int* in = input(32);
  for (int round = 0; round < 2; ++round) {
    kernel<<<1, 32>>>(THREAD {
      sums[t] += in[t];  // <-- uninitialized
    });
  }
  cudaFree(sums);
}

SCENARIO(doubled_garbage_stays_on_the_device) {
  int* data = garbage(32);
  kernel<<<1, 32>>>(THREAD {
    data[t] *= 2;  // <-- uninitialized
  });
}

SCENARIO(bins_on_garbage_stay_on_the_device) {
  int *bins = garbage(8), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    atomicAdd(&bins[t % 8], 1);  // <-- uninitialized
    out[t] = t;
  });
}

SCENARIO(garbage_is_swapped_and_has_bits_set) {
  int *data = garbage(64), *bits = garbage(32);
  kernel<<<1, 32>>>(THREAD {
    const int first = data[t];
    data[t] = data[t + 32];
    data[t + 32] = first;
    bits[t] = (bits[t] & ~0xff) | (t + 1);
  });
}

SCENARIO(padding_is_changed_in_place_and_then_left_out) {
  int *padded = garbage(64), *out = output(40);
  cudaMemset(padded, 0, 40 * sizeof(int));
  kernel<<<1, 64>>>(THREAD { padded[t] += 1; });
  kernel<<<1, 40>>>(THREAD { out[t] = padded[t]; });
}

SCENARIO(garbage_reaches_managed_memory) {
  int *in = garbage(1), *out = nullptr;
  cudaMallocManaged(&out, sizeof(int));
  kernel<<<1, 1>>>(THREAD {
    *out = *in + 1;  // <-- uninitialized
  });
}

SCENARIO(result_with_an_unwritten_border) {
  int* out = garbage(64);
  kernel<<<1, 62>>>(THREAD { out[t + 1] = t; });
  fetch(out, 64);
}

SCENARIO(result_that_nothing_wrote) {
  int values[8];
  cudaMemcpy(values, garbage(8), sizeof values, cudaMemcpyDeviceToHost);  // <-- uninitialized
}

SCENARIO(local_bins_never_cleared) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    int bins[16];
    for (int at = 0; at < 64; ++at) ++bins[in[at] % 16];  // <-- uninitialized
    out[t] = bins[t % 16];
  });
}

SCENARIO(local_array_used_as_far_as_it_is_filled) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    int stack[16];
    for (int at = 0; at <= t % 16; ++at) stack[at] = in[at];
    out[t] = stack[t % 16 / 2];
  });
}

SCENARIO(sum_in_a_register_never_cleared) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    float sum;
    for (int at = 0; at < in[40]; ++at) sum += in[at];  // <-- uninitialized
    out[t] = sum;
  });
}

SCENARIO(maximum_in_a_register_never_set) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    float most;
    for (int at = 0; at < in[40]; ++at) most = in[at] > most ? in[at] : most;  // <-- uninitialized
    out[t] = most;
  });
}

SCENARIO(register_set_only_under_a_guard) {
  int *in = input(20), *out = output(1);
  kernel<<<1, 32>>>(THREAD {
    int value;
    if (t < 20) value = in[t];
    for (int gap = 16; gap > 0; gap /= 2) {
      value += __shfl_down_sync(whole_warp, value, gap);  // <-- uninitialized
    }
    if (t == 0) *out = value;
  });
}

SCENARIO(registers_staged_under_one_guard) {
  int *in = input(100), *out = output(100);
  kernel<<<1, 32>>>(THREAD {
    int staged[4];
    for (int at = 0; at < 4; ++at) {
      if (32 * at + t < 100) staged[at] = in[32 * at + t];
    }
    __syncthreads();
    for (int& value : staged) value = value > 50 ? 2 * value : value;
    for (int at = 0; at < 4; ++at) {
      if (32 * at + t < 100) out[32 * at + t] = staged[at];
    }
  });
  expect(out + 99, 200);
}

SCENARIO(register_set_only_where_it_is_used) {
  int* data = input(64);
  kernel<<<1, 64>>>(THREAD {
    int left;
    if (t > 0) left = data[t - 1];
    __syncthreads();
    if (t > 0) data[t] += left;
  });
  expect(data + 1, 3);
}

struct alignas(8) Padded {
  char tag;
  int value;
};

SCENARIO(padding_of_a_struct) {
  auto* out = reinterpret_cast<Padded*>(output(64));
  kernel<<<1, 32>>>(THREAD {
    Padded item;
    item.tag = t;
    item.value = i;
    out[t] = item;
  });
}

// Bounds.

SCENARIO(index_before_the_start) {
  int *in = input(64), *out = output(64);
  kernel<<<2, 32>>>(THREAD {
    out[i] = in[i] - in[i - 1];  // <-- out-of-bounds
  });
}

SCENARIO(negative_index_in_an_unsigned_type) {
  int *in = input(64), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    out[t] = in[threadIdx.x - 1];  // <-- out-of-bounds
  });
}

SCENARIO(pointer_past_the_end_is_never_followed) {
  int *end = input(32) + 32, *out = output(32);
  kernel<<<1, 32>>>(THREAD { out[t] = end[-1 - t]; });
  expect(out, 32);
}

SCENARIO(vector_hangs_over_the_end) {
  int *in = input(30), *out = output(8);
  kernel<<<1, 8>>>(THREAD {
    const int4 four = reinterpret_cast<int4*>(in)[t];  // <-- out-of-bounds
    out[t] = four.x + four.y + four.z + four.w;
  });
}

SCENARIO(rows_without_a_guard_run_into_each_other) {
  int* out = output(4 * 30);
  kernel<<<4, 32>>>(THREAD {
    out[blockIdx.x * 30 + t] = i;  // <-- out-of-bounds
  });
}

SCENARIO(use_after_free) {
  int *in = input(32), *out = output(32);
  cudaFree(in);
  input(32);
  kernel<<<1, 32>>>(THREAD {
    out[t] = in[t];  // <-- out-of-bounds
  });
}

SCENARIO(null_pointer) {
  int* out = nullptr;
  kernel<<<1, 32>>>(THREAD {
    atomicAdd(out + t, 1);  // <-- out-of-bounds
  });
}

SCENARIO(shared_overrun_into_the_next_array) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int first[32], second[32];
    second[t] = t;
    first[t + 1] = t;  // <-- out-of-bounds
    __syncthreads();
    out[t] = first[t] + second[31 - t];
  });
}

SCENARIO(shared_index_before_the_start) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int tile[32];
    tile[t] = t;
    __syncthreads();
    out[t] = tile[t - 1];  // <-- out-of-bounds
  });
}

SCENARIO(dynamic_shared_without_a_size) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    extern __shared__ int stage[];
    stage[t] = t;  // <-- out-of-bounds
    __syncthreads();
    out[t] = stage[31 - t];  // <-- out-of-bounds
  });
}

SCENARIO(local_overrun_by_one) {
  int *in = input(8), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    int window[5];
    for (int at = 0; at <= in[4]; ++at) window[at] = in[at];  // <-- out-of-bounds
    out[t] = window[t % 5];
  });
}

__constant__ int weights[5] = {1, 2, 3, 2, 1};

SCENARIO(constant_overrun) {
  int* out = output(32);
  kernel<<<1, 6>>>(THREAD {
    out[t] = weights[t];  // <-- out-of-bounds
  });
}

SCENARIO(copy_overruns_the_device_array) {
  int *in = garbage(16), *out = output(16), values[17] = {};
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);  // <-- out-of-bounds
  kernel<<<1, 16>>>(THREAD { out[t] = in[t]; });
}

SCENARIO(memset_overrun) {
  cudaMemset(garbage(16) + 1, 0, 16 * sizeof(int));  // <-- out-of-bounds
}

SCENARIO(allocation_past_the_limit) {
  int* out = nullptr;
  cudaMalloc(&out, std::size_t{1} << 40);  // <-- limit
  kernel<<<1, 32>>>(THREAD { out[t] = t; });
}

// Alignment.

SCENARIO(word_at_an_odd_byte) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    out[t] = *reinterpret_cast<int*>(reinterpret_cast<char*>(in) + 3 * t);  // <-- misaligned
  });
}

SCENARIO(doubles_after_an_odd_number_of_ints) {
  int* out = output(32);
  kernel<<<1, 32, 33 * 4 + 32 * 8>>>(THREAD {
    extern __shared__ int stage[];
    auto* doubles = reinterpret_cast<double*>(stage + blockDim.x + 1);
    doubles[t] = t;  // <-- misaligned
    __syncthreads();
    out[t] = doubles[31 - t];  // <-- misaligned
  });
}

SCENARIO(vectors_in_padded_rows) {
  int *in = input(128), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ alignas(16) int tile[4][33];
    reinterpret_cast<int4*>(tile[t / 8])[t % 8] = reinterpret_cast<int4*>(in)[t];  // <-- misaligned
    __syncthreads();
    out[t] = tile[t % 4][t];
  });
}

SCENARIO(memcpy_takes_any_address) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD { memcpy(out + t, reinterpret_cast<char*>(in) + 3 * t, 4); });
}

// Advice on costs.

SCENARIO(array_with_a_computed_index) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    int counts[64] = {};
    for (int at = 0; at < in[9]; ++at) ++counts[(in[at] * t) % 64];  // <-- local-memory
    out[t] = counts[t];                                              // <-- local-memory
  });
}

SCENARIO(twice_the_sectors_gets_advice_and_a_shifted_row_does_not) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    const int shifted = in[t + 1];
    out[t] = shifted + in[2 * t];  // <-- uncoalesced
  });
}

SCENARIO(two_way_conflict_gets_advice_and_a_broadcast_does_not) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    tile[t] = t;
    __syncthreads();
    const int first = tile[0];
    out[t] = first + tile[2 * t % 64];  // <-- bank-conflict
  });
}

// Launches.

__global__ void fill(int* out) {
  if (threadIdx.x == 0 && blockIdx.x == 0) *out = 1;
}

__global__ void __launch_bounds__(64) small_blocks_only() {}

SCENARIO(refused_launch_leaves_its_output_unwritten) {
  int *middle = garbage(1), *out = output(1);
  fill<<<1, 1025>>>(middle);  // <-- launch
  kernel<<<1, 1>>>(THREAD { *out = *middle; });
}

SCENARIO(block_too_deep) {
  fill<<<1, dim3(1, 1, 65)>>>(output(1));  // <-- launch
}

SCENARIO(grid_too_tall) {
  fill<<<dim3(1, 65536), 1>>>(output(1));  // <-- launch
}

SCENARIO(empty_grid) {
  fill<<<100 / 256, 256>>>(output(1));  // <-- launch
}

SCENARIO(block_over_its_launch_bounds) {
  small_blocks_only<<<1, 128>>>();  // <-- launch
}

SCENARIO(too_much_shared_memory) {
  fill<<<1, 32, 48 * 1024 + 1>>>(output(1));  // <-- launch
}

SCENARIO(more_shared_memory_on_request) {
  int* out = output(1);
  cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 * 1024);
  fill<<<1, 1024, 64 * 1024>>>(out);
  expect(out, 1);
}
