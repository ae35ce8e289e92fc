#include <cooperative_groups.h>

#include "scenario.cuh"

namespace cg = cooperative_groups;

// Barriers.

SCENARIO(barrier_under_if_then_another) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    if (t < 40) {
      out[t] = 1;
      __syncthreads();  // <-- barrier
    }
    tile[t] = t;
    __syncthreads();  // <-- barrier
    out[t] += tile[63 - t];
  });
}

SCENARIO(barrier_under_if_and_no_other) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    if (t < 40) {
      tile[t] = t;
      __syncthreads();
      out[t] = tile[39 - t];
    }
  });
  expect(out, 39);
}

SCENARIO(barrier_in_the_branch_of_a_reduction) {
  int *in = input(128), *out = output(128);
  kernel<<<1, 128>>>(THREAD {
    __shared__ int sums[128];
    sums[t] = in[t];
    __syncthreads();
    for (int half = 64; half > 0; half /= 2) {
      if (t < half) {
        sums[t] += sums[t + half];
        __syncthreads();  // <-- barrier
      }
    }
    __syncthreads();  // <-- barrier
    out[t] = sums[0];
  });
}

SCENARIO(trip_counts_differ_before_a_barrier) {
  int *in = input(100), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int sums[64];
    sums[t] = 0;
    for (int at = t; at < 100; at += 64) {
      sums[t] += in[at];
      __syncthreads();  // <-- barrier
    }
    __syncthreads();  // <-- barrier
    out[t] = sums[63 - t];
  });
}

SCENARIO(trip_counts_differ_before_the_end) {
  int *in = input(100), *out = output(100);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    for (int at = t; at < 100; at += 64) {
      tile[t] = in[at];
      __syncthreads();
      out[at] = tile[0];
      __syncthreads();
    }
  });
  expect(out + 99, 65);
}

SCENARIO(lanes_skip_a_barrier_and_work_on) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    int value = 0;
    if (t < 40) {
      tile[t] = t;
      __syncthreads();  // <-- barrier advice
      value = tile[39 - t];
    }
    out[t] = value;
  });
}

SCENARIO(lanes_leave_by_a_way_of_their_own) {
  int *out = output(64), *left = output(1);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    if (t >= 40) {
      atomicAdd(left, 1);
      return;
    }
    tile[t] = t;
    __syncthreads();
    out[t] = tile[39 - t];
  });
  expect(left, 24);
}

SCENARIO(each_block_takes_its_own_barrier) {
  int* out = output(128);
  kernel<<<2, 64>>>(THREAD {
    __shared__ int tile[64];
    tile[t] = t;
    if (blockIdx.x == 0) {
      __syncthreads();
      out[i] = tile[63 - t];
    } else {
      out[i] = __syncthreads_count(t < 5) + tile[t ^ 1];
    }
  });
  expect(out + 64, 6);
}

__device__ inline void wait_for_block() {
  __syncthreads();  // <-- barrier
}

SCENARIO(one_helper_called_from_two_branches) {
  int* out = output(128);
  kernel<<<1, 64>>>(THREAD {
    if (t < 32) {
      out[t] = 1;
      wait_for_block();
      out[t + 64] = 3;
    } else {
      atomicAdd(&out[t], 2);
      wait_for_block();
      atomicAdd(&out[t + 64], 4);
    }
  });
}

SCENARIO(named_barrier_hands_over) {
  int* out = output(32);
  kernel<<<1, 96>>>(THREAD {
    __shared__ int tile[32];
    if (t >= 64) {
      tile[t - 64] = t;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (t < 32) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[t] = tile[t];
    }
  });
  expect(out, 64);
}

SCENARIO(named_barrier_leaves_out_the_writer) {
  int* out = output(64);
  kernel<<<1, 96>>>(THREAD {
    __shared__ int tile[32];
    if (t >= 64) {
      tile[t - 64] = t;  // <-- race
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[t] = tile[t % 32];  // <-- race
    }
  });
}

SCENARIO(named_barriers_that_never_fill) {
  kernel<<<1, 64>>>(THREAD {
    asm volatile("bar.sync %0, 64;" ::"r"(1 + t / 32));  // <-- barrier
  });
}

SCENARIO(skipped_barrier_lets_garbage_steer) {
  int *in = input(64), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    if (t >= 32) __syncthreads();  // <-- barrier
    tile[t] = in[t];
    __syncthreads();  // <-- barrier
    if (tile[63 - t] > 5) atomicAdd(&out[t], 1);
  });
}

SCENARIO(garbage_splits_the_block) {
  int *in = garbage(64), *out = output(64);
  cudaMemset(in, 1, 32 * sizeof(int));
  kernel<<<1, 64>>>(THREAD {
    if (in[t] != 0) __syncthreads();  // <-- uninitialized
    out[t] = 1;
    __syncthreads();
  });
}

SCENARIO(loop_ends_by_a_vote_of_the_block) {
  int *in = input(64), *out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int labels[64];
    labels[t] = in[63 - t];
    __syncthreads();
    for (bool changed = true; changed;) {
      const int least = min(labels[t], labels[min(t + 1, 63)]);
      changed = __syncthreads_or(least != labels[t]);
      labels[t] = least;
      __syncthreads();
    }
    out[t] = labels[t];
  });
  expect(out, 1);
}

__device__ __noinline__ void exchange(int* tile, int t) {
  tile[t] = t;
  __syncthreads();
}

SCENARIO(barrier_in_a_function_that_is_not_inlined) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int tile[64];
    exchange(tile, t);
    out[t] = tile[63 - t];
  });
  expect(out, 63);
}

// Masks.

SCENARIO(lane_outside_its_mask) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    out[t] = __shfl_sync(0x0000ffff, t, 0);  // <-- barrier
  });
}

SCENARIO(syncwarp_by_a_lane_outside_its_mask) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    __shared__ int tile[32];
    tile[t] = t;
    __syncwarp(0x0000ffff);  // <-- barrier
    out[t] = tile[31 - t];
  });
}

SCENARIO(mask_names_lanes_that_wait_elsewhere) {
  int* out = output(32);
  kernel<<<1, 32>>>(THREAD {
    if (t < 16) out[t] = __ballot_sync(whole_warp, t % 2);  // <-- barrier
    __syncthreads();
    out[t] += 1;
  });
}

SCENARIO(shuffle_from_lanes_that_returned) {
  int *in = input(20), *out = output(1);
  kernel<<<1, 32>>>(THREAD {
    if (t >= 20) return;
    int sum = in[t];
    for (int gap = 16; gap > 0; gap /= 2) {
      sum += __shfl_down_sync(whole_warp, sum, gap);  // <-- barrier
    }
    if (t == 0) atomicAdd(out, sum);
  });
}

SCENARIO(shuffle_from_outside_is_ignored) {
  int *in = input(20), *out = output(1);
  kernel<<<1, 32>>>(THREAD {
    const unsigned holders = __ballot_sync(whole_warp, t < 20);
    if (t >= 20) return;
    int sum = in[t];
    for (int gap = 16; gap > 0; gap /= 2) {
      const int other = __shfl_down_sync(holders, sum, gap);
      if (t + gap < 20) sum += other;
    }
    if (t == 0) *out = sum;
  });
  expect(out, sum_to(20));
}

SCENARIO(garbage_stays_in_lanes_that_store_nothing) {
  int *in = input(8), *out = output(1);
  kernel<<<1, 8>>>(THREAD {
    int sum = in[t];
    for (int gap = 4; gap > 0; gap /= 2) sum += __shfl_down_sync(0xff, sum, gap);
    if (t == 0) *out = sum;
  });
  expect(out, sum_to(8));
}

SCENARIO(lanes_shuffle_from_two_branches) {
  int* out = output(64);
  kernel<<<1, 32>>>(THREAD {
    if (t % 2 == 0) {
      out[t] = __shfl_xor_sync(whole_warp, t, 1);
    } else {
      atomicAdd(&out[t + 32], __shfl_xor_sync(whole_warp, 10 * t, 1));
    }
  });
  expect(out, 10);
}

SCENARIO(one_atomic_for_the_active_lanes) {
  int *count = output(1), *out = output(64);
  kernel<<<2, 64>>>(THREAD {
    if (i % 2 == 0) return;
    const cg::coalesced_group group = cg::coalesced_threads();
    int first;
    if (group.thread_rank() == 0) first = atomicAdd(count, group.size());
    out[group.shfl(first, 0) + group.thread_rank()] = i;
  });
  expect(count, 64);
}

// Cooperative groups.

SCENARIO(tile_syncs_itself) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int values[64];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    values[t] = t;
    tile.sync();
    out[t] = values[t ^ 7] + tile.shfl_down(t, 4);
  });
  expect(out, 11);
}

SCENARIO(grid_syncs_itself) {
  int *data = garbage(128), *out = output(128);
  auto body = THREAD {
    data[i] = i;
    cg::this_grid().sync();
    out[i] = data[127 - i];
  };
  void* arguments[] = {&body};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(kernel<decltype(body)>), 2, 64, arguments);
  expect(out, 127);
}

SCENARIO(tile_reads_its_neighbour) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    __shared__ int values[64];
    values[t] = t;  // <-- race
    cg::tiled_partition<8>(cg::this_thread_block()).sync();
    out[t] = values[t ^ 8];  // <-- race
  });
}

SCENARIO(group_sync_in_a_branch) {
  int* out = output(64);
  kernel<<<1, 64>>>(THREAD {
    const cg::thread_block block = cg::this_thread_block();
    if (t < 32) block.sync();  // <-- barrier
    out[t] = 1;
    block.sync();  // <-- barrier
  });
}

// What `cuda::atomic` compiles to. Its header takes seconds.

SCENARIO(release_and_acquire) {
  int *data = garbage(1), *flag = output(1), *out = output(1);
  kernel<<<2, 1>>>(THREAD {
    if (i == 1) {
      *data = 7;
      asm volatile("st.release.gpu.b32 [%0], 1;" ::"l"(flag) : "memory");
    } else {
      for (int seen = 0; seen == 0;)
        asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
      *out = *data;
    }
  });
  expect(out, 7);
}

SCENARIO(relaxed_flag) {
  int *data = garbage(1), *flag = output(1), *out = output(1);
  kernel<<<2, 1>>>(THREAD {
    if (i == 1) {
      *data = 7;  // <-- race
      asm volatile("st.relaxed.gpu.b32 [%0], 1;" ::"l"(flag) : "memory");
    } else {
      for (int seen = 0; seen == 0;)
        asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
      *out = *data;  // <-- race
    }
  });
}

// The order of blocks. No GPU holds this many at once.

constexpr int many_blocks = 10'000;

SCENARIO(block_waits_for_the_one_before) {
  volatile int* sums = output(many_blocks);
  kernel<<<many_blocks, 1>>>(THREAD {
    int before = 0;
    while (i > 0 && (before = sums[i - 1]) == 0) continue;  // <-- barrier advice
    sums[i] = before + 1;
  });
}

SCENARIO(block_waits_for_its_turn) {
  int* turn = output(1);
  kernel<<<many_blocks, 1>>>(THREAD {
    while (atomicAdd(turn, 0) != blockIdx.x) continue;  // <-- barrier advice
    atomicAdd(turn, 1);
  });
}

SCENARIO(block_waits_for_the_ticket_before) {
  int* tickets = output(1);
  volatile int* sums = output(many_blocks);
  kernel<<<many_blocks, 1>>>(THREAD {
    __shared__ int ticket;
    if (t == 0) ticket = atomicAdd(tickets, 1);
    __syncthreads();
    int before = 0;
    while (ticket > 0 && (before = sums[ticket - 1]) == 0) continue;
    sums[ticket] = before + 1;
  });
}

SCENARIO(block_picks_a_lock_by_its_number) {
  int *locks = output(4), *out = output(4);
  kernel<<<many_blocks, 1>>>(THREAD {
    while (atomicCAS(&locks[i % 4], 0, 1) != 0) continue;
    __threadfence();
    out[i % 4] += 1;
    __threadfence();
    atomicExch(&locks[i % 4], 0);
  });
  expect(out, many_blocks / 4);
}

// Loops that never end.

SCENARIO(counter_that_never_gets_there) {
  int *in = input(1), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    for (int at = *in; at != 0; at += 2) atomicAdd(&out[t], at);  // <-- timeout
  });
}

SCENARIO(flag_that_nobody_raises) {
  volatile int* flag = output(1);
  kernel<<<2, 64>>>(THREAD {
    while (*flag == 0) continue;  // <-- timeout
  });
}

// Lanes join again.

SCENARIO(join_after_branches) {
  int *in = input(32), *side = output(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    if (in[t] % 2 == 0) {
      side[t] = 1;
    } else if (in[t] % 3 == 0) {
      atomicAdd(&side[t + 32], 1);
    }
    out[t] = t;  // <-- 1 request
  });
}

SCENARIO(join_after_a_loop_with_a_break) {
  int *in = input(64), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    int at = 0;
    for (; at < 20 + t; ++at) {
      if (in[at] > 2 * t) break;
    }
    out[t] = at;  // <-- 1 request
  });
}

SCENARIO(join_in_each_round_after_continue) {
  int *in = input(256), *side = output(32), *out = output(256);
  kernel<<<1, 32>>>(THREAD {
    for (int round = 0; round < 8 * in[0]; ++round) {
      out[32 * round + t] = t;  // <-- 8 requests
      if ((in[t] + round) % 3 == 0) continue;
      atomicAdd(&side[t], 1);
    }
  });
}

__device__ __noinline__ int steps_to_one(int n) {
  return n == 1 ? 0 : 1 + steps_to_one(n % 2 == 0 ? n / 2 : 3 * n + 1);
}

SCENARIO(join_after_a_call) {
  int* out = output(32);
  kernel<<<1, 16>>>(THREAD {
    const int steps = t % 4 == 0 ? 0 : steps_to_one(t);
    out[t] = steps;  // <-- 1 request
  });
  expect(out + 6, 8);
}

SCENARIO(join_after_a_compare_and_swap_loop) {
  int *total = output(1), *out = output(32);
  kernel<<<1, 32>>>(THREAD {
    for (int seen = 0, old = 0; (old = atomicCAS(total, seen, seen + 1)) != seen;) seen = old;
    out[t] = t;  // <-- 1 request
  });
  expect(total, 32);
}
