#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "model/finding.hpp"
#include "simulator/observer.hpp"
#include "simulator/watchpoint.hpp"

namespace warplab {

/// What is known of the last write to a byte.
struct Writer {
  enum By : std::uint8_t { unknown, nothing, host, kernel };

  By by = unknown;
  SourceLine where{};
  CallStack stack{};         ///< Of the launch, if the line is not the user's.
  std::string thread{};      ///< "thread 3 of block 7", if that is known.
  std::uint64_t writes = 0;  ///< By threads, since the host last set it.
};

/// Remembers who wrote global memory, to explain a wrong result: the last line for each byte that
/// a watched block stored, and everything for the one byte at `watchpoint`.
class Writers : public sim::Observer {
 public:
  void on_access(const sim::Access& access) override;
  void on_host_write(const sim::Span& to) override;
  void on_release(const sim::Region& region) override { regions_.erase(&region); }

  [[nodiscard]] Writer writer(const sim::Region& region, std::uint64_t offset) const;

  /// The first byte of a range that a store ever changed, even if another changed it back.
  [[nodiscard]] std::optional<std::uint64_t> first_change(const sim::Region& region,
                                                          std::uint64_t offset,
                                                          std::uint64_t bytes) const;

  sim::Watchpoint watchpoint;  ///< For the environment, which keeps it up to date.

 private:
  using Mark = std::uint16_t;  // An index into `lines_`, under the `changed` bit.
  static constexpr Mark changed = 0x8000;

  static void mark(const sim::Access& access, Mask lanes, const std::uint8_t* data, Mark* marks,
                   Mark line);

  std::unordered_map<const sim::Region*, sim::Zeroed<Mark>> regions_;
  std::unordered_map<const sim::Site*, Mark> marks_;
  std::vector<SourceLine> lines_{1};
  bool set_by_host_ = false;  // The watchpoint.
};

}  // namespace warplab
