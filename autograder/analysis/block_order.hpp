#pragma once

#include "analysis/fault_log.hpp"
#include "analysis/races/roles.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Gives advice on a launch that ends only because blocks start in the order of their numbers.
class BlockOrder : public sim::Observer {
 public:
  BlockOrder(RoleCache& cache, FaultLog& log) : cache_(cache), log_(log) {}

  void on_launch(const sim::Grid& grid) override;

 private:
  RoleCache& cache_;
  FaultLog& log_;
};

}  // namespace warplab
