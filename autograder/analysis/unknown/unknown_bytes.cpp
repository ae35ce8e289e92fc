#include "analysis/unknown/unknown_bytes.hpp"

#include <algorithm>
#include <cstring>

namespace warplab {

Mask UnknownBytes::lanes_in_doubt(const sim::Access& access, Mask lanes) const {
  const std::array<std::uint64_t, 2> known{at_start_, at_start_};
  const std::uint8_t* const changed = changed_.data();
  Mask doubtful = 0;
  sim::with_size(access.bytes, [&](auto bytes) {
    for (const int lane : sim::LanesOf{lanes}) {
      if (std::memcmp(changed + access.offsets[lane], known.data(), bytes) != 0)
        doubtful |= lane_bit(lane);
    }
  });
  return doubtful;
}

std::uint64_t UnknownBytes::get(std::uint64_t offset, int bytes) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &changed_[offset], sizeof bits);  // `changed_` has room for this.
  return (bits ^ at_start_) & (~std::uint64_t{0} >> (64 - 8 * bytes));
}

void UnknownBytes::set(std::uint64_t offset, int bytes, std::uint64_t unknown, Origin origin) {
  const std::uint64_t bits = unknown ^ at_start_;
  std::memcpy(&changed_[offset], &bits, bytes);
  if (unknown == 0) return;
  if (!origins_) origins_ = sim::Zeroed<Origin>(size_ / 4);
  origins_[offset / 4] = origins_[(offset + bytes - 1) / 4] = origin;
}

void UnknownBytes::set_known(std::uint64_t offset, std::uint64_t bytes) {
  if (bytes == size_) {  // Most inputs, which then need no shadow at all.
    at_start_ = 0;
    changed_ = sim::Zeroed<std::uint8_t>(size_ + 8);
    origins_ = {};
  } else {
    std::memset(&changed_[offset], static_cast<std::uint8_t>(at_start_), bytes);
  }
}

void UnknownBytes::set_known(const sim::Access& access, Mask lanes) {
  const std::array<std::uint64_t, 2> known{at_start_, at_start_};
  std::uint8_t* const changed = changed_.data();
  sim::with_size(access.bytes, [&](auto bytes) {
    for (const int lane : sim::LanesOf{lanes})
      std::memcpy(changed + access.offsets[lane], known.data(), bytes);
  });
}

void UnknownBytes::reset() {
  std::memset(changed_.data(), 0, size_);
  origins_ = {};
}

std::optional<std::uint64_t> UnknownBytes::find(std::uint64_t offset, std::uint64_t bytes,
                                                bool with_origin) const {
  if (with_origin && !origins_) return std::nullopt;
  for (std::uint64_t at = offset; at < offset + bytes; ++at) {
    if (changed_[at] != static_cast<std::uint8_t>(at_start_) && (origin(at) != 0) == with_origin)
      return at;
  }
  return std::nullopt;
}

bool UnknownBytes::untouched(std::uint64_t offset, std::uint64_t bytes) const {
  const std::uint8_t* first = &changed_[offset];
  return at_start_ != 0 && !origins_ &&
         std::all_of(first, first + bytes, [](std::uint8_t bits) { return bits == 0; });
}

}  // namespace warplab
