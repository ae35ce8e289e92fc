#include "analysis/streams/stream_order.hpp"

#include <algorithm>

namespace warplab {

bool StreamOrder::covers(const Clock& clock, const Moment& work) {
  const auto known = clock.find(work.stream.id);
  return known != clock.end() && known->second >= work.time;
}

void StreamOrder::join(Clock& clock, const Clock& other) const {
  for (const auto& [stream, time] : other) clock[stream] = std::max(clock[stream], time);
  std::erase_if(clock, [&](const auto& entry) {
    return before_host({{entry.first}, entry.second});
  });
}

/// Whatever is put in the legacy stream waits for all blocking streams, and they wait for it.
StreamOrder::Clock& StreamOrder::enter(Stream stream) {
  constexpr Stream legacy;
  Clock& clock = streams_[stream.id];
  if (stream.blocking) join(clock, stream.id == legacy.id ? blocking_ : streams_[legacy.id]);
  return clock;
}

StreamOrder::Moment StreamOrder::enqueue(Stream stream) {
  pending_[stream.id] = ++now_;
  enter(stream);
  acquire(stream, {{stream.id, now_}});
  return {stream, now_};
}

void StreamOrder::acquire(Stream stream, const Clock& clock) {
  join(streams_[stream.id], clock);
  if (stream.blocking) join(blocking_, clock);
}

void StreamOrder::host_acquire(const Clock& clock) {
  for (const auto& [stream, time] : clock) host_[stream] = std::max(host_[stream], time);
  join(pending_, {});
}

void StreamOrder::synchronize(const Sync& call) {
  switch (call.kind) {
    case Sync::record_event: events_[call.event] = enter(call.stream); break;
    case Sync::stream_waits_for_event:
      enter(call.stream);
      acquire(call.stream, events_[call.event]);
      break;
    case Sync::host_waits_for_event: host_acquire(events_[call.event]); break;
    case Sync::host_waits_for_stream: host_acquire(enter(call.stream)); break;
    case Sync::host_waits_for_device: pending_.clear(); break;
  }
  if (idle()) *this = {};
}

bool StreamOrder::before(const Moment& work, Stream stream) const {
  return work.stream.id == stream.id || before_host(work) || covers(streams_.at(stream.id), work);
}

}  // namespace warplab
