#pragma once

#include "analysis/costs/costs.hpp"
#include "analysis/fault_checks.hpp"
#include "device/simulated_device.hpp"
#include "harness/case_result.hpp"
#include "harness/recorder.hpp"
#include "harness/workload.hpp"

namespace warplab {

/// A simulated GPU with its observers, and the child process whose plans run on it. What one call
/// leaves behind in either is there for the next.
struct Simulator {
  /// In the large stage the device answers as the target, and what the code prints is dropped.
  Simulator(const Program& program, Stage stage, const Machine& target, Sandbox sandbox);

  Printed printed;
  SimulatedDevice device;
  Recorder recorder;
  FaultChecks checks{device.memory()};
  Costs costs{device.program()};
  TechniqueWatch techniques;
  Bytes garbage;  ///< For shared memory, so that a result that depends on it is wrong.
};

/// Calls the student's function once, on random inputs. With `watch_all`, the observers see every
/// block however long that takes, as a budget of costs needs.
CaseResult simulate(Simulator& simulator, const Case& which, const Workload& workload,
                    bool watch_all);

}  // namespace warplab
