// Graphs that are captured from streams. A graph is its calls in the order they were made, and
// each instance of it makes them again in streams and with events of its own.
#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "runtime/missing.hpp"
#include "runtime/streams.hpp"

using namespace warplab;
using namespace warplab::runtime;

namespace {

/// A captured call: work in `order.stream`, or else `order` itself.
struct Node {
  Sync order;
  bool external = false;
  Work work{};
  CallStack stack{};
};

using Graph = std::vector<Node>;

struct Graphs {
  std::map<const void*, Graph> nodes;              ///< Of each graph, and each instance of one.
  std::map<std::uint64_t, cudaGraph_t> capturing;  ///< By stream or event.
};

Graphs& graphs() {
  static auto& all = *new Graphs;  // Outlives the program's destructors.
  return all;
}

template <typename Handle>
Handle add_graph(const Graph& nodes) {
  const auto handle = static_cast<Handle>(pointer_to(new_handle()));
  graphs().nodes[handle] = nodes;
  return handle;
}

template <typename Body>
cudaError_t with_graph(const void* handle, Body body) {
  return enter([&] {
    const auto found = graphs().nodes.find(handle);
    return found == graphs().nodes.end() ? cudaErrorInvalidValue : body(found->second);
  });
}

cudaError_t destroy_graph(const void* handle) {
  return enter(
      [&] { return graphs().nodes.erase(handle) != 0 ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaGraph_t capture_of(std::uint64_t stream_or_event) {
  const auto found = graphs().capturing.find(stream_or_event);
  return found == graphs().capturing.end() ? nullptr : found->second;
}

cudaGraph_t capture_of(cudaStream_t stream) {
  return capture_of(stream_of(stream).id);
}

/// All of a launch comes after the earlier work of its stream, and after the instance's last
/// launch in any stream.
void launch_graph(const Graph& nodes, std::uint64_t instance, Stream stream) {
  const auto own = [&](std::uint64_t handle) { return instance << 32 | handle; };
  const auto order = [&](Stream first, Stream second) {
    driver().synchronize({Sync::record_event, first, instance});
    driver().synchronize({Sync::stream_waits_for_event, second, instance});
  };
  std::set<std::uint64_t> branches;
  for (const Node& node : nodes) branches.insert(own(node.order.stream.id));

  driver().synchronize({Sync::stream_waits_for_event, stream, instance});
  for (const std::uint64_t branch : branches) order(stream, {branch, false});
  for (const Node& node : nodes) {
    const Sync& call = node.order;
    const Stream branch{own(call.stream.id), false};
    if (!node.work) {
      driver().synchronize({call.kind, branch, node.external ? call.event : own(call.event)});
    } else if (enter([&] {
                 return node.work({branch, Queue::graph, node.stack});
               }) != cudaSuccess) {
      break;
    }
  }
  for (const std::uint64_t branch : branches) order({branch, false}, stream);
  driver().synchronize({Sync::record_event, stream, instance});
}

}  // namespace

cudaError_t runtime::on_stream(cudaStream_t stream, Work work, CallStack stack) {
  return enter([&] {
    if (capture_of(stream) == nullptr) return work({stream_of(stream), Queue::asynchronous, stack});
    graphs().nodes[capture_of(stream)].push_back(
        {.order = {.stream = stream_of(stream)}, .work = std::move(work), .stack = stack});
    return cudaSuccess;
  });
}

/// A stream that waits for a captured event joins the capture.
void runtime::order_on_stream(const Sync& call, bool external) {
  if (call.kind == Sync::record_event) {
    graphs().capturing[call.event] = external ? nullptr : capture_of(call.stream.id);
  } else if (capture_of(call.event) != nullptr) {
    graphs().capturing[call.stream.id] = capture_of(call.event);
  }
  if (capture_of(call.stream.id) == nullptr) return driver().synchronize(call);
  graphs().nodes[capture_of(call.stream.id)].push_back({call, capture_of(call.event) == nullptr});
}

void runtime::refuse_capture(cudaStream_t stream, const char* call) {
  enter_always([&] {
    if (capture_of(stream) != nullptr) missing_call(call);
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return enter([&] {
    if (stream == nullptr || stream == cudaStreamLegacy) return cudaErrorStreamCaptureUnsupported;
    if (capture_of(stream) != nullptr) return cudaErrorIllegalState;
    graphs().capturing[stream_of(stream).id] = add_graph<cudaGraph_t>({});
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return enter([&] {
    if (capture_of(stream) == nullptr) return cudaErrorIllegalState;
    *graph = capture_of(stream);
    std::erase_if(graphs().capturing, [&](const auto& entry) { return entry.second == *graph; });
    return cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return answer(status, [&] {
    return capture_of(stream) != nullptr ? cudaStreamCaptureStatusActive
                                         : cudaStreamCaptureStatusNone;
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
  return answer(graph, [] { return add_graph<cudaGraph_t>({}); });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return with_graph(graph, [&](const Graph& nodes) {
    return answer(clone, [&] { return add_graph<cudaGraph_t>(nodes); });
  });
}

/// Only counts them.
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count) {
  if (nodes != nullptr) missing_call("cudaGraphNode_t");
  return with_graph(graph, [&](const Graph& calls) {
    return answer(count, [&] {
      return std::ranges::count_if(calls,
                                   [](const Node& node) { return node.work || node.external; });
    });
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* instance, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return with_graph(graph, [&](const Graph& nodes) {
    return answer(instance, [&] { return add_graph<cudaGraphExec_t>(nodes); });
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(instance, graph, flags);
}

/// As with any launch, a kernel's fault is for a later call to return.
cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  refuse_capture(stream, "cudaGraphLaunch in a graph");
  return with_graph(instance, [&](const Graph& nodes) {
    launch_graph(nodes, address_of(instance), stream_of(stream));
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return destroy_graph(graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) {
  return destroy_graph(instance);
}
