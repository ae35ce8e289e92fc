#pragma once

#include <optional>

#include "analysis/writers.hpp"
#include "harness/block_patience.hpp"
#include "harness/coverage.hpp"
#include "harness/lazy_input.hpp"
#include "harness/session.hpp"
#include "harness/workload.hpp"

namespace warplab {

/// Fills each block's shared memory with noise, so that a result that depends on it is wrong.
class SharedGarbage : public sim::Observer {
 public:
  explicit SharedGarbage(std::uint64_t seed) : seed_(seed) {}
  void on_block_start(sim::Block& block) override;

 private:
  std::uint64_t seed_;
  std::uint64_t blocks_ = 0;
};

/// One call of the student's function on the simulator. The memory lasts as long as this does.
class SimulatedRun {
 public:
  SimulatedRun(Simulator& back_end, const Workload& workload);
  SimulatedRun(const SimulatedRun&) = delete;
  ~SimulatedRun();

  /// Runs the whole plan on random inputs, and reads the outputs back. May throw a Halt.
  void run_all();

  /// Runs the first and last block of the first and last launch of each kernel, on inputs of
  /// zeros, for a while. False if that did not finish a kernel that is not among `known`.
  /// About `inner_blocks` more run between the two. May throw a Halt.
  bool run_ends(const std::set<Symbol>& known, std::uint64_t inner_blocks = 0);

  /// Before run_ends(): gives it random inputs, which takes longer. A plan that may assert
  /// something of its input gets them anyway.
  void draw_inputs_lazily() { random_input_ = true; }

  [[nodiscard]] const Plan& plan() const { return recording_.plan; }

  /// With `exactly_right` outputs, garbage from shared memory that went into them has cancelled
  /// out, as in `(sum + own) - own`, and is no fault.
  [[nodiscard]] Observation observation(bool exactly_right = false) const;

  /// A `wrong-output` finding if the run wrote to an input, or anywhere else that it may not.
  [[nodiscard]] std::optional<Finding> trespass() const;

  /// After run_ends(): a `wrong-output` finding if nothing is launched, or if a second launch drops
  /// results of the first.
  [[nodiscard]] std::optional<Finding> undone_work() const;

  /// The line of the kernel that last stored a byte.
  [[nodiscard]] std::optional<SourceLine> writer(Address address) const;

  /// The first byte of a range that still holds no value.
  [[nodiscard]] std::optional<Address> first_unwritten(Extent extent) const;

 private:
  [[nodiscard]] bool can_leave_out(const Fill& fill) const;
  [[nodiscard]] std::optional<Finding> change_in(const Storage& storage, Extent extent,
                                                 const Bytes* before) const;

  Simulator& simulator_;
  SimulatedDevice& device_;
  Recorder& recorder_;
  const Workload& workload_;
  Recording recording_;
  SharedGarbage shared_garbage_;
  std::vector<Finding> faults_of_kernels_;  // Without those of what reached an output.
  bool cut_short_ = false;
  std::optional<Finding> gridlock_;
  Writers writers_;
  BlockLoads block_loads_;
  BlockPatience patience_{device_.environment(), workload_};
  LazyInput lazy_input_{workload_};
  bool random_input_ = false;
};

std::vector<const Launch*> launches_of(const Plan& plan);

/// The kernels that a plan launches.
std::set<Symbol> kernels_of(const Plan& plan);

}  // namespace warplab
