#pragma once

#include <functional>

#include "runtime/channel.hpp"
#include "runtime/entry.hpp"

/// Streams. Work is done at once, in the order that it is given, which every stream allows. The
/// driver hears where it was put and what waits for what, so that a missing wait can be found.
namespace warplab::runtime {

/// How a call hands over its work.
struct Queue {
  enum Mode : std::uint8_t {
    synchronous,   ///< A call with no "Async" in its name, which still may not wait.
    asynchronous,  ///< This one still may.
    graph,         ///< A launch of a graph never waits.
  };

  Stream stream{};
  Mode mode = synchronous;
  CallStack stack{};

  /// Tells the driver whose the next steps are.
  void enqueue(Enqueue::Work work, Extent memory = {}) const {
    driver().enqueue({work, stream, stack, memory});
  }

  /// The host waits for all that is in the stream.
  void drain() const { driver().synchronize({Sync::host_waits_for_stream, stream}); }
};

using Work = std::function<cudaError_t(const Queue&)>;

/// A number that no other stream, event or graph has.
std::uint64_t new_handle();

/// For the calling thread, as cudaStreamPerThread depends on it.
Stream stream_of(cudaStream_t handle);

/// Does the work of a call that takes no stream.
cudaError_t on_default_stream(const Work& work);

/// Does the work now, unless the stream is being captured: then at each launch of the graph.
cudaError_t on_stream(cudaStream_t stream, Work work, CallStack stack = call_stack());

/// Records an event or makes a stream wait for one, now or in the graph that is being captured.
/// There, an `external` event is the program's own, and any other is only an edge of the graph.
void order_on_stream(const Sync& call, bool external);

/// Ends the run if the stream is being captured, for a call that we cannot put in a graph.
void refuse_capture(cudaStream_t stream, const char* call);

}  // namespace warplab::runtime
