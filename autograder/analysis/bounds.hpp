#pragma once

#include <optional>
#include <string>

#include "analysis/fault_log.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Reports accesses that are out of bounds or misaligned.
class Bounds : public sim::Observer {
 public:
  Bounds(const sim::GlobalMemory& memory, FaultLog& log) : memory_(memory), log_(log) {}

  void on_launch(const sim::Grid& /*grid*/) override { fatal_.reset(); }
  void on_bad_address(const sim::Access& access) override;

  void restart() { stray_store_.reset(); }

  /// The last launch's first fault that would abort it on a GPU, where a near miss goes unseen.
  [[nodiscard]] std::optional<Kind> fatal_fault() const { return fatal_; }

  /// The first store outside an allocation.
  [[nodiscard]] const std::optional<Finding>& stray_store() const { return stray_store_; }

 private:
  [[nodiscard]] Finding describe_stray(const sim::Access& access) const;

  const sim::GlobalMemory& memory_;
  FaultLog& log_;
  std::optional<Kind> fatal_;
  std::optional<Finding> stray_store_;
};

}  // namespace warplab
