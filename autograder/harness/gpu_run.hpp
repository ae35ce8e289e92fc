#pragma once

#include <functional>
#include <map>

#include "device/sampling.hpp"
#include "harness/session.hpp"
#include "harness/workload.hpp"

namespace warplab {

/// Calls of the student's function on the GPU. The memory lasts as long as this does.
class GpuRun {
 public:
  /// With a `turn`, which time() needs, others may time while this works on the host.
  GpuRun(BackEnd<GpuDevice>& back_end, const Workload& workload, GpuTurn* turn);
  GpuRun(const GpuRun&) = delete;
  ~GpuRun() { workload_.remove(device_, recorder_); }

  /// Runs the plan once on random inputs, and reads the outputs back. Throws a Halt if it faults,
  /// or writes where it may not.
  void run_once();

  /// Does work that is long, and needs no GPU.
  void on_host(const std::function<void()>& work) const;

  /// Saves time() from computing again what run_once() should have written.
  void keep_reference(const Part& output, const Expected& expected);

  [[nodiscard]] const Recording& recording() const { return recording_; }

  /// Times further calls beside cudaMemcpy. Each gets one of three sets of inputs and a poisoned
  /// output, and is checked on the GPU, outside the timed span. Throws a Halt if one is wrong.
  Measurement time(double threshold);

 private:
  /// Inputs, and the outputs that go with them, kept on the GPU.
  struct Variant {
    std::vector<GpuMemory> inputs;
    /// Each with whether it holds a Near for each float.
    std::map<const Part*, std::pair<GpuMemory, bool>> outputs;
  };

  [[nodiscard]] Variant keep_inputs() const;
  void add_references(Variant& variant) const;
  [[nodiscard]] std::vector<Variant> make_variants();
  void check_untouched(const Variant& variant) const;
  void check_outputs(const Variant& variant) const;

  GpuDevice& device_;
  Recorder& recorder_;
  const Workload& workload_;
  GpuTurn* turn_;
  Recording recording_;
  Variant first_;
};

}  // namespace warplab
