#include "analysis/races/races.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/access_words.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

using Record = AccessHistory::Record;
using Slot = AccessHistory::Slot;
using sim::Action;
using sim::LanesOf;

constexpr int word_shift = 2;

bool is_strong(const sim::Access& access) {
  const sim::Ordering& ordering = access.op->ordering;
  return ordering.strong && !(ordering.is_volatile && access.space == ptx::StateSpace::shared);
}

Slot slot_of(const sim::Access& access, AtomicIdiom idiom) {
  if (access.op->action == Action::load)
    return is_strong(access) || idiom == AtomicIdiom::guess ? Slot::strong_load : Slot::plain_load;
  return is_strong(access) ? Slot::strong_store : Slot::plain_store;
}

/// The slots, as bits, whose accesses conflict with one that belongs in `slot`.
Mask rivals_of(Slot slot, bool block_scoped) {
  constexpr Mask plain_store = 1 << Slot::plain_store;
  constexpr Mask plain_loads = 3 << Slot::plain_load;
  constexpr Mask strong_stores = 3 << Slot::strong_store;
  const Mask scoped = block_scoped ? strong_stores : 0;
  if (slot == Slot::plain_store) return (1 << Slot::slots) - 1;
  if (slot == Slot::plain_load) return plain_store | strong_stores;
  return plain_store | scoped | (slot == Slot::strong_store ? plain_loads : 0);
}

HappensBefore::Moment moment_of(const AccessHistory::Stamp& stamp, int lane) {
  return {stamp.block, static_cast<int>(stamp.warp), lane, stamp.time};
}

/// Settles the common cases for one warp from a record's stamp alone. The loops over lanes take a
/// copy of it, which the compiler can keep in registers.
struct Viewpoint {
  const AccessHistory::Stamp* stamps;
  Record floor;
  int warp;
  std::uint64_t block;
  Time barrier;

  enum Distance : std::uint8_t { ordered, same_warp, same_block, other_block };

  /// How unlikely it is that a record is ordered before this block's next accesses.
  [[nodiscard]] Distance distance(Record record) const {
    if (record < floor) return ordered;
    const AccessHistory::Stamp& stamp = stamps[(record - floor) >> AccessHistory::stamp_shift];
    if (stamp.block != block) return other_block;
    if (stamp.time < barrier) return ordered;
    return stamp.warp != warp ? same_block : same_warp;
  }

  /// The same for one lane, whose own earlier accesses are ordered too.
  [[nodiscard]] Distance distance(Record record, Record lane) const {
    const Distance found = distance(record);
    return found == same_warp && (record & AccessHistory::lane_bits) == lane ? ordered : found;
  }
};

/// Checks one request's lanes in one region against its history, and adds them to it.
class RequestCheck {
 public:
  RequestCheck(const sim::Access& access, const sim::Region& region, AccessHistory& history,
               Record stamp, const AtomicIdiom* idioms, FellowStores& fellows, HappensBefore& order,
               FaultLog& log)
      : access_(access),
        warp_(*access.warp),
        region_(region),
        history_(history),
        stamp_(stamp),
        view_{history.stamps(), history.floor(), warp_.index, warp_.block->index,
              order.last_barrier(*warp_.block)},
        idioms_(idioms),
        fellows_(fellows),
        order_(order),
        log_(log),
        slot_(slot_of(access, idioms[history.stamp(stamp).op])) {
    if (skew_ != 0) {
      std::ranges::transform(access.offsets, skewed_.begin(), [&](auto at) { return at + skew_; });
      places_ = skewed_.data();
    }
    AccessHistory::Shadow& shadow = history.shadow(region);
    shadow.block_scoped |=
        access.op->ordering.block_scope && access.space == ptx::StateSpace::global;
    const int shift = access.bytes >= 4 ? word_shift : 0;
    AccessHistory::Layer& own = shift == word_shift ? shadow.words : shadow.bytes;
    const auto open = [&](AccessHistory::Cells& cells) {
      const std::size_t count = ((region.extent.bytes + skew_) >> shift) + 1;
      if (!cells.records) cells = {sim::Zeroed<Record>(count), count};
      cells.newest = std::max(cells.newest, stamp);
      return cells.records.data();
    };
    last_ = open(own[slot_]);
    if (slot_ != Slot::plain_store) {
      earlier_ = open(own[slot_ + 1]);
      own[slot_ + 1].newest = own[slot_].newest;
    }
    for (const int slot : LanesOf{rivals_of(slot_, shadow.block_scoped)}) {
      add_rival(shadow.words, word_shift, slot);
      add_rival(shadow.bytes, 0, slot);
    }
  }

  void run(Mask lanes) {
    sim::with_size(access_.bytes, [&](auto bytes) { run_sized<decltype(bytes)::value>(lanes); });
  }

 private:
  struct Rival {
    const AccessHistory::Layer* layer;
    const Record* records;
    int shift;
    int slot;
  };

  [[nodiscard]] const sim::Op& op_of(const AccessHistory::Stamp& stamp) const {
    return warp_.block->grid->kernel.ops[stamp.op];
  }

  void add_rival(const AccessHistory::Layer& layer, int shift, int slot) {
    if (layer[slot].newest >= view_.floor)
      rivals_[rival_count_++] = {&layer, layer[slot].records.data(), shift, slot};
  }

  /// Sifts out the few lanes that need a full check, then goes through the lanes in order, since
  /// they may race with each other.
  template <int Bytes>
  void run_sized(Mask lanes) {
    Mask doubtful = 0;
    for (const Rival& rival : std::span(rivals_.data(), rival_count_)) {
      if (rival.records == last_) {
        if (slot_ != Slot::plain_store) doubtful = lanes;
      } else {
        doubtful |= rival.shift == 0 ? sift<Bytes, 0>(rival.records, lanes)
                                     : sift<Bytes, word_shift>(rival.records, lanes);
      }
    }
    constexpr int shift = Bytes >= 4 ? word_shift : 0;
    if (slot_ == Slot::plain_store) return keep_last<(Bytes >> shift), shift>(lanes, doubtful);
    keep_two<(Bytes >> shift), shift>(doubtful | without_repeats(lanes), doubtful);
  }

  /// The lanes whose cells hold a record that is not plainly ordered before them.
  template <int Bytes, int Shift>
  [[nodiscard]] Mask sift(const Record* records, Mask lanes) const {
    const Viewpoint view = view_;
    const std::uint64_t* const offsets = places_;
    Mask doubtful = 0;
    for (const int lane : LanesOf{lanes}) {
      const Record* const cells = records + (offsets[lane] >> Shift);
      for (int cell = 0; cell < std::max(Bytes >> Shift, 1); ++cell) {
        if (view.distance(cells[cell], lane) != Viewpoint::ordered) doubtful |= lane_bit(lane);
      }
    }
    return doubtful;
  }

  /// A cell keeps two records, so of neighbouring lanes at one address only the last two count.
  [[nodiscard]] Mask without_repeats(Mask lanes) const {
    const std::uint64_t* const offsets = places_;
    if (offsets[0] != offsets[2]) return lanes;
    Mask as_next = 0;
    for (int lane = 0; lane + 1 < warp_size; ++lane)
      as_next |= static_cast<Mask>(offsets[lane] == offsets[lane + 1]) << lane;
    as_next &= lanes >> 1;
    return lanes & ~(as_next & as_next >> 1);
  }

  template <int Cells, int Shift>
  void keep_last(Mask lanes, Mask doubtful) {
    const Viewpoint view = view_;
    const std::uint64_t* const offsets = places_;
    Record* const records = last_;
    const Record stamp = stamp_;
    for (const int lane : LanesOf{lanes}) {
      Record* const last = records + (offsets[lane] >> Shift);
      bool plain = !has_lane(doubtful, lane);
      for (int cell = 0; cell < Cells; ++cell)
        plain = plain && view.distance(last[cell], lane) == Viewpoint::ordered;
      std::fill_n(last, Cells, plain ? stamp | lane : check(lane));
    }
  }

  template <int Cells, int Shift>
  void keep_two(Mask lanes, Mask doubtful) {
    const Viewpoint view = view_;
    const std::uint64_t* const offsets = places_;
    Record* const last = last_;
    Record* const earlier = earlier_;
    const Record stamp = stamp_;
    for (const int lane : LanesOf{lanes}) {
      const Record record = has_lane(doubtful, lane) ? check(lane) : stamp | lane;
      const std::uint64_t first = offsets[lane] >> Shift;
      for (std::uint64_t cell = first; cell < first + Cells; ++cell) {
        const Record displaced = std::exchange(last[cell], record);
        const Viewpoint::Distance distance = view.distance(displaced, lane);
        if (distance != Viewpoint::ordered && distance >= view.distance(earlier[cell]))
          earlier[cell] = displaced;
      }
    }
  }

  /// Reports the races of one lane, and gives its record.
  [[gnu::noinline]] Record check(int lane) {
    const std::uint64_t first = places_[lane];
    const std::uint64_t last = first + access_.bytes - 1;
    Record record = stamp_ | lane;
    for (const Rival& rival : std::span(rivals_.data(), rival_count_)) {
      Record seen = 0;
      for (auto cell = first >> rival.shift; cell <= last >> rival.shift; ++cell) {
        const Record other = rival.records[cell];
        if (other >= view_.floor && other != seen) examine(rival, cell, other, lane, record);
        seen = other;
      }
    }
    return record;
  }

  [[nodiscard]] bool is_ordered(Record other, int lane) const {
    const int other_lane = static_cast<int>(other & AccessHistory::lane_bits);
    return order_.ordered(moment_of(history_.stamp(other), other_lane), warp_, lane);
  }

  /// Whether the lane overwrites a counter after the last ticket has been drawn from it.
  [[nodiscard]] bool resets_counter(const Rival& rival, std::uint64_t cell, int lane) const {
    if (slot_ != Slot::plain_store || rival.slot != Slot::strong_store + 1) return false;
    const Record last = (*rival.layer)[Slot::strong_store].records[cell];
    return idioms_[history_.stamp(last).op] == AtomicIdiom::ticket && is_ordered(last, lane);
  }

  /// Marks `record` as one of many, if it only stores the value that another thread stored.
  void examine(const Rival& rival, std::uint64_t cell, Record other, int lane, Record& record) {
    const AccessHistory::Stamp& stamp = history_.stamp(other);
    const int other_lane = static_cast<int>(other & AccessHistory::lane_bits);
    if (is_ordered(other, lane) || resets_counter(rival, cell, lane)) return;
    const sim::Op& op = *access_.op;
    const sim::Op& other_op = op_of(stamp);
    const std::uint8_t* const place = region_.data + access_.offsets[lane];
    if (rival.slot >= Slot::strong_store && slot_ >= Slot::strong_store &&
        (stamp.block == warp_.block->index ||
         !(op.ordering.block_scope || other_op.ordering.block_scope))) {
      return;
    }
    if (op.action == Action::store && other_op.action == Action::store &&
        stores_the_same(rival, cell, other, lane)) {
      record |= AccessHistory::one_of_many;
      fellows_.add(place, moment_of(history_.stamp(stamp_), lane));
      if (stamp.block == warp_.block->index) fellows_.add(place, moment_of(stamp, other_lane));
      return;
    }
    // Threads that all store one value may all read it back, in any order.
    if (op.action == Action::load && (other & AccessHistory::one_of_many) != 0 &&
        fellows_.any_before(place, order_, warp_, lane)) {
      return;
    }
    if (other_op.action == Action::load && (record & AccessHistory::one_of_many) != 0) return;
    if (std::exchange(reported_lane_, lane) == lane && reported_op_ == &other_op) return;
    reported_op_ = &other_op;
    log_.report(Kind::race, &op, &other_op, 1, [&] { return describe(stamp, other_lane, lane); });
  }

  [[nodiscard]] bool stores_the_same(const Rival& rival, std::uint64_t cell, Record other,
                                     int lane) const {
    const std::uint64_t offset = access_.offsets[lane];
    const int other_lane = static_cast<int>(other & AccessHistory::lane_bits);
    const bool same_request =
        other >> AccessHistory::stamp_shift == stamp_ >> AccessHistory::stamp_shift &&
        other_lane < lane && has_lane(access_.lanes, other_lane) &&
        access_.offsets[other_lane] == offset;
    const std::uint8_t* before =
        same_request ? access_.stored[other_lane].data() : region_.data + offset;
    for (int byte = 0; byte < access_.bytes; ++byte) {
      const auto at = (places_[lane] + byte) >> rival.shift;
      if (at >= cell && rival.records[at] == other && before[byte] != access_.stored[lane][byte])
        return false;
    }
    return true;
  }

  [[nodiscard]] Finding describe(const AccessHistory::Stamp& other, int other_lane,
                                 int lane) const {
    const Launch& launch = warp_.block->grid->launch;
    const auto [array, offset] = array_of(access_, region_, lane);
    const char* suggestion =
        other.block != warp_.block->index
            ? "No barrier reaches across blocks. Give each block its own output, use an atomic, or "
              "do the first step in an earlier launch or memset. A flag needs `__threadfence()` "
              "before it is set "
              "and after it is seen."
        : other.warp != warp_.index
            ? "If one should see the other's result, all threads must pass `__syncthreads()` "
              "between the two. If not, give each thread a place of its own, or use an atomic."
            : "Even the lanes of one warp may run apart, and `volatile` does not order them. Put "
              "`__syncwarp()` or `__syncthreads()` between the two, or give each lane its own "
              "place.";
    Finding finding = sim::finding_at(
        launch, *access_.op, Kind::race,
        fmt::format("{} {} byte {} of {}, which {} {} on line {}, and nothing orders the two",
                    sim::thread_name(warp_, lane), verb_of(*access_.op), grouped(offset), array,
                    sim::thread_name(launch, other.block, other.warp * warp_size + other_lane),
                    verb_of(op_of(other)), op_of(other).site->where.line),
        suggestion);
    finding.other = op_of(other).site->where;
    return finding;
  }

  const sim::Access& access_;
  const sim::Warp& warp_;
  const sim::Region& region_;
  const AccessHistory& history_;
  const Record stamp_;
  const Viewpoint view_;
  const AtomicIdiom* idioms_;
  FellowStores& fellows_;
  HappensBefore& order_;
  FaultLog& log_;
  const Slot slot_;
  // Cells are counted from the word that holds the region's first byte, wherever in it that lies.
  const std::uint64_t skew_ = region_.extent.address % (1 << word_shift);
  std::array<std::uint64_t, warp_size> skewed_;
  const std::uint64_t* places_ = access_.offsets.data();
  Record* last_ = nullptr;
  Record* earlier_ = nullptr;
  std::array<Rival, std::size_t{2} * Slot::slots> rivals_;
  std::size_t rival_count_ = 0;
  int reported_lane_ = -1;
  const sim::Op* reported_op_ = nullptr;
};

}  // namespace

void Races::on_launch(const sim::Grid& grid) {
  std::vector<AtomicIdiom>& idioms = idioms_by_kernel_[&grid.kernel];
  if (idioms.empty()) idioms = atomic_idioms(grid.kernel);
  idioms_ = idioms.data();
  global_.forget_and_shrink();
  shared_.clear();
}

void Races::on_block_start(sim::Block& block) {
  shared_.resize(std::max<std::size_t>(shared_.size(), block.slot + 1));
  recent_.resize(std::max<std::size_t>(recent_.size(), block.warps.back().slot + 1));
  fellows_.resize(shared_.size());
  shared_[block.slot].forget();
  for (FellowStores& stores : fellows_[block.slot]) stores.clear();
}

void Races::on_barrier(sim::Block& block, const sim::Barrier& barrier) {
  if (barrier.threads != 0) return;
  shared_[block.slot].forget();
  fellows_[block.slot].back().clear();
}

Record Races::stamp(AccessHistory& history, const sim::Access& access) {
  const sim::Warp& warp = *access.warp;
  auto& recent = recent_[warp.slot];
  const std::size_t op = warp.block->grid->kernel.index_of(*access.op);
  Record& record = recent[op % recent.size()];
  if (history.remembers(record)) {
    const AccessHistory::Stamp& old = history.stamp(record);
    if (old.op == op && old.block == warp.block->index && old.warp == warp.index &&
        old.time >= order_.last_sync(warp)) {
      return record;
    }
  }
  return record = history.add(
             {warp.block->index, static_cast<std::uint64_t>(warp.index), order_.now(), op});
}

void Races::on_access(const sim::Access& access) {
  if (access.space != ptx::StateSpace::global && access.space != ptx::StateSpace::shared) return;
  const bool shared = access.space == ptx::StateSpace::shared;
  const int slot = access.warp->block->slot;
  AccessHistory& history = shared ? shared_[slot] : global_;
  FellowStores& fellows = fellows_[slot][shared ? 1 : 0];
  const Record record = stamp(history, access);
  for (const auto& [region, lanes] : access.pieces) {
    RequestCheck(access, *region, history, record, idioms_, fellows, order_, log_).run(lanes);
  }
}

}  // namespace warplab
