#pragma once

#include "course/threshold.hpp"
#include "device/gpu_device.hpp"
#include "harness/case_result.hpp"
#include "harness/gpu_turn.hpp"
#include "harness/native_answer.hpp"
#include "harness/recorder.hpp"
#include "harness/workload.hpp"

namespace warplab {

/// A turn on the real GPU, and the child process whose plans run on it.
struct Gpu {
  /// With `is_native`, the program is a native answer's shared object.
  Gpu(const Program& program, const Permissions& permissions, bool is_native);

  GpuTurn turn;
  Printed printed;  ///< The simulator has shown the same text.
  Assembler assembler;
  GpuDevice device;
  std::unique_ptr<Recorder> recorder;
  NativeAnswer native = nullptr;  ///< In place of it.
};

/// The part of the timed size to time at: the threshold's, or else as much as the GPU has memory
/// for. Throws an Error if it has too little.
double scale_on_gpu(const Lesson& lesson, const Threshold& threshold);

/// Calls the student's function once on random inputs. At a timed size, it then times further calls
/// until their share is clearly on one side of `threshold`. Throws an Error if the GPU fails.
CaseResult run_on_gpu(Gpu& gpu, const Case& which, const Workload& workload, double threshold);

}  // namespace warplab
