#pragma once

#include <cstdint>
#include <map>

#include "model/plan.hpp"

namespace warplab {

/// Happens-before between the host and the work in streams, by CUDA's rules.
///
/// All host threads share one clock. They may order themselves in ways that we do not see, so what
/// one has waited for counts for all. The host issues every later call, so what it has waited for
/// comes before them all, and the other clocks need not repeat it.
class StreamOrder {
 public:
  /// A vector clock: for each stream, the time of its latest work that is known to be done.
  using Clock = std::map<std::uint64_t, std::uint64_t>;

  /// One call's work.
  struct Moment {
    Stream stream;
    std::uint64_t time = 0;
  };

  Moment enqueue(Stream stream);
  void synchronize(const Sync& call);

  /// What is done by the time that a stream's latest work is.
  [[nodiscard]] const Clock& clock_of(Stream stream) { return streams_[stream.id]; }

  /// A stream's latest work, or the host, has seen a flag that was set at `clock`.
  void acquire(Stream stream, const Clock& clock);
  void host_acquire(const Clock& clock);

  [[nodiscard]] bool before_host(const Moment& work) const { return covers(host_, work); }

  /// Whether `work` comes before the latest work of `stream`.
  [[nodiscard]] bool before(const Moment& work, Stream stream) const;

  /// Whether the host has waited for all work. A Sync that leaves it so starts time afresh.
  [[nodiscard]] bool idle() const { return pending_.empty(); }

 private:
  static bool covers(const Clock& clock, const Moment& work);
  void join(Clock& clock, const Clock& other) const;
  Clock& enter(Stream stream);

  std::uint64_t now_ = 0;
  Clock host_;
  Clock pending_;   // All work that the host has not waited for.
  Clock blocking_;  // All work in blocking streams.
  std::map<std::uint64_t, Clock> streams_;
  std::map<std::uint64_t, Clock> events_;
};

}  // namespace warplab
