#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "harness/workload.hpp"
#include "simulator/executor.hpp"

namespace warplab {

/// Decides how long a block of the sample at a large size may run. Most need only repeat a loop.
/// Those of a new kernel should end, and so should long ones of a grid that may have been capped,
/// since that shows only in how little they load.
class BlockPatience : public sim::Observer {
 public:
  BlockPatience(sim::Environment& environment, const Workload& workload)
      : environment_(environment), workload_(workload) {}

  void prepare(const Launch& launch, bool is_new);
  void on_access(const sim::Access& access) override;

 private:
  sim::Environment& environment_;
  const Workload& workload_;
  std::uint64_t share_of_input_ = 0;  // Of a block, in bytes, while its grid may be capped.
  std::map<std::pair<std::uint64_t, const sim::Region*>, Address> first_loads_;  // By block.
};

}  // namespace warplab
