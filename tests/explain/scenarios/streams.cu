// Order between streams and the host. Each rule has a correct program and a racy sibling.
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <thread>

#include "scenario.cuh"

constexpr int n = 64;
constexpr size_t bytes = n * sizeof(int);
constexpr auto any_way = cudaMemcpyDefault;

__global__ void set(int* to, int value) {
  to[threadIdx.x] = value;
}

__global__ void copy(int* to, const int* from) {
  to[threadIdx.x] = from[threadIdx.x];
}

__global__ void set_every_other(char* to) {
  to[2 * threadIdx.x] = threadIdx.x + 1;
}

__global__ void count(int* total) {
  atomicAdd(total, 1);
}

cudaStream_t blocking() {
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  return stream;
}

cudaStream_t non_blocking() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

cudaEvent_t recorded(cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, stream);
  return event;
}

int* zeros(int size = n) {
  int* array = garbage(size);
  cudaMemset(array, 0, size * sizeof(int));
  cudaDeviceSynchronize();
  return array;
}

int* pinned(int size = n) {
  int* array = nullptr;
  cudaMallocHost(&array, size * sizeof(int));
  std::memset(array, 0, size * sizeof(int));
  return array;
}

int* managed() {
  int* array = nullptr;
  cudaMallocManaged(&array, bytes);
  cudaMemset(array, 0, bytes);
  return array;
}

void require(bool condition) {
  if (!condition) std::exit(1);
}

/// What most scenarios start from, with no work pending.
struct Setup {
  int* x = zeros();
  int* y = zeros();
  int* host = pinned();
  cudaStream_t a = non_blocking();
  cudaStream_t b = non_blocking();
};

// Streams

SCENARIO(one_stream_runs_in_order) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemsetAsync(x, 1, bytes, a);
  set<<<1, n, 0, a>>>(x, 1);
  copy<<<1, n, 0, a>>>(y, x);
}

SCENARIO(a_read_after_a_write_in_another_stream) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, a>>>(x, 1);   // <-- race
  copy<<<1, n, 0, b>>>(y, x);  // <-- race
}

SCENARIO(a_write_after_a_read_in_another_stream) {
  const auto [x, y, host, a, b] = Setup();
  copy<<<1, n, 0, a>>>(y, x);       // <-- race
  cudaMemsetAsync(x, 1, bytes, b);  // <-- race
}

SCENARIO(a_read_that_comes_too_early_is_only_a_race) {
  const auto [x, y, host, a, b] = Setup();
  int* fresh = garbage(n);
  copy<<<1, n, 0, a>>>(y, fresh);  // <-- race
  set<<<1, n, 0, b>>>(fresh, 1);   // <-- race
}

SCENARIO(two_streams_read_one_array) {
  const auto [x, y, host, a, b] = Setup();
  copy<<<1, n, 0, a>>>(y, x);
  cudaMemcpyAsync(host, x, bytes, any_way, b);
}

SCENARIO(interleaved_bytes) {
  const auto [x, y, host, a, b] = Setup();
  set_every_other<<<1, n, 0, a>>>(reinterpret_cast<char*>(x));
  set_every_other<<<1, n, 0, b>>>(reinterpret_cast<char*>(x) + 1);
}

SCENARIO(one_byte_in_common) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n / 2, 0, a>>>(x, 1);                                         // <-- race
  cudaMemsetAsync(reinterpret_cast<char*>(x + n / 2) - 1, 1, n / 2, b);  // <-- race
}

SCENARIO(rows_of_a_memset_leave_gaps) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemset2DAsync(x, 2, 1, 1, n, a);
  set_every_other<<<1, n, 0, b>>>(reinterpret_cast<char*>(x) + 1);
}

SCENARIO(a_later_launch_does_not_hide_an_earlier_one) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, a>>>(x, 1);  // <-- race
  for (int round = 0; round < 4; ++round) set<<<1, n / 2, 0, a>>>(x, round);
  copy<<<1, 1, 0, b>>>(y, x + n - 1);  // <-- race
}

SCENARIO(two_streams_store_one_value) {
  const auto [x, y, host, a, b] = Setup();
  for (cudaStream_t stream : {a, b}) set<<<1, n, 0, stream>>>(x, 1);
}

SCENARIO(two_streams_store_two_values) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, a>>>(x, 1);  // <-- race
  set<<<1, n, 0, b>>>(x, 2);  // <-- race
}

SCENARIO(atomics_with_atomics) {
  const auto [x, y, host, a, b] = Setup();
  for (cudaStream_t stream : {a, b}) count<<<1, n, 0, stream>>>(x);
}

__global__ void raise_to(int* highest, int value) {
  int seen = *highest;
  for (int guess = seen - 1; seen != guess && seen < value;) {
    guess = seen;
    seen = atomicCAS(highest, guess, value);
  }
}

SCENARIO(first_guesses_of_compare_and_swap) {
  const auto [x, y, host, a, b] = Setup();
  raise_to<<<1, 1, 0, a>>>(host, 1);
  raise_to<<<1, 1, 0, b>>>(host, 2);
  int guess = 0;
  do {
    guess = *host;
  } while (!__sync_bool_compare_and_swap(host, guess, guess + 1));
}

SCENARIO(atomics_with_a_memset) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemsetAsync(x, 0, sizeof(int), a);  // <-- race
  count<<<1, n, 0, b>>>(x);               // <-- race
}

__constant__ int factor;

__global__ void scale(int* values) {
  values[threadIdx.x] *= factor;
}

SCENARIO(a_constant_is_replaced_while_in_use) {
  const auto [x, y, host, a, b] = Setup();
  scale<<<1, n, 0, a>>>(x);                                           // <-- race
  cudaMemcpyToSymbolAsync(factor, host, sizeof(int), 0, any_way, b);  // <-- race
}

__global__ void publish(int* data, volatile int* flag, bool fence) {
  *data = 7;
  if (fence) __threadfence_system();
  *flag = 1;
}

__global__ void consume(int* to, const int* data, volatile int* flag) {
  while (*flag == 0) {
  }
  __threadfence();
  *to = *data;
}

SCENARIO(a_flag_between_kernels) {
  const auto [x, y, host, a, b] = Setup();
  publish<<<1, 1, 0, a>>>(x, x + 1, true);
  consume<<<1, 1, 0, b>>>(y, x, x + 1);
}

SCENARIO(a_flag_between_kernels_with_no_fence) {
  const auto [x, y, host, a, b] = Setup();
  publish<<<1, 1, 0, a>>>(x, x + 1, false);  // <-- race
  consume<<<1, 1, 0, b>>>(y, x, x + 1);      // <-- race
}

__global__ void peek(int* to, const volatile int* from) {
  *to = *from;
}

SCENARIO(volatile_data_is_no_flag) {
  const auto [x, y, host, a, b] = Setup();
  count<<<1, n, 0, a>>>(x);    // <-- race
  peek<<<1, 1, 0, b>>>(y, x);  // <-- race
}

// The default streams

SCENARIO(the_legacy_stream_joins_blocking_streams) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, blocking()>>>(x, 1);
  set<<<1, n>>>(y, 1);
  copy<<<1, n, 0, blocking()>>>(y, x);
}

SCENARIO(so_does_an_event_in_it) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, blocking()>>>(x, 1);
  recorded(nullptr);
  copy<<<1, n, 0, blocking()>>>(y, x);
}

SCENARIO(blocking_streams_do_not_wait_for_each_other) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, blocking()>>>(x, 1);   // <-- race
  copy<<<1, n, 0, blocking()>>>(y, x);  // <-- race
}

SCENARIO(a_non_blocking_stream_does_not_wait_for_the_legacy_stream) {
  int* x = garbage(n);
  cudaMemset(x, 0, bytes);                // <-- race
  count<<<1, n, 0, non_blocking()>>>(x);  // <-- race
}

SCENARIO(the_legacy_stream_does_not_wait_for_a_non_blocking_stream) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, a>>>(x, 1);            // <-- race
  cudaMemcpy(host, x, bytes, any_way);  // <-- race
}

SCENARIO(the_per_thread_stream_waits_for_the_legacy_stream) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, cudaStreamLegacy>>>(x, 1);
  copy<<<1, n, 0, cudaStreamPerThread>>>(y, x);
  set<<<1, n, 0, cudaStreamPerThread>>>(x, 2);
}

SCENARIO(each_thread_has_a_stream_of_its_own) {
  const Setup with;
  set<<<1, n, 0, cudaStreamPerThread>>>(with.x, 1);                                     // <-- race
  std::thread([&] { copy<<<1, n, 0, cudaStreamPerThread>>>(with.y, with.x); }).join();  // <-- race
}

SCENARIO(one_thread_waits_for_another_that_has_waited) {
  const Setup with;
  std::thread([&] {
    set<<<1, n, 0, cudaStreamPerThread>>>(with.host, 1);
    cudaStreamSynchronize(cudaStreamPerThread);
  }).join();
  require(with.host[0] == 1);
  set<<<1, n, 0, cudaStreamPerThread>>>(with.host, 2);
}

// Events and waits

SCENARIO(events_chain_through_a_third_stream) {
  const auto [x, y, host, a, b] = Setup();
  const cudaStream_t between = non_blocking();
  set<<<1, n, 0, a>>>(x, 1);
  cudaStreamWaitEvent(between, recorded(a));
  cudaStreamWaitEvent(b, recorded(between));
  copy<<<1, n, 0, b>>>(y, x);
}

SCENARIO(an_event_is_recorded_too_early) {
  const auto [x, y, host, a, b] = Setup();
  const cudaEvent_t event = recorded(a);
  set<<<1, n, 0, a>>>(x, 1);  // <-- race
  cudaStreamWaitEvent(b, event);
  copy<<<1, n, 0, b>>>(y, x);  // <-- race
}

SCENARIO(an_event_is_recorded_after_the_wait) {
  const auto [x, y, host, a, b] = Setup();
  const cudaEvent_t event = recorded(b);
  set<<<1, n, 0, a>>>(x, 1);  // <-- race
  cudaStreamWaitEvent(b, event);
  cudaEventRecord(event, a);
  copy<<<1, n, 0, b>>>(y, x);  // <-- race
}

SCENARIO(each_way_for_the_host_to_wait) {
  const auto [x, y, host, a, b] = Setup();
  for (int way = 0; way < 6; ++way) {
    set<<<1, n, 0, a>>>(host, way);
    if (way == 0) cudaStreamSynchronize(a);
    if (way == 1) cudaEventSynchronize(recorded(a));
    if (way == 2) require(cudaStreamQuery(a) == cudaSuccess);
    if (way == 3) require(cudaEventQuery(recorded(a)) == cudaSuccess);
    if (way == 4) cudaDeviceSynchronize();
    if (way == 5) cudaFree(y);
    require(host[0] == way);
    copy<<<1, n, 0, b>>>(x, host);
    cudaStreamWaitEvent(a, recorded(b));
  }
}

SCENARIO(the_host_waits_for_the_wrong_stream) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, a>>>(x, 1);  // <-- race
  cudaStreamSynchronize(b);
  cudaStreamSynchronize(nullptr);
  cudaStreamDestroy(a);
  copy<<<1, n, 0, b>>>(y, x);  // <-- race
}

// Which copies wait

SCENARIO(copies_that_the_host_waits_for) {
  const auto [x, y, host, a, b] = Setup();
  int pageable[n];
  cudaMemcpy(x, host, bytes, any_way);
  host[0] = 1;
  copy<<<1, n, 0, a>>>(y, x);
  cudaMemcpyAsync(pageable, y, bytes, any_way, a);
  set<<<1, n>>>(y, 2);
  cudaMemcpy(host, y, bytes, any_way);
  require(host[0] == 2);
  cudaMemset(host, 0, bytes);
  require(host[0] == 0);
}

SCENARIO(a_copy_from_pageable_memory_waits_for_earlier_work) {
  const auto [x, y, host, a, b] = Setup();
  const int pageable[n] = {};
  set<<<1, n>>>(host, 1);
  cudaMemcpy(x, pageable, bytes, any_way);
  require(host[0] == 1);
}

SCENARIO(but_not_for_its_own_end) {
  const auto [x, y, host, a, b] = Setup();
  const int pageable[n] = {};
  cudaMemcpy(x, pageable, bytes, any_way);  // <-- race advice
  copy<<<1, n, 0, a>>>(y, x);               // <-- race advice
}

SCENARIO(a_copy_within_the_device_does_not_wait) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemcpy(y, x, bytes, any_way);  // <-- race
  set<<<1, n, 0, a>>>(x, 1);         // <-- race
}

SCENARIO(two_copies_share_a_pinned_buffer) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemcpyAsync(host, x, bytes, any_way, a);  // <-- race
  cudaMemcpyAsync(y, host, bytes, any_way, b);  // <-- race
}

// Memory from a pool

int* from_pool(cudaStream_t stream) {
  int* array = nullptr;
  cudaMallocAsync(&array, bytes, stream);  // <-- race
  return array;
}

SCENARIO(used_before_it_is_allocated) {
  const auto [x, y, host, a, b] = Setup();
  set<<<1, n, 0, b>>>(from_pool(a), 1);  // <-- race
}

SCENARIO(allocated_used_and_freed_in_order) {
  const auto [x, y, host, a, b] = Setup();
  int* array = from_pool(a);
  cudaStreamWaitEvent(b, recorded(a));
  set<<<1, n, 0, b>>>(array, 1);
  cudaStreamWaitEvent(a, recorded(b));
  cudaFreeAsync(array, a);
}

SCENARIO(freed_in_another_stream_while_in_use) {
  const auto [x, y, host, a, b] = Setup();
  int* array = from_pool(a);
  cudaStreamSynchronize(a);
  set<<<1, n, 0, b>>>(array, 1);  // <-- race
  cudaFreeAsync(array, a);        // <-- race
}

SCENARIO(cuda_free_does_not_wait_for_a_pool) {
  const auto [x, y, host, a, b] = Setup();
  int* array = from_pool(a);
  cudaStreamSynchronize(a);
  set<<<1, n, 0, a>>>(array, 1);  // <-- race
  cudaFree(array);                // <-- race
}

// Host functions

void increment(void* word) {
  ++*static_cast<int*>(word);
}

SCENARIO(a_host_function_takes_its_turn) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemcpyAsync(host, x, bytes, any_way, a);
  cudaLaunchHostFunc(a, increment, host);
  cudaMemcpyAsync(y, host, bytes, any_way, a);
}

SCENARIO(a_host_function_in_the_wrong_stream) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemcpyAsync(host, x, bytes, any_way, a);  // <-- race
  cudaLaunchHostFunc(b, increment, host);       // <-- race
}

SCENARIO(nobody_waits_for_a_host_function) {
  const auto [x, y, host, a, b] = Setup();
  cudaLaunchHostFunc(a, increment, host);  // <-- race
  require(host[0] == 1);                   // <-- race
}

SCENARIO(callbacks_tell_the_host) {
  const auto [x, y, host, a, b] = Setup();
  static std::atomic<bool> done;
  set<<<1, n, 0, a>>>(host, 1);
  cudaStreamAddCallback(
      a, [](cudaStream_t, cudaError_t, void*) { done = true; }, nullptr, 0);
  while (!done) {
  }
  require(host[0] == 1);

  static sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  set<<<1, n, 0, a>>>(host, 2);
  cudaLaunchHostFunc(
      a, [](void*) { sem_post(&semaphore); }, nullptr);
  sem_wait(&semaphore);
  require(host[0] == 2);
}

// Graphs

template <typename Calls>
cudaGraphExec_t captured(cudaStream_t stream, Calls calls) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  calls();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&instance, graph, 0);
  return instance;
}

SCENARIO(a_graph_forks_and_joins) {
  const Setup with;
  const cudaGraphExec_t graph = captured(with.a, [&] {
    cudaMemsetAsync(with.x, 1, bytes, with.a);
    cudaStreamWaitEvent(with.b, recorded(with.a));
    copy<<<1, n, 0, with.b>>>(with.y, with.x);
    cudaMemcpyAsync(with.host, with.x, bytes, any_way, with.a);
    cudaStreamWaitEvent(with.a, recorded(with.b));
    set<<<1, n, 0, with.a>>>(with.x, 2);
  });
  set<<<1, n, 0, with.a>>>(with.y, 3);
  cudaGraphLaunch(graph, with.a);
  cudaGraphLaunch(graph, with.b);  // After the same instance's last launch.
  set<<<1, n, 0, with.b>>>(with.y, 4);
  cudaStreamSynchronize(with.b);
  require(with.host[0] == 0x01010101);
}

SCENARIO(the_branches_of_a_graph_race) {
  const Setup with;
  const cudaGraphExec_t graph = captured(with.a, [&] {
    cudaStreamWaitEvent(with.b, recorded(with.a));
    cudaMemsetAsync(with.x, 1, bytes, with.a);  // <-- race
    copy<<<1, n, 0, with.b>>>(with.y, with.x);  // <-- race
    cudaStreamWaitEvent(with.a, recorded(with.b));
  });
  cudaGraphLaunch(graph, nullptr);
}

SCENARIO(a_graph_does_not_run_in_the_stream_that_it_was_captured_from) {
  const Setup with;
  const cudaGraphExec_t graph = captured(with.a, [&] {
    set<<<1, n, 0, with.a>>>(with.x, 1);  // <-- race
  });
  cudaGraphLaunch(graph, with.b);
  copy<<<1, n, 0, with.a>>>(with.y, with.x);  // <-- race
}

// The host's own loads and stores

SCENARIO(a_managed_result_is_read_early) {
  int* total = managed();
  count<<<1, n>>>(total);  // <-- race
  require(*total == n);    // <-- race
}

__managed__ int managed_total;

SCENARIO(a_managed_variable_is_read_early) {
  count<<<1, n>>>(&managed_total);  // <-- race
  require(managed_total == n);      // <-- race
}

SCENARIO(a_pinned_source_is_refilled_early) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemcpyAsync(x, host, bytes, any_way, a);  // <-- race
  require(host[0] == 0);
  host[n - 1] = 1;  // <-- race
}

SCENARIO(registered_memory_is_read_early_by_the_c_library) {
  const auto [x, y, host, a, b] = Setup();
  std::vector<int> result(n);
  cudaHostRegister(result.data(), bytes, 0);
  cudaMemcpyAsync(result.data(), x, bytes, any_way, a);  // <-- race
  std::memcpy(host, result.data(), bytes);               // <-- race
}

SCENARIO(pinned_memory_is_copied_early_into_a_vector) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemcpyAsync(host, x, bytes, any_way, a);   // <-- race
  const std::vector<int> first(host, host + 8);  // <-- race
  cudaDeviceSynchronize();
  require(first[3] != -1);
}

SCENARIO(the_host_uses_the_bytes_between) {
  const auto [x, y, host, a, b] = Setup();
  char* text = reinterpret_cast<char*>(host);
  set_every_other<<<1, n, 0, a>>>(text);
  for (int i = 0; i < n; ++i) text[2 * i + 1] = 'a';
  int ends[2];
  require(pipe(ends) == 0 && write(ends[1], text + 1, 1) == 1 && read(ends[0], text + 3, 1) == 1);
}

SCENARIO(a_wide_load_reaches_a_pending_byte) {
  const auto [x, y, host, a, b] = Setup();
  cudaMemsetAsync(reinterpret_cast<char*>(host) + 3, 0, 1, a);  // <-- race
  require(host[0] == 0);                                        // <-- race
}

SCENARIO(two_buffers_take_turns) {
  const auto [x, y, host, a, b] = Setup();
  cudaEvent_t sent[2] = {recorded(a), recorded(a)};
  for (int round = 0; round < 6; ++round) {
    int* half = host + round % 2 * n / 2;
    cudaEventSynchronize(sent[round % 2]);
    for (int i = 0; i < n / 2; ++i) half[i] = round;
    cudaMemcpyAsync(x, half, bytes / 2, any_way, a);
    cudaEventRecord(sent[round % 2], a);
  }
}

void await(const volatile int* flag) {
  while (*flag == 0) {
  }
}

SCENARIO(the_host_polls_a_mapped_flag) {
  const auto [x, y, host, a, b] = Setup();
  publish<<<1, 1, 0, a>>>(host, host + 1, true);
  await(host + 1);
  require(host[0] == 7);
  host[1] = 0;
  set<<<1, 1, 0, a>>>(host, 8);
  cudaMemsetAsync(host + 1, 1, sizeof(int), a);
  await(host + 1);
  require(host[0] == 8);
}

SCENARIO(the_host_polls_a_flag_with_no_fence) {
  const auto [x, y, host, a, b] = Setup();
  publish<<<1, 1, 0, a>>>(host, host + 1, false);  // <-- race
  await(host + 1);
  require(host[0] == 7);  // <-- race
}

// The host's end of a copy

int static_array[n];

SCENARIO(copies_that_just_fit) {
  int* x = zeros(2 * n);
  int on_stack[n];
  auto* grown = static_cast<int*>(std::realloc(std::malloc(1), bytes));
  auto* aligned = static_cast<int*>(std::aligned_alloc(64, bytes));
  for (int* array : {static_array, on_stack, grown, aligned, new int[n]})
    require(cudaMemcpy(array + 1, x, bytes - sizeof(int), any_way) == cudaSuccess);
  std::string text(20, 'a');
  text.resize(2 * bytes);
  require(cudaMemcpy(x, text.data(), text.size(), any_way) == cudaSuccess);
}

SCENARIO(a_copy_reads_a_byte_past_a_block) {
  const void* block = std::calloc(1, bytes - 1);
  cudaMemcpy(zeros(), block, bytes, any_way);  // <-- out-of-bounds
}

SCENARIO(a_copy_would_overwrite_the_heap) {
  std::vector<int> result(n);
  cudaMemcpy(result.data(), zeros(64 * n), 64 * bytes, any_way);  // <-- out-of-bounds
}

SCENARIO(a_copy_runs_past_a_static_array) {
  cudaMemcpy(static_array + 1, zeros(), bytes, any_way);  // <-- out-of-bounds
}

SCENARIO(a_copy_would_overwrite_the_stack) {
  int result[n];
  cudaMemcpy(result, zeros(4 * n), 4 * bytes, any_way);  // <-- out-of-bounds
}
