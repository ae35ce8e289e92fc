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
std::span<const Logged> take_logged(const std::uint8_t*& next, std::size_t count) {
  return {reinterpret_cast<const Logged*>(std::exchange(next, next + count * sizeof(Logged))),
          count};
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
  entries_.push_back({range, &op, whole ? 0 : lanes});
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

void WriteLog::apply() {
  const std::uint8_t* next = payload_.data();
  for (const auto& entry : entries_) {
    const Op& op = *entry.op;
    if (op.action == Action::atomic) {
      with_element(op, [&]<typename Element>(Element) {
        for (const auto& [place, first, second] : take_logged<LoggedAtomic>(next, entry.lanes))
          update<Element>(op, place, first, second);
      });
      continue;
    }
    with_size(op.memory.bytes(), [&](auto bytes) {
      if (entry.lanes == 0) {
        std::memcpy(entry.range.first, std::exchange(next, next + warp_size * bytes),
                    warp_size * bytes);
      }
      for (const auto& store : take_logged<LoggedStore<bytes>>(next, entry.lanes))
        std::memcpy(store.place, store.value.data(), bytes);
    });
  }
  entries_.clear();
  hulls_.clear();
  used_ = 0;
}

}  // namespace warplab::sim
