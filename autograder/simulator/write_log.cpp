#include "simulator/write_log.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

/// A longer log is applied sooner than searched.
constexpr std::size_t most_entries_to_search = 256;

template <std::size_t Bytes>
struct LoggedStore {
  std::uint8_t* place;
  std::array<std::uint8_t, Bytes> value;
};

struct LoggedAtomic {
  std::uint8_t* place;
  std::uint64_t first;
  std::uint64_t second;
};

template <typename Logged>
std::span<const Logged> logged_at(const std::uint8_t* first, std::size_t count) {
  return {reinterpret_cast<const Logged*>(first), count};
}

constexpr std::uintptr_t page_bytes = 4096;

/// Pages are dealt out by a hash, so that no stride leaves them all in one part.
std::size_t part_of(const std::uint8_t* place, std::size_t parts) {
  const auto page =
      static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(place) / page_bytes);
  return std::uint64_t{page * 0x9e3779b9U} * parts >> 32;
}

}  // namespace

WriteLog::Range WriteLog::range_of(const Access& access, const Access::Piece& piece) {
  std::uint64_t lowest = access.offsets[first_lane(piece.lanes)];
  std::uint64_t highest = access.consecutive ? access.offsets.back() : lowest;
  for (const int lane : LanesOf{access.consecutive ? 0 : piece.lanes}) {
    lowest = std::min(lowest, access.offsets[lane]);
    highest = std::max(highest, access.offsets[lane]);
  }
  return {piece.region->data + lowest, piece.region->data + highest + access.bytes};
}

std::uint8_t* WriteLog::extend(std::size_t bytes) {
  if (used_ + bytes > payload_.size()) payload_.resize((used_ + bytes) * 3 / 2);
  return &payload_[std::exchange(used_, used_ + bytes)];
}

void WriteLog::add(const Access& access, const Access::Piece& piece) {
  const Op& op = *access.op;
  const Range range = range_of(access, piece);
  auto hull = std::ranges::find(hulls_, piece.region, &Hull::region);
  if (hull == hulls_.end()) hull = hulls_.insert(hull, {piece.region, range});
  hull->range = {std::min(hull->range.first, range.first), std::max(hull->range.end, range.end)};

  const bool whole = access.consecutive && op.action == Action::store;
  const int lanes = std::popcount(piece.lanes);
  entries_.push_back({range, &op, static_cast<std::uint32_t>(used_), whole ? 0 : lanes});
  std::uint8_t* const memory = piece.region->data;
  if (op.action == Action::atomic) {
    const AtomicOperands operands(op, access.warp->registers);
    auto* next = reinterpret_cast<LoggedAtomic*>(extend(lanes * sizeof(LoggedAtomic)));
    for (const int lane : LanesOf{piece.lanes})
      *next++ = {memory + access.offsets[lane], operands.first[lane], operands.second[lane]};
    return;
  }
  with_size(access.bytes, [&](auto bytes) {
    const std::uint8_t* const values = access.stored.all.data();
    if (whole) {
      std::memcpy(extend(warp_size * bytes), values, warp_size * bytes);
      return;
    }
    auto* next = reinterpret_cast<LoggedStore<bytes>*>(extend(lanes * sizeof(LoggedStore<bytes>)));
    for (const int lane : LanesOf{piece.lanes}) {
      next->place = memory + access.offsets[lane];
      std::memcpy(next++->value.data(), values + lane * bytes, bytes);
    }
  });
}

bool WriteLog::may_hold(const Access& access, const Access::Piece& piece) const {
  const auto hull = std::ranges::find(hulls_, piece.region, &Hull::region);
  if (hull == hulls_.end()) return false;
  const Range range = range_of(access, piece);
  return hull->range.meets(range) &&
         (entries_.size() > most_entries_to_search ||
          std::ranges::any_of(entries_, [&](const Entry& it) { return it.range.meets(range); }));
}

void WriteLog::apply(std::size_t part, std::size_t parts) const {
  const auto is_own = [&](const std::uint8_t* place) { return part_of(place, parts) == part; };
  for (const Entry& entry : entries_) {
    const Op& op = *entry.op;
    const std::uint8_t* const payload = &payload_[entry.payload];
    if (entry.lanes == 0) {
      const auto [first, end] = entry.range;
      const std::size_t size = end - first;
      const std::size_t head =
          std::min(size, page_bytes - reinterpret_cast<std::uintptr_t>(first) % page_bytes);
      if (is_own(first)) std::memcpy(first, payload, head);
      if (head != size && is_own(first + head))
        std::memcpy(first + head, payload + head, size - head);
    } else if (op.action == Action::store) {
      with_size(op.memory.bytes(), [&](auto bytes) {
        for (const auto& store : logged_at<LoggedStore<bytes>>(payload, entry.lanes)) {
          if (is_own(store.place)) std::memcpy(store.place, store.value.data(), bytes);
        }
      });
    } else {
      with_element(op, [&]<typename Element>(Element) {
        for (const auto& [place, first, second] : logged_at<LoggedAtomic>(payload, entry.lanes)) {
          if (is_own(place)) update<Element>(op, place, first, second);
        }
      });
    }
  }
}

void WriteLog::clear() {
  entries_.clear();
  hulls_.clear();
  used_ = 0;
  at_watchpoint = {};
}

}  // namespace warplab::sim
