#pragma once

#include <string>

#include "analysis/streams/stream_order.hpp"
#include "simulator/op.hpp"

namespace warplab {

/// What one call has put in a stream.
struct StreamWork {
  Enqueue call;
  StreamOrder::Moment moment;
  StreamOrder::Clock clock;  ///< What is done when this is.
  std::string kernel{};
  bool fenced = false;  ///< A thread of it has passed a fence that reaches beyond its block.
};

/// How a piece of work, or the host, uses some bytes.
struct ByteUse {
  bool writes = false;
  bool strong = false;          ///< Atomic, or the use of a flag.
  const sim::Op* op = nullptr;  ///< If a kernel does.
};

/// One of the two sides of a race.
struct RaceSide {
  const StreamWork* work = nullptr;  ///< Null for the host's own code.
  ByteUse use;
};

/// `later` has used `place`, such as "byte 8 of `table`". The host's line is left to the caller.
Finding describe_stream_race(const RaceSide& later, const RaceSide& earlier,
                             const std::string& place);

}  // namespace warplab
