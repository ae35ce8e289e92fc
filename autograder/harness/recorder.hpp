#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "model/host_call.hpp"
#include "model/json.hpp"
#include "process/child.hpp"
#include "process/sandbox.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {

/// What one call of the student's function did.
struct Recording {
  Plan plan;
  std::vector<Finding> faults;  ///< Calls that the runtime refused.
};

/// Collects what a submission prints. Throws a Halt once it is a flood.
class Printed {
 public:
  void add(std::string_view text);

  /// Never a flood: for kernels at a large size, where a line from each block is a lot.
  void keep(std::string_view text);

  /// The first few lines.
  [[nodiscard]] const std::string& start() const { return start_; }

  /// The first few lines since this was last asked.
  std::string take_latest() { return std::exchange(latest_, {}); }

 private:
  std::string start_;
  std::string latest_;
  std::uint64_t bytes_ = 0;
};

/// What a submission's host code may do.
struct Permissions {
  Sandbox sandbox = Sandbox::none;
  std::vector<HostCall> calls{};  ///< Besides those that every lesson allows.
};

/// Runs a submission's host code in a child that has no GPU and no data, answers its questions
/// about `device`, and notes the rest as a plan. Nothing that the child says is trusted.
///
/// Successive calls go to the same child, so its `static` state lasts as it would for real.
class Recorder {
 public:
  /// With `poison`, temporary allocations are filled with garbage.
  Recorder(const Program& program, Device& device, Printed& printed, bool poison,
           Permissions permissions);

  /// Lets the child know of a buffer that it is about to be given, or that it is gone.
  void lend(Extent extent, const std::string& name) {
    known_[extent.address] = {extent, name, Owner::suite};
  }
  void take_back(Address address) { known_.erase(address); }

  /// Throws a Halt if the function does not return. The child is then of no more use.
  Recording call(const std::vector<std::uint64_t>& arguments);

  /// The calls that were refused in the latest call(), even if that did not return.
  [[nodiscard]] const std::vector<Finding>& faults() const { return recording_.faults; }

 private:
  enum class Owner : std::uint8_t { suite, program, temporary };

  struct Known {
    Extent extent;
    std::string name;
    Owner owner = Owner::suite;
  };

  void serve_until_ready();
  [[nodiscard]] std::optional<Json> answer(const std::string& topic, const Json& message);
  void note(const std::string& topic, const Json& message);
  void add_copy(const DeviceCopy& copy);
  void add_step(Step step, const CallStack& stack);
  Address allocate(std::uint64_t bytes, const CallStack& stack);
  [[nodiscard]] const Known* find(Address address) const;
  void require_known(Extent extent) const;
  [[nodiscard]] Finding signalled(const Json& message) const;
  Finding ended();
  Finding located(Finding finding);

  Device& device_;
  bool poison_;
  Permissions permissions_;
  bool heard_ = false;  ///< The runtime has said something, so the program has started.
  std::map<Address, Known> known_;
  Recording recording_;
  std::uint64_t temporary_bytes_ = 0;
  std::uint64_t freed_bytes_ = 0;  // In this call: the device keeps them until the plan has run.
  std::uint64_t uploaded_bytes_ = 0;
  std::uint64_t ordering_steps_ = 0;  // In this call: they do not count as launches and copies.
  bool ready_ = false;
  bool stopping_ = false;
  std::chrono::steady_clock::duration waited_{};  // For the child, over all calls.
  ScratchFolder folder_;  // The child's own, so that it cannot reach its PTX.
  Child child_;
};

}  // namespace warplab
