#pragma once

#include <functional>
#include <map>

#include "harness/compiled_answer.hpp"
#include "harness/gpu_run.hpp"
#include "harness/simulated_run.hpp"
#include "harness/target.hpp"
#include "harness/verdict.hpp"

namespace warplab {

/// Runs a suite's cases on one answer, and keeps their results. Each thing is made when a case
/// first needs it, so any subset of the cases can run.
class Session {
 public:
  Session(Lesson subject, std::filesystem::path file, CheckOptions options);
  Session(const Session&) = delete;
  ~Session();

  /// The one that exists, since GoogleTest gives its tests no argument.
  static Session& current();

  const Lesson lesson;
  std::function<void(const LessonResult&)> on_small_stage;  ///< Only if the large one follows.
  std::function<void(double, const std::string& size)> on_progress;  ///< Of the large stage.

  const CompiledAnswer& answer();

  /// Before a test's body: why it is not to run, if it is not. It may shrink a timed size to fit.
  std::optional<std::string> prepare(Case& which, const std::string& test);

  [[nodiscard]] std::uint64_t seed_of(const Case& which) const;

  /// After it. Gives the failures that the case's group reports.
  std::vector<Finding> run(const Case& which, const std::string& test, const Workload& workload);

  /// What the cases so far have measured, with no threshold applied.
  LessonResult result();

  [[nodiscard]] const CheckOptions& options() const { return options_; }

 private:
  [[nodiscard]] std::vector<CaseResult>::const_iterator find(const Case& which,
                                                             const std::string& test) const;
  [[nodiscard]] Permissions permissions() const { return {options_.sandbox, lesson.allowed_calls}; }
  void begin_large(Case& which);
  [[nodiscard]] bool fits_in_memory(std::uint64_t buffer_bytes) const;
  CaseResult simulate_once(const Case& which, const Workload& workload, Watch watch);
  [[nodiscard]] std::unique_ptr<Simulator> new_simulator(Stage stage);
  CaseResult run_simulated(const Case& which, const Workload& workload);
  template <typename Work>
  bool with_gpu(const Case& which, Work work);
  LessonResult report_on(Results results);

  const std::filesystem::path file_;
  const CheckOptions options_;
  std::optional<std::string> gpu_name_;
  std::string without_gpu_;  // Why there is none.
  std::optional<CompiledAnswer> answer_;
  Machine target_gpu_;
  std::optional<Target> target_;  // From the large stage on.
  std::map<Stage, std::unique_ptr<Simulator>> simulators_;
  std::optional<Gpu> gpu_;
  std::vector<CaseResult> results_;
  std::vector<std::string> notes_;
  bool large_begun_ = false;
  bool writer_sought_ = false;
  double scale_ = 1;  // Of the timed size, on the GPU.
};

}  // namespace warplab
