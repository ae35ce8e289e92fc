#pragma once

#include <deque>
#include <map>
#include <vector>

#include "forecast/route.hpp"
#include "forecast/step.hpp"

namespace warplab::forecast {

/// What each warp of a block runs on the GPU, in order.
using BlockStream = std::vector<std::vector<Step>>;

/// Turns a launch's traces of PTX into streams of machine code, with the traces' addresses.
class Streams {
 public:
  Streams(const LaunchSample& sample, const Listing& listing, const Machine& machine);

  /// Of one of the sample's blocks. It is made when first asked for, and lives as long as this.
  const BlockStream& of(std::size_t block);

 private:
  std::vector<Step> warp_stream(const BlockTrace& block, const std::vector<Event>& events);
  void give_access(Step& step, const BlockTrace& block, const Event& event);
  void give_own_access(Step& step);

  const LaunchSample& sample_;
  const Listing& listing_;
  CodeGraph graph_;
  std::vector<std::vector<Step>> node_steps_;
  std::map<Address, std::size_t> users_;  // The traced blocks that have an access with this base.
  std::map<std::vector<Sign>, Route> routes_;
  std::size_t effort_ = 0;
  std::vector<Step> last_stream_;
  std::map<std::pair<const Pattern*, int>, Demand> demands_;  // By place in the listing, too.
  std::map<int, Demand> own_demands_;
  std::map<std::size_t, BlockStream> blocks_;
};

}  // namespace warplab::forecast
