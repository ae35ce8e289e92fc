#include "analysis/streams/work.hpp"

#include <fmt/core.h>

#include "analysis/access_words.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

std::string name_of(const StreamWork& work) {
  switch (work.call.work) {
    case Enqueue::launch: return fmt::format("launch of `{}`", plain_name(work.kernel));
    case Enqueue::memset: return "memset";
    case Enqueue::copy:
    case Enqueue::staged_copy: return "copy";
    case Enqueue::host_function: return "host function";
    default: return "call";
  }
}

/// "writes", or for a kernel "writes (line 12)".
std::string deed_of(const RaceSide& side) {
  if (const sim::Op* op = side.use.op) {
    return op->site->own ? fmt::format("{} (line {})", verb_of(*op), op->site->where.line)
                         : std::string(verb_of(*op));
  }
  if (side.work != nullptr && side.work->call.work == Enqueue::allocation) return "allocates";
  if (side.work != nullptr && side.work->call.work == Enqueue::release) return "frees";
  return side.use.writes ? "writes" : "reads";
}

const char* remedy_for(const RaceSide& later, const RaceSide& earlier) {
  if (later.work == nullptr) {
    return "The call returns before its work is done. Wait for that first, with "
           "cudaStreamSynchronize, cudaEventSynchronize or cudaDeviceSynchronize.";
  }
  if (earlier.work->call.work == Enqueue::staged_copy) {
    return "cudaMemcpy from pageable memory may return before the bytes arrive, and this stream "
           "does not wait for the default one. Copy in this stream, or call cudaDeviceSynchronize.";
  }
  if (later.work->call.work == Enqueue::release) {
    return "Freeing memory from a pool waits for nothing. Free it with cudaFreeAsync, in a stream "
           "that has waited for all its users.";
  }
  return "Put both in one stream. Or record an event after the first, and let the second's stream "
         "wait for it with cudaStreamWaitEvent.";
}

}  // namespace

Finding describe_stream_race(const RaceSide& later, const RaceSide& earlier,
                             const std::string& place) {
  const bool on_host = later.work == nullptr;
  return {.kind = Kind::race,
          .message = fmt::format("{} {} {}, which the {} on line {} {}{}",
                                 on_host ? "the host" : "this " + name_of(*later.work),
                                 deed_of(later), place, name_of(*earlier.work),
                                 line_placeholder(earlier.work->call.stack), deed_of(earlier),
                                 on_host ? ", and the host has not waited for that"
                                         : " in another stream, and nothing orders the two"),
          .suggestion = remedy_for(later, earlier),
          .stack = on_host ? CallStack{} : later.work->call.stack,
          .other_stack = earlier.work->call.stack};
}

}  // namespace warplab
