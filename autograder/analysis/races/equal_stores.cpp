#include "analysis/races/equal_stores.hpp"

#include <algorithm>

namespace warplab {
namespace {

Address run_holding(const std::uint8_t* place) {
  return reinterpret_cast<Address>(place) / sim::max_access_bytes;
}

}  // namespace

void EqualStores::add(const std::uint8_t* place, const Moment& store) {
  std::vector<Stores>& known = stores_[run_holding(place)];
  for (Stores& stores : known) {
    if (stores.warp != store.warp) continue;
    if (stores.time == store.time) stores.lanes |= lane_bit(store.lane);
    if (has_lane(stores.lanes, store.lane)) return;
  }
  known.push_back({store.time, store.warp, lane_bit(store.lane)});
}

void EqualStores::clear() {
  if (!stores_.empty()) stores_.clear();
}

bool EqualStores::any_before(const std::uint8_t* place, HappensBefore& order, const sim::Warp& warp,
                             int lane) const {
  const auto known = stores_.find(run_holding(place));
  return known != stores_.end() && std::ranges::any_of(known->second, [&](const Stores& stores) {
           for (const int other : sim::LanesOf{stores.lanes}) {
             if (order.order({warp.block->index, stores.warp, other, stores.time}, warp, lane) >=
                 Order::synchronized)
               return true;
           }
           return false;
         });
}

}  // namespace warplab
