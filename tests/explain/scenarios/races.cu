#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

#include "scenario.cuh"

// Within a block.

SCENARIO(missing_second_barrier_in_a_loop) {
  int *in = input(256), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    int sum = 0;
    for (int start = 0; start < 256; start += 64) {
      tile[t] = in[start + t];  // <-- race
      __syncthreads();
      sum += tile[63 - t];  // <-- race: __syncthreads
    }
    out[t] = sum;
  });
}

SCENARIO(two_buffers_need_one_barrier) {
  int *in = input(256), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tiles[2][64];
    int sum = 0;
    for (int step = 0; step < 4; ++step) {
      tiles[step % 2][t] = in[64 * step + t];
      __syncthreads();
      sum += tiles[step % 2][63 - t];
    }
    out[t] = sum;
  });
}

SCENARIO(scan_in_place) {
  int* data = input(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int sums[64];
    sums[t] = data[t];
    for (int gap = 1; gap < 64; gap *= 2) {
      __syncthreads();
      if (t >= gap) sums[t] += sums[t - gap];  // <-- race: __sync
    }
    data[t] = sums[t];
  });
}

SCENARIO(early_read_of_an_index) {
  int *in = input(64), *out = output(128);
  kernel<<<2, 64>>>(THREAD {
    __shared__ int order[64];
    order[t] = in[t] - 1;             // <-- race
    const int place = order[63 - t];  // <-- race
    out[i - t + place] = t;
  });
}

SCENARIO(one_word_read_early_on_three_lines) {
  int *in = input(1), *out = output(192);
  kernel<<<1, 64>>>(THREAD {
    __shared__ volatile int scale;
    if (t == 63) scale = *in;  // <-- race
    out[t] = scale;            // <-- race
    out[t + 64] = scale;       // <-- race
    out[t + 128] = scale;      // <-- race
  });
}

SCENARIO(broadcast_word_reused_too_soon) {
  int *in = input(4), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int pivot;
    for (int step = 0; step < 4; ++step) {
      if (t == 63) pivot = in[step];  // <-- race
      __syncthreads();
      out[t] += pivot;  // <-- race
    }
  });
}

SCENARIO(shared_histogram_without_atomics) {
  int *in = input(64), *out = output(8);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int bins[8];
    if (t < 8) bins[t] = 0;
    __syncthreads();
    ++bins[in[t] % 8];  // <-- race: atomicAdd
    __syncthreads();
    if (t < 8) out[t] = bins[t];
  });
}

SCENARIO(shared_histogram) {
  int *in = input(256), *out = output(8);
  kernel<<<4, 64>>>(THREAD {
    __shared__ int bins[8];
    if (t < 8) bins[t] = 0;
    __syncthreads();
    atomicAdd(&bins[in[i] % 8], 1);
    __syncthreads();
    if (t < 8) atomicAdd(&out[t], bins[t]);
  });
  expect(out, 32);
}

SCENARIO(bins_cleared_while_atomics_run) {
  int *in = input(64), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int bins[64];
    bins[t] = 0;                      // <-- race
    atomicAdd(&bins[in[t] % 64], 1);  // <-- race
    __syncthreads();
    out[t] = bins[t];
  });
}

SCENARIO(global_memory_across_a_barrier) {
  int *scratch = garbage(128), *out = output(128);
  kernel<<<2, 64>>>(THREAD {
    scratch[i] = i;
    __syncthreads();
    out[i] = scratch[i ^ 63];
  });
}

SCENARIO(a_fence_is_no_barrier) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    tile[t] = t;  // <-- race
    __threadfence_block();
    out[t] = tile[63 - t];  // <-- race
  });
}

// Stores of one value, and the bytes of one word.

SCENARIO(all_raise_one_flag) {
  int *in = input(256), *out = output(2);
  kernel<<<4, 64>>>(THREAD {
    __shared__ int found;
    found = 0;
    __syncthreads();
    if (in[i] % 3 == 0) found = out[0] = 1;
    __syncthreads();
    if (t == 0) atomicAdd(&out[1], found);
  });
  expect(out + 1, 4);
}

SCENARIO(all_store_one_value_and_read_it_back) {
  int *in = input(1), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ volatile int scale;
    scale = *in;
    out[t] = scale;
  });
}

SCENARIO(flag_read_before_all_have_raised_it) {
  int *in = input(64), *out = output(1);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int found;
    if (t == 0) found = 0;
    __syncthreads();
    if (in[t] % 3 == 0) found = 1;  // <-- race
    if (t == 0) *out = found;       // <-- race
  });
}

SCENARIO(each_thread_fills_the_whole_table) {
  int *in = input(32), *out = output(128);
  kernel<<<2, 64>>>(THREAD {
    __shared__ int4 table[8];
    for (int at = 0; at < 8; ++at) table[at] = reinterpret_cast<int4*>(in)[at];
    out[i] = reinterpret_cast<int*>(table)[t % 32];
  });
  expect(out + 127, 32);
}

SCENARIO(each_row_of_threads_fills_the_table) {
  int *in = input(16), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int table[16];
    table[t % 16] = in[t % 16];   // <-- race
    out[t] = table[15 - t % 16];  // <-- race
  });
}

SCENARIO(all_store_different_values) {
  int* out = output(1);
  kernel<<<1, 32>>>(THREAD {
    *out = t / 31;  // <-- race: different values
  });
}

SCENARIO(counter_without_atomics) {
  int* out = output(1);
  kernel<<<1, 32>>>(THREAD {
    *out += 1;  // <-- race
  });
}

SCENARIO(neighbouring_bytes_and_halves) {
  int* out = output(64);
  kernel<<<64, 1>>>(THREAD {
    reinterpret_cast<char*>(out)[i] += i;
    reinterpret_cast<short*>(out + 32)[i] += i;
  });
}

SCENARIO(word_read_while_its_bytes_are_written) {
  int* out = output(16);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int words[16];
    reinterpret_cast<char*>(words)[t] = t;      // <-- race
    if (t % 4 == 0) out[t / 4] = words[t / 4];  // <-- race
  });
}

SCENARIO(bits_of_one_byte) {
  int* out = output(2);
  kernel<<<1, 64>>>(THREAD {
    reinterpret_cast<char*>(out)[t / 8] |= 1 << t % 8;  // <-- race
  });
}

// Within a warp.

SCENARIO(lockstep_on_volatile) {
  int *in = input(64), *out = output(1);
  kernel<<<1, 64>>>(THREAD {
    __shared__ volatile int sums[64];
    sums[t] = in[t];
    __syncthreads();
    if (t >= 32) return;
    for (int gap = 32; gap > 0; gap /= 2) sums[t] = sums[t] + sums[t + gap];  // <-- race
    if (t == 0) *out = sums[0];
  });
}

SCENARIO(warp_reduction_with_syncwarp) {
  int *in = input(64), *out = output(1);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int sums[64];
    int sum = sums[t] = in[t];
    __syncthreads();
    if (t >= 32) return;
    for (int gap = 32; gap > 0; gap /= 2) {
      sum += sums[t + gap];
      __syncwarp();
      sums[t] = sum;
      __syncwarp();
    }
    if (t == 0) *out = sum;
  });
  expect(out, sum_to(64));
}

SCENARIO(syncwarp_between_warps) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    tile[t] = t;  // <-- race
    __syncwarp();
    out[t] = tile[t ^ 32];  // <-- race
  });
}

SCENARIO(each_half_syncs_itself) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int tile[32];
    tile[t] = t;
    __syncwarp(t < 16 ? 0x0000ffff : 0xffff0000);
    out[t] = tile[t ^ 15];
  });
}

SCENARIO(each_half_reads_the_other) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int tile[32];
    tile[t] = t;  // <-- race
    __syncwarp(t < 16 ? 0x0000ffff : 0xffff0000);
    out[t] = tile[t ^ 16];  // <-- race
  });
}

SCENARIO(mask_leaves_out_lanes_that_have_returned) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int tile[32];
    tile[t] = t;  // <-- race
    if (t >= 16) return;
    __syncwarp(0x0000ffff);
    out[t] = tile[t + 16];  // <-- race
  });
}

SCENARIO(a_shuffle_orders_no_memory) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int tile[32];
    tile[t] = t;  // <-- race
    const int other = __shfl_xor_sync(whole_warp, t, 1);
    out[t] = tile[other];  // <-- race
  });
}

SCENARIO(order_passes_through_a_third_lane) {
  int* out = output(1);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int value;
    if (t == 0) value = 7;
    if (t == 0 || t == 1) __syncwarp(0b011);
    if (t == 1 || t == 2) __syncwarp(0b110);
    if (t == 2) *out = value;
  });
  expect(out, 7);
}

// Between blocks.

SCENARIO(blocks_add_without_atomics) {
  int* out = output(1);
  kernel<<<4, 32>>>(THREAD {
    if (t == 0) *out += i;  // <-- race: atomicAdd
  });
}

SCENARIO(syncthreads_between_blocks) {
  int *sums = garbage(4), *out = output(1);
  kernel<<<4, 32>>>(THREAD {
    if (t == 0) sums[blockIdx.x] = i;  // <-- race
    __syncthreads();
    if (i == 0) *out = sums[0] + sums[1] + sums[2] + sums[3];  // <-- race
  });
}

SCENARIO(two_launches) {
  int *sums = garbage(4), *out = output(1);
  kernel<<<4, 1>>>(THREAD { sums[i] = i; });
  kernel<<<1, 1>>>(THREAD { *out = sums[0] + sums[1] + sums[2] + sums[3]; });
  expect(out, 6);
}

SCENARIO(total_cleared_in_the_kernel) {
  int* total = garbage(1);
  kernel<<<4, 32>>>(THREAD {
    if (i == 0) *total = 0;  // <-- race
    __syncthreads();
    atomicAdd(total, 1);  // <-- race
  });
  fetch(total, 1);
}

SCENARIO(plain_read_before_an_atomic) {
  int* most = output(1);
  kernel<<<4, 32>>>(THREAD {
    if (i > *most) atomicMax(most, i);  // <-- race
  });
}

SCENARIO(volatile_read_before_an_atomic) {
  int* most = output(1);
  kernel<<<4, 32>>>(THREAD {
    if (i > *static_cast<volatile int*>(most)) atomicMax(most, i);
  });
  expect(most, 127);
}

SCENARIO(compare_and_swap_starts_from_a_plain_read) {
  int* total = output(1);
  kernel<<<2, 32>>>(THREAD {
    int old = *total, assumed = 0;
    do {
      assumed = old;
      old = atomicCAS(total, assumed, assumed + 2);
    } while (old != assumed);
  });
  expect(total, 128);
}

SCENARIO(last_thread_reads_a_total_without_a_barrier) {
  int *total = output(1), *out = output(1);
  kernel<<<1, 64>>>(THREAD {
    atomicAdd(total, t);         // <-- race
    if (t == 63) *out = *total;  // <-- race
  });
}

SCENARIO(block_atomics_between_blocks) {
  int* out = output(1);
  kernel<<<2, 32>>>(THREAD {
    atomicAdd_block(out, 1);  // <-- race: device-wide atomic
  });
}

SCENARIO(places_handed_out_by_a_counter) {
  int *count = output(1), *out = output(128);
  kernel<<<4, 32>>>(THREAD { out[atomicAdd(count, 1)] = i; });
}

SCENARIO(last_block_sums) {
  int *sums = garbage(40), *tickets = output(1), *out = output(1);
  kernel<<<40, 64>>>(THREAD {
    __shared__ bool last;
    if (t == 0) {
      sums[blockIdx.x] = blockIdx.x + 1;
      __threadfence();
      last = atomicAdd(tickets, 1) == gridDim.x - 1;
      __threadfence();
    }
    __syncthreads();
    if (last && t < gridDim.x) atomicAdd(out, sums[t]);
    if (last && t == 0) *tickets = 0;
  });
  expect(out, sum_to(40));
}

SCENARIO(last_block_sums_what_every_thread_wrote) {
  int *parts = garbage(512), *tickets = output(1), *out = output(1);
  kernel<<<8, 64>>>(THREAD {
    parts[i] = i + 1;
    __threadfence();
    __syncthreads();
    if (!__syncthreads_or(t == 0 && atomicAdd(tickets, 1) == gridDim.x - 1)) return;
    __threadfence();
    for (int at = t; at < 512; at += 64) atomicAdd(out, parts[at]);
  });
  expect(out, sum_to(512));
}

SCENARIO(last_block_without_a_fence) {
  int *sums = garbage(8), *tickets = output(1), *out = output(1);
  kernel<<<8, 32>>>(THREAD {
    if (t == 0) sums[blockIdx.x] = i;  // <-- race
    const bool last = __syncthreads_or(t == 0 && atomicAdd(tickets, 1) == gridDim.x - 1);
    if (last && t < 8) atomicAdd(out, sums[t]);  // <-- race: The writer has no fence
  });
}

SCENARIO(last_block_with_a_block_fence) {
  int *sums = garbage(8), *tickets = output(1), *out = output(1);
  kernel<<<8, 1>>>(THREAD {
    sums[i] = i;  // <-- race
    __threadfence_block();
    if (atomicAdd(tickets, 1) == 7) *out = sums[0] + sums[6];  // <-- race: writer's fence
  });
}

SCENARIO(last_block_with_no_barrier_before_the_ticket) {
  int *parts = garbage(512), *tickets = output(1), *out = output(1);
  kernel<<<8, 64>>>(THREAD {
    parts[i] = i;  // <-- race
    __threadfence();
    const bool last = __syncthreads_or(t == 0 && atomicAdd(tickets, 1) == gridDim.x - 1);
    if (last) atomicAdd(out, parts[t]);  // <-- race: does not cover
  });
}

SCENARIO(consumer_starts_first) {
  int *data = garbage(32), *out = output(32);
  volatile int* flag = output(1);
  kernel<<<3, 32>>>(THREAD {
    if (blockIdx.x == 2) {
      data[t] = t;
      __syncthreads();
      __threadfence();
      if (t == 0) *flag = 1;
    } else if (blockIdx.x == 0) {
      while (*flag == 0) continue;
      __threadfence();
      out[t] = data[31 - t];
    }
  });
  expect(out, 31);
}

SCENARIO(volatile_flag_without_fences) {
  int *data = garbage(1), *out = output(1);
  volatile int* flag = output(1);
  kernel<<<2, 1>>>(THREAD {
    if (i == 1) {
      *data = 7;  // <-- race
      *flag = 1;
    } else {
      while (*flag == 0) continue;
      *out = *data;  // <-- race
    }
  });
}

SCENARIO(data_written_after_the_fence) {
  int *data = garbage(1), *flag = output(1), *out = output(1);
  kernel<<<2, 1>>>(THREAD {
    if (i == 0) {
      __threadfence();
      *data = 7;  // <-- race
      atomicExch(flag, 1);
    } else {
      while (atomicAdd(flag, 0) == 0) continue;
      __threadfence();
      *out = *data;  // <-- race
    }
  });
}

SCENARIO(lane_waits_for_a_later_lane) {
  int* out = output(1);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int flag, data;
    if (t == 0) flag = 0;
    __syncwarp();
    if (t == 0) {
      while (atomicAdd(&flag, 0) == 0) continue;
      __threadfence_block();
      *out = data;
    } else if (t == 31) {
      data = 7;
      __threadfence_block();
      atomicExch(&flag, 1);
    }
  });
  expect(out, 7);
}

SCENARIO(every_thread_takes_a_lock) {
  int *lock = output(1), *out = output(1);
  kernel<<<3, 64>>>(THREAD {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *out += 1;
    __threadfence();
    atomicExch(lock, 0);
  });
  expect(out, 192);
}

SCENARIO(ticket_lock) {
  int *next = output(1), *out = output(1);
  volatile int* serving = output(1);
  kernel<<<2, 64>>>(THREAD {
    const int ticket = atomicAdd(next, 1);
    while (*serving != ticket) continue;
    __threadfence();
    *out += 1;
    __threadfence();
    *serving = ticket + 1;
  });
  expect(out, 128);
}

SCENARIO(lock_without_fences) {
  int *lock = output(1), *out = output(1);
  kernel<<<4, 1>>>(THREAD {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    *out += 1;  // <-- race: The writer has no fence
    atomicExch(lock, 0);
  });
}

SCENARIO(look_back_scan) {
  int *own = garbage(50), *through = garbage(50), *out = output(50);
  volatile int* state = output(50);
  kernel<<<50, 1>>>(THREAD {
    own[i] = i + 1;
    __threadfence();
    state[i] = 1;
    int before = 0;
    for (int at = i - 1, seen = 0; at >= 0 && seen != 2; --at) {
      while ((seen = state[at]) == 0) continue;
      __threadfence();
      before += seen == 2 ? through[at] : own[at];
    }
    out[i] = through[i] = before + i + 1;
    __threadfence();
    state[i] = 2;
  });
  expect(out + 49, sum_to(50));
}

SCENARIO(barrier_across_the_grid) {
  int *data = input(256), *arrived = output(1);
  kernel<<<4, 64>>>(THREAD {
    for (int step = 1; step <= 4; ++step) {
      const int value = data[255 - i];
      for (int half = 1; half >= 0; --half) {
        __syncthreads();
        if (t == 0) {
          __threadfence();
          atomicAdd(arrived, 1);
          while (atomicAdd(arrived, 0) < 4 * (2 * step - half)) continue;
          __threadfence();
        }
        __syncthreads();
        if (half == 1) data[i] = value + 1;
      }
    }
  });
  expect(data, 5);
}

// The reader's side of a flag.

SCENARIO(last_block_reads_without_a_fence) {
  int *sums = garbage(8), *tickets = output(1), *out = output(1);
  kernel<<<8, 32>>>(THREAD {
    if (t == 0) sums[blockIdx.x] = i;  // <-- race advice
    __threadfence();
    const bool last = __syncthreads_or(t == 0 && atomicAdd(tickets, 1) == gridDim.x - 1);
    if (last && t < 8) atomicAdd(out, sums[t]);  // <-- race advice: The reader has no fence
  });
}

SCENARIO(reader_fences_only_its_block) {
  int *data = garbage(1), *out = output(1);
  volatile int* flag = output(1);
  kernel<<<2, 1>>>(THREAD {
    if (i == 1) {
      *data = 7;  // <-- race advice
      __threadfence();
      *flag = 1;
    } else {
      while (*flag == 0) continue;
      __threadfence_block();
      *out = *data;  // <-- race advice: reader's fence covers only
    }
  });
}

SCENARIO(last_block_reads_through_volatile) {
  volatile int* sums = output(8);
  int* tickets = output(1);
  kernel<<<8, 32>>>(THREAD {
    __shared__ bool last;
    if (t == 0) {
      sums[blockIdx.x] = blockIdx.x + 1;
      __threadfence();
      last = atomicAdd(tickets, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!last) return;
    const int total = __reduce_add_sync(whole_warp, t < 8 ? sums[t] : 0);
    if (t != 0) return;
    sums[0] = total;
    *tickets = 0;
  });
  expect(const_cast<int*>(sums), sum_to(8));
}

SCENARIO(reader_takes_the_flag_by_an_exchange) {
  volatile int* data = garbage(1);
  int *flag = output(1), *out = output(1);
  kernel<<<2, 1>>>(THREAD {
    if (i == 0) {
      *data = 7;
      __threadfence();
      atomicExch(flag, 1);
    } else {
      while (atomicExch(flag, 0) == 0) continue;
      *out = *data;
    }
  });
  expect(out, 7);
}

SCENARIO(one_lane_sets_the_flag_for_lanes_that_it_has_not_met) {
  int *parts = garbage(64), *tickets = output(1), *out = output(1);
  kernel<<<2, 32>>>(THREAD {
    parts[i] = i;  // <-- race
    __threadfence();
    if (t != 0 || atomicAdd(tickets, 1) == 0) return;
    __threadfence();
    *out = parts[(i + 37) % 64];  // <-- race
  });
}

SCENARIO(first_to_take_the_lock_has_no_fence) {
  int *lock = output(1), *out = output(1);
  kernel<<<2, 1>>>(THREAD {
    if (i == 0) {
      while (atomicCAS(lock, 0, 1) != 0) continue;
      *out = 1;  // <-- race advice: lock is taken
      __threadfence();
      atomicExch(lock, 0);
    } else {
      while (atomicCAS(lock, 0, 2) != 0) continue;
      __threadfence();
      *out += 2;  // <-- race advice
      __threadfence();
      atomicExch(lock, 0);
    }
  });
}

SCENARIO(flag_within_a_block_while_another_block_polls_it) {
  int *data = garbage(1), *flag = output(1), *out = output(1);
  kernel<<<2, 64>>>(THREAD {
    if (i == 32) {
      *data = 7;
      __threadfence_block();
      atomicExch(flag, 1);
    } else if (i == 64) {
      while (atomicCAS(flag, 1, 2) != 1) continue;
    } else if (i == 0) {
      while (atomicAdd(flag, 0) != 2) continue;
      __threadfence_block();
      *out = *data;
    }
  });
  expect(out, 7);
}

// Volatile flags, and volatile data.

SCENARIO(volatile_data_behind_a_flag_without_fences) {
  volatile int *data = garbage(1), *flag = output(1);
  int* out = output(1);
  kernel<<<2, 1>>>(THREAD {
    if (i == 1) {
      *data = 7;  // <-- race
      *flag = 1;
    } else {
      while (*flag == 0) continue;
      *out = *data;  // <-- race: The writer has no fence
    }
  });
}

SCENARIO(last_block_takes_a_volatile_maximum_without_a_fence) {
  volatile int* parts = garbage(8);
  int *tickets = output(1), *out = output(2);
  kernel<<<8, 1>>>(THREAD {
    parts[i] = i;  // <-- race
    if (atomicAdd(tickets, 1) != 7) return;
    for (int at = 0, most = -1; at < 8; ++at) {
      const int part = parts[at];  // <-- race
      if (part > most) *out = most = part;
    }
  });
}

SCENARIO(blocks_count_in_a_volatile_word_and_wait_for_it) {
  volatile int* arrived = output(1);
  kernel<<<4, 1>>>(THREAD {
    *arrived = *arrived + 1;  // <-- race: atomicAdd
    while (*arrived == 0) continue;
  });
}

SCENARIO(volatile_maximum_without_an_atomic) {
  volatile int* most = output(1);
  kernel<<<4, 1>>>(THREAD {
    if (i + 1 > *most) *most = i + 1;  // <-- race: atomicMax
  });
}

SCENARIO(blocks_take_turns_by_one_volatile_word) {
  volatile int* turn = output(1);
  kernel<<<4, 1>>>(THREAD {
    while (*turn != i) continue;
    *turn = *turn + 1;
  });
  expect(const_cast<int*>(turn), 4);
}

SCENARIO(volatile_store_gives_back_a_lock) {
  int *lock = output(1), *out = output(1);
  kernel<<<4, 2>>>(THREAD {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *out += 1;
    __threadfence();
    *static_cast<volatile int*>(lock) = 0;
  });
  expect(out, 8);
}

SCENARIO(search_stops_at_a_volatile_flag) {
  int *in = input(256), *out = output(1);
  volatile int* found = output(1);
  kernel<<<4, 64>>>(THREAD {
    __shared__ int stop;
    if (t == 0) stop = *found;
    __syncthreads();
    if (stop != 0 || in[i] != 100) return;
    *out = i;
    *found = 1;
  });
  expect(out, 99);
}

SCENARIO(status_and_value_share_a_word_of_shared_memory) {
  int* out = output(4);
  kernel<<<1, 128>>>(THREAD {
    __shared__ volatile int sums[4];
    if (t < 4) sums[t] = 0;
    __syncthreads();
    if (t % 32 != 0) return;
    int before = 0;
    while (t > 0 && (before = sums[t / 32 - 1]) == 0) continue;
    sums[t / 32] = out[t / 32] = before + t / 32 + 1;
  });
  expect(out + 3, sum_to(4));
}

__device__ __noinline__ int peek(const volatile int* word) {
  return *word;
}

SCENARIO(status_is_read_by_a_function_that_is_not_inlined) {
  volatile int* sums = output(4);
  int* out = output(4);
  kernel<<<1, 128>>>(THREAD {
    if (t % 32 != 0) return;
    int before = 0;
    while (t > 0 && (before = peek(sums + t / 32 - 1)) == 0) continue;
    sums[t / 32] = out[t / 32] = before + t / 32 + 1;
  });
  expect(out + 3, sum_to(4));
}

SCENARIO(first_look_at_a_status_comes_before_its_loop) {
  auto* states = reinterpret_cast<volatile unsigned long long*>(output(16));
  int* out = output(8);
  unsigned long long round = 3;
  kernel<<<8, 1>>>(THREAD {
    unsigned long long state = i > 0 ? states[i - 1] : round << 32;
    while (state >> 32 < round) state = states[i - 1];
    out[i] = state + i + 1;
    states[i] = state + i + 1;
  });
  expect(out + 7, sum_to(8));
}

SCENARIO(lockstep_minimum_branches_on_its_values) {
  int *in = input(64), *out = output(1);
  kernel<<<1, 32>>>(THREAD {
    __shared__ volatile int least[64];
    least[t] = in[63 - t];
    least[t + 32] = in[t];
    __syncwarp();
    for (int gap = in[31]; gap > 0; gap /= 2) {
      if (least[t + gap] < least[t]) least[t] = least[t + gap];  // <-- race: __syncwarp
    }
    if (t == 0) *out = least[0];
  });
}

SCENARIO(lockstep_any_only_branches_on_its_values) {
  int* out = output(1);
  kernel<<<1, 32>>>(THREAD {
    __shared__ volatile int any[32];
    any[t] = t == 31;
    __syncwarp();
    for (int gap = 16; gap > 0; gap /= 2) {
      if (t < gap && any[t + gap] != 0) any[t] = 1;  // <-- race
    }
    if (t == 0) *out = any[0];
  });
}

// The read-only cache.

SCENARIO(read_only_load_of_a_threads_own_store) {
  int *data = input(32), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    data[t] = t;  // <-- race
    __threadfence();
    __syncthreads();
    out[t] = __ldg(&data[t]);  // <-- race: plain load
  });
}

SCENARIO(read_only_load_before_the_store_and_in_the_next_launch) {
  int* data = input(64);
  for (int round = 0; round < 2; ++round)
    kernel<<<2, 32>>>(THREAD { data[i] = __ldg(&data[i]) + 1; });
  expect(data, 3);
}

// Loads whose value goes unused. They are volatile, or nvcc would move them into the branch.

SCENARIO(clamped_loads_are_dropped_before_and_after_the_store) {
  volatile int* data = input(40);
  kernel<<<1, 128>>>(THREAD {
    const int at = (t + 64) % 128;
    const int value = data[min(at, 39)];
    if (at < 40) data[at] = 2 * value;
  });
  expect(const_cast<int*>(data) + 39, 80);
}

SCENARIO(clamped_load_is_selected_away) {
  volatile int* data = input(40);
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    const int value = data[min(t, 39)];
    out[t] = t < 40 ? value + 1 : 0;
    if (t < 40) data[t] = 0;
  });
  expect(out + 39, 41);
}

SCENARIO(clamped_load_is_used_by_one_lane_too_many) {
  volatile int* data = input(40);
  int* out = output(64);
  kernel<<<1, 41>>>(THREAD {
    const int value = data[min(t, 39)];  // <-- race
    if (t < 40) data[t] = 0;             // <-- race
    if (t % 2 == 0) out[t] = value;
  });
}

SCENARIO(used_load_hides_among_dropped_ones) {
  volatile int* data = input(40);
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    const int value = data[min(t, 39)];  // <-- race
    if (t < 40) data[t] = 0;             // <-- race
    if (t <= 40) out[t] = value;
  });
}

// Asynchronous copies.

SCENARIO(copy_is_read_before_its_wait) {
  int *in = input(32), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int tile[32];
    tile[t] = 0;
    __pipeline_memcpy_async(&tile[t], &in[t], 4);  // <-- race
    __pipeline_commit();
    out[t] = tile[t];  // <-- race: wait
    __pipeline_wait_prior(0);
  });
}

SCENARIO(wait_leaves_the_newest_copy_in_flight) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int tile[64];
    for (int at = t; at < 64; at += 32) {
      __pipeline_memcpy_async(&tile[at], &in[at], 4);  // <-- race
      __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    __syncthreads();
    out[t] = tile[31 - t];
    out[t] += tile[63 - t];  // <-- race
  });
}

SCENARIO(copy_starts_while_others_still_read) {
  int *in = input(64), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    tile[t] = t;
    __syncthreads();
    if (t < 32) out[t] = tile[t + 32];                          // <-- race
    if (t >= 32) __pipeline_memcpy_async(&tile[t], &in[t], 4);  // <-- race
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
  });
}

SCENARIO(two_buffers_are_copied_in_turn) {
  int *in = input(320), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tiles[2][64];
    for (int step = 0; step <= 4; ++step) {
      __pipeline_memcpy_async(&tiles[step % 2][t], &in[64 * step + t], 4);
      __pipeline_commit();
      __pipeline_wait_prior(1);
      __syncthreads();
      if (step > 0) out[t] += tiles[1 - step % 2][63 - t];
      __syncthreads();
    }
  });
  expect(out, 64 * sum_to(4));
}

SCENARIO(syncthreads_is_no_wait_for_an_mbarrier) {
  int *in = input(64), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    __shared__ __mbarrier_t landed;
    if (t == 0) __mbarrier_init(&landed, 64);
    __syncthreads();
    __pipeline_memcpy_async(&tile[t], &in[t], 4);  // <-- race
    __pipeline_arrive_on(&landed);
    const __mbarrier_token_t token = __mbarrier_arrive(&landed);
    __syncthreads();
    out[t] = tile[63 - t];  // <-- race
    while (!__mbarrier_test_wait(&landed, token)) continue;
    out[t] += tile[t ^ 1];
  });
}
