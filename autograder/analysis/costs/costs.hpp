#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/costs/request_cost.hpp"
#include "analysis/ptxas/merging.hpp"
#include "model/cost.hpp"
#include "model/program.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Counts the sectors and wavefronts of each source line, as the machine code would spend them.
class Costs : public sim::Observer {
 public:
  explicit Costs(const Program& program) : program_(program) {}

  void on_launch(const sim::Grid& grid) override;
  void on_access(const sim::Access& access) override;

  /// Forgets the counts. What was worked out from each kernel's code is kept.
  void restart();

  /// In the order of the source.
  [[nodiscard]] std::vector<LineCost> lines() const;

  /// `local-memory` advice for each kernel that has run and that ptxas made spill registers.
  [[nodiscard]] const std::vector<Finding>& spills() const { return spills_; }

 private:
  struct Tally {
    Traffic traffic;
    Example worst;
    std::pair<std::uint64_t, int> worst_warp;  // Its block, and its number there.
  };

  struct OpCosts {
    std::optional<Merge> merge;
    AtomicStyle style;
    std::vector<Tally> tallies;  // By space, once the op has run.
  };

  static void count(const Request& request, const sim::Access& access, OpCosts& costs);

  const Program& program_;
  std::vector<Finding> spills_;
  std::map<const sim::Kernel*, std::vector<OpCosts>> kernels_;
  const sim::Kernel* kernel_ = nullptr;
  std::vector<OpCosts>* ops_ = nullptr;
  bool stack_in_memory_ = false;
};

}  // namespace warplab
