// Streams and events, and the calls that wait for them.
#include <atomic>
#include <map>

#include "runtime/host_accesses.hpp"
#include "runtime/streams.hpp"

using namespace warplab;
using namespace warplab::runtime;

namespace {

/// What a stream or an event was made with, and for an event whether it has been recorded.
struct Marker {
  unsigned flags = 0;
  bool recorded = false;
};

std::map<const void*, Marker>& markers() {
  static auto& all = *new std::map<const void*, Marker>;  // Outlives the program's destructors.
  return all;
}

template <typename Handle>
cudaError_t create_marker(Handle* handle, unsigned flags) {
  return answer(handle, [&] {
    void* const made = pointer_to(new_handle());
    markers()[made] = {flags};
    return static_cast<Handle>(made);
  });
}

cudaError_t destroy_marker(const void* handle) {
  return enter(
      [&] { return markers().erase(handle) != 0 ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}

cudaError_t wait(const std::function<Sync()>& call) {
  return enter([&] {
    driver().synchronize(call());
    return cudaSuccess;
  });
}

/// A function that may have told the host of its turn is as good as a wait for its stream.
cudaError_t call_in_stream(cudaStream_t stream, const std::function<void()>& function) {
  return on_stream(stream, [=](const Queue& queue) {
    queue.enqueue(Enqueue::host_function);
    if (run_host_function(function)) queue.drain();
    return cudaSuccess;
  });
}

}  // namespace

std::uint64_t runtime::new_handle() {
  static std::atomic<std::uint64_t> last = 0x100;  // Past those that the toolkit reserves.
  return ++last;
}

Stream runtime::stream_of(cudaStream_t handle) {
  thread_local const Stream per_thread{new_handle()};
  if (handle == nullptr || handle == cudaStreamLegacy) return {};
  if (handle == cudaStreamPerThread) return per_thread;
  const auto found = markers().find(handle);
  return {address_of(handle),
          found == markers().end() || (found->second.flags & cudaStreamNonBlocking) == 0};
}

cudaError_t runtime::on_default_stream(const Work& work) {
  return enter([&] { return work({.stack = call_stack()}); });
}

cudaError_t cudaDeviceSynchronize() {
  return wait([] { return Sync{Sync::host_waits_for_device}; });
}

WARPLAB_EXPORT cudaError_t cudaThreadSynchronize() {
  return cudaDeviceSynchronize();
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return wait([&] { return Sync{Sync::host_waits_for_stream, stream_of(stream)}; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return wait([&] { return Sync{Sync::host_waits_for_event, {}, address_of(event)}; });
}

// The work is always done, so a query succeeds, and tells the host as much as a wait would.

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return cudaStreamSynchronize(stream);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return cudaEventSynchronize(event);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return enter([&] {
    order_on_stream({Sync::stream_waits_for_event, stream_of(stream), address_of(event)},
                    (flags & cudaEventWaitExternal) != 0);
    return cudaSuccess;
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_marker(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_marker(stream, flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return create_marker(stream, flags);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return destroy_marker(stream);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return answer(flags, [&] { return markers().contains(stream) ? markers()[stream].flags : 0; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t /*stream*/, int* priority) {
  return answer(priority, [] { return 0; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  for (int* bound : {least, greatest}) {
    if (bound != nullptr) *bound = 0;
  }
  return enter([] { return cudaSuccess; });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call_in_stream(stream, [=] { function(data); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  refuse_capture(stream, "cudaStreamAddCallback in a graph");
  return call_in_stream(stream, [=] { callback(stream, cudaSuccess, data); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return create_marker(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_marker(event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return destroy_marker(event);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return enter([&] {
    if (!markers().contains(event)) return cudaErrorInvalidResourceHandle;
    markers()[event].recorded = true;
    order_on_stream({Sync::record_event, stream_of(stream), address_of(event)},
                    (flags & cudaEventRecordExternal) != 0);
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return enter([&] {
    for (cudaEvent_t event : {start, stop}) {
      const Marker marker = markers().contains(event) ? markers()[event] : Marker{};
      if (!marker.recorded || (marker.flags & cudaEventDisableTiming) != 0)
        return cudaErrorInvalidResourceHandle;
    }
    driver().note(
        "Event times are not GPU times: the simulator has no clock, and always says 1 ms.");
    *milliseconds = 1;
    return cudaSuccess;
  });
}
