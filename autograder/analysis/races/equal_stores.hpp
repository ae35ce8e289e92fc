#pragma once

#include <unordered_map>
#include <vector>

#include "analysis/races/happens_before.hpp"

namespace warplab {

/// The threads of one block that stored a value which another thread stored there too.
///
/// A read that is ordered after one such store gets that value however the others fall. A read
/// that is ordered after none of them races, even so.
class EqualStores {
 public:
  void add(const std::uint8_t* place, const Moment& store);
  void clear();

  /// Whether one of the stores to `place` is ordered before what a lane does now.
  bool any_before(const std::uint8_t* place, HappensBefore& order, const sim::Warp& warp,
                  int lane) const;

 private:
  struct Stores {
    Time time = 0;
    int warp = 0;
    Mask lanes = 0;
  };

  /// By runs of as many bytes as the widest access, since a read may be of another width.
  std::unordered_map<Address, std::vector<Stores>> stores_;
};

}  // namespace warplab
