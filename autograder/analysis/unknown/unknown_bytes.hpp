#pragma once

#include <cstdint>
#include <optional>

#include "simulator/observer.hpp"

namespace warplab {

/// Numbers the place where an unknown value was first read. 0 is memory that nothing has written.
using Origin = std::uint32_t;

/// Which bits of one region hold no real value.
class UnknownBytes {
 public:
  explicit UnknownBytes(const sim::Region& region)
      : size_(region.extent.bytes),
        at_start_(region.initialized ? 0 : ~std::uint64_t{0}),
        changed_(size_ + 8) {}

  /// Whether it is certain, without looking, that no bit is unknown.
  [[nodiscard]] bool all_known() const { return at_start_ == 0 && !origins_; }

  /// Those of an access's `lanes` that touch an unknown bit.
  [[nodiscard]] Mask lanes_in_doubt(const sim::Access& access, Mask lanes) const;

  /// The unknown bits of up to 8 bytes.
  [[nodiscard]] std::uint64_t get(std::uint64_t offset, int bytes) const;
  [[nodiscard]] Origin origin(std::uint64_t offset) const {
    return origins_ ? origins_[offset / 4] : 0;
  }

  void set(std::uint64_t offset, int bytes, std::uint64_t unknown, Origin origin);
  void set_known(std::uint64_t offset, std::uint64_t bytes);
  void set_known(const sim::Access& access, Mask lanes);

  /// Back to how the region started. For shared and local memory, which the host cannot write.
  void reset();

  /// The first byte of a range that has an unknown bit, and whose origin is or is not 0.
  [[nodiscard]] std::optional<std::uint64_t> find(std::uint64_t offset, std::uint64_t bytes,
                                                  bool with_origin) const;

  [[nodiscard]] bool untouched(std::uint64_t offset, std::uint64_t bytes) const;

 private:
  std::uint64_t size_;
  std::uint64_t at_start_;
  sim::Zeroed<std::uint8_t> changed_;  // The bits whose state differs from `at_start_`.
  sim::Zeroed<Origin> origins_;        // For each word; allocated when first needed.
};

}  // namespace warplab
