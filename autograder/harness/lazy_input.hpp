#pragma once

#include <cstdint>
#include <set>

#include "harness/workload.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Draws random inputs just where kernels read them, for a size that is too large to draw whole.
class LazyInput : public sim::Observer {
 public:
  explicit LazyInput(const Workload& workload) : workload_(workload) {}

  void on_access(const sim::Access& access) override;

 private:
  void draw_around(Address address, const sim::Region& region);

  const Workload& workload_;
  std::set<Address> drawn_;  // Where each stretch starts.
};

}  // namespace warplab
