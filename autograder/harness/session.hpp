#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "analysis/costs/costs.hpp"
#include "analysis/fault_checks.hpp"
#include "course/lesson.hpp"
#include "device/gpu_device.hpp"
#include "device/simulated_device.hpp"
#include "harness/budget.hpp"
#include "harness/gpu_turn.hpp"
#include "harness/recorder.hpp"
#include "harness/verdict.hpp"
#include "process/compiler.hpp"
#include "process/sandbox.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {

struct SuiteOptions {
  std::filesystem::path file;
  bool use_gpu = true;  ///< If there is one.
  std::uint64_t seed = 0;
  std::optional<double> threshold;      ///< In place of the profile's.
  std::vector<std::string> required{};  ///< Techniques, on top of the lesson's.
  std::vector<std::string> forbidden{};
  std::string gpu_model{};  ///< If set, no other GPU is used.
  Architecture architecture = course_architecture;
  Sandbox sandbox = Sandbox::none;
  std::optional<double> scale{};  ///< Of the timed size.
};

/// A device, and the child process whose plans run on it.
template <typename SomeDevice>
struct BackEnd {
  SomeDevice device;
  Recorder recorder;

  template <typename... Args>
  BackEnd(const Program& program, Printed& printed, Sandbox sandbox, const Args&... args)
      : device(program, args...),
        recorder(program, device, printed, std::is_same_v<SomeDevice, GpuDevice>, sandbox) {}
};

struct Simulator : BackEnd<SimulatedDevice> {
  Simulator(const Program& program, Printed& printed, Sandbox sandbox)
      : BackEnd(program, printed, sandbox, small_machine(program.architecture), default_machine()) {
  }

  FaultChecks checks{device.memory()};
  Costs costs{device.program()};
  TechniqueWatch techniques;
};

/// What the cases of a suite share: one submission, compiled once, and the verdict so far.
/// Each thing is made when a case first needs it, so any subset of the cases can run.
class Session {
 public:
  Session(Lesson subject, SuiteOptions choices);
  Session(const Session&) = delete;
  ~Session();

  /// The one that exists.
  static Session& current();

  /// Null if the submission does not compile.
  const Program* program();

  Simulator& simulator();

  /// A second simulator, for the timed size: it runs only a few blocks, which would upset the
  /// state that the other keeps from call to call.
  Simulator& sampler();

  /// Waits for a turn on the GPU.
  GpuTurn& gpu_turn();
  BackEnd<GpuDevice>& gpu();

  /// Whether the host code has passed a limit at a timed size there, and cannot be called again.
  [[nodiscard]] bool passed_a_limit(bool on_gpu) const;

  /// A timed size: scaled as was asked for, or as in the GPU's profile, or else made smaller if the
  /// GPU has too little memory for it.
  Size size_on_gpu(const Size& timed);

  [[nodiscard]] double threshold() const;

  /// Gives findings their lines in the file. With a sandbox, it is the only file they may name.
  void locate(std::vector<Finding>& findings) const;

  /// Once the cases have run.
  LessonResult result();

  const Lesson lesson;
  const SuiteOptions options;
  const Budget budget;
  std::optional<std::string> gpu_name;  ///< Nothing if no GPU is to be used.
  bool gpu_failed = false;
  Verdict verdict;
  std::map<std::string, Observation>
      observations;  ///< By test and size, so each is simulated once.
  std::set<Symbol> simulated_kernels;
  std::vector<LineCost> lines;
  std::optional<Bandwidth> bandwidth;
  Size timed_size;         ///< The one that `bandwidth` is from.
  double timed_scale = 1;  ///< What size_on_gpu() last chose.

 private:
  [[nodiscard]] std::optional<double> scale_of_threshold() const;
  [[nodiscard]] std::string summary(Check check) const;
  void explain_compile_error(Finding& finding) const;

  ScratchFolder folder_;
  std::optional<Program> program_;
  Printed printed_;
  Printed printed_elsewhere_;  // The same text again, on the other back ends.
  std::optional<GpuTurn> gpu_turn_;
  std::unique_ptr<Simulator> simulator_;
  std::unique_ptr<Simulator> sampler_;
  std::unique_ptr<BackEnd<GpuDevice>> gpu_;
};

}  // namespace warplab
