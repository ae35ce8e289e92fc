#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "analysis/bounds.hpp"
#include "analysis/costs.hpp"
#include "analysis/races.hpp"
#include "analysis/sync_misuse.hpp"
#include "analysis/techniques.hpp"
#include "analysis/unknown_values.hpp"
#include "device/device.hpp"
#include "model/program.hpp"
#include "simulator/executor.hpp"
#include "simulator/loaded_module.hpp"

namespace warplab {

/// The simulator with every fault and cost observer attached.
class SimulatedDevice : public Device {
 public:
  SimulatedDevice(Program program, std::uint64_t memory_bytes);

  [[nodiscard]] DeviceProperties properties() const override;
  KernelProperties describe(const Symbol& kernel) override;
  void set_attribute(const SetAttribute& setting) override;
  int resident_blocks(const Symbol& kernel, int threads, std::uint64_t shared_bytes) override;
  std::optional<Extent> variable(const Symbol& symbol) override;
  Address allocate(std::uint64_t bytes, const std::string& name, int misalignment) override;
  void release(Address address) override;
  void write(Address address, std::span<const std::uint8_t> bytes) override;
  void fill(const Fill& fill) override;
  void poison(Extent extent, std::uint64_t seed) override;
  void launch(const Launch& launch) override;
  void finish() override {}

  /// What is read back is a result.
  void read(Address address, std::span<std::uint8_t> bytes) override;

  /// Reports any unknown value that a kernel has stored in a range.
  void check_result(Extent extent);

  void copy(Address to, Address from, std::uint64_t bytes);

  /// Whether nothing at all has been stored in a range.
  bool untouched(Extent extent);

  /// The first byte of a range that nothing has written.
  std::optional<Address> first_unwritten(Extent extent);

  /// Whether a kernel has an `assert` or a trap.
  bool may_abort(const Symbol& symbol);

  /// Forgets the faults and costs so far. Memory stays as it is.
  void restart_analysis();

  /// Also follows the techniques that kernels use, from now until the next restart.
  void watch_techniques();

  /// Budgets, output, and further observers.
  sim::Environment& environment() { return environment_; }
  sim::GlobalMemory& memory() { return memory_; }
  FaultLog& faults() { return faults_; }
  [[nodiscard]] const Bounds& bounds() const { return *bounds_; }
  [[nodiscard]] std::vector<LineCost> lines() const { return costs_.lines(); }
  [[nodiscard]] const Techniques& techniques() const { return technique_watch_.techniques(); }

  /// `local-memory` advice for each kernel that has run and that ptxas made spill registers.
  [[nodiscard]] const std::vector<Finding>& spills() const { return spills_; }

  /// The region that holds all of a range, and the range's offset in it.
  std::pair<sim::Region&, std::uint64_t> locate(Extent extent);

 private:
  const sim::Kernel& kernel(const Symbol& symbol);
  [[nodiscard]] KernelResources resources(const Symbol& symbol) const;

  Program program_;
  std::uint64_t memory_bytes_;
  sim::GlobalMemory memory_;
  std::deque<sim::LoadedModule> modules_;
  std::map<Symbol, int> dynamic_shared_limits_;
  sim::Environment environment_{memory_};

  FaultLog faults_;
  HappensBefore order_;
  Races races_{order_, faults_};
  UnknownValues unknown_values_{faults_};
  SyncMisuse sync_misuse_{faults_};
  std::unique_ptr<Bounds> bounds_;
  Costs costs_{[this](const Symbol& symbol) { return resources(symbol).stack_bytes > 0; }};
  TechniqueWatch technique_watch_;
  std::vector<Finding> spills_;
};

}  // namespace warplab
