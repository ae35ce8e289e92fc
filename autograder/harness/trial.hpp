#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/workload.hpp"
#include "model/result.hpp"

namespace warplab {

class GpuRun;
class Session;
class SimulatedRun;
struct Observation;

/// One run of a lesson's test for one purpose. It adds to the session's verdict, and keeps the
/// failures for GoogleTest.
class Trial {
 public:
  Trial(Case which, const std::string& test_name);
  Trial(const Trial&) = delete;
  ~Trial();

  /// Why this case is not to run, if it is not.
  [[nodiscard]] std::optional<std::string> reason_to_skip();

  [[nodiscard]] const std::vector<std::uint64_t>& size() const { return case_.size; }

  /// Calls the student's function with the workload's arguments.
  void run();

  /// Gives an output its reference. Says what is wrong with it, if this purpose cares.
  std::optional<std::string> expect(const Storage& storage, Part& output,
                                    std::function<Expected()> reference);

  /// After the test's body. Gives the failures that expect() has not told.
  std::vector<std::string> conclude();

  Workload workload;

 private:
  template <typename Work>
  void guarded(Work work);

  void simulate();
  void add(Check check, Finding finding);
  [[nodiscard]] bool is_doubled() const { return !case_.double_of.empty(); }
  [[nodiscard]] Case undoubled() const { return {Purpose::safe, case_.double_of, true}; }
  [[nodiscard]] bool has_no_work() const;
  [[nodiscard]] bool atomics_are_in_doubt() const;
  [[nodiscard]] bool coverage_is_in_doubt() const;
  void compare_with_undoubled_size();
  [[nodiscard]] const Observation* observed(const Case& which) const;
  [[nodiscard]] const Observation* at_budget_size() const;
  [[nodiscard]] std::string key_of(const Case& which) const;
  void add_faults(const std::vector<Finding>& faults);
  void judge_efficiency(const Observation& seen);
  void time();
  [[nodiscard]] Finding in_context(Finding finding) const;
  [[nodiscard]] bool on_gpu() const {
    return case_.purpose == Purpose::correct_on_gpu || case_.purpose == Purpose::bandwidth;
  }

  Session& session_;
  Case case_;
  std::string test_name_;
  std::string key_;
  std::unique_ptr<SimulatedRun> simulated_;
  std::unique_ptr<GpuRun> gpu_;
  bool has_outputs_ = false;
  bool exactly_right_ = true;
  std::optional<std::uint64_t> elements_to_write_;
  std::vector<std::string> failures_;
};

}  // namespace warplab
