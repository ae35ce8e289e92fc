#pragma once

#include "analysis/costs/costs.hpp"
#include "analysis/fault_checks.hpp"
#include "device/simulated_device.hpp"
#include "harness/case_result.hpp"
#include "harness/recorder.hpp"
#include "harness/workload.hpp"

namespace warplab {

enum class Watch : std::uint8_t {
  briefly,  ///< As many blocks as take no time to speak of.
  closely,  ///< At a small size all of them, as a budget needs. At a large one, for a few seconds.
};

/// All that it takes to make a call again.
struct Call {
  Case which;
  Workload workload;
  Watch watch = Watch::briefly;
};

/// A simulated GPU with its observers, and the child process whose plans run on it. What one call
/// leaves behind in either is there for the next.
struct Simulator {
  /// In the large stage the device answers as the target.
  Simulator(const Program& program, Stage stage, const Machine& target,
            const Permissions& permissions);

  Machine gpu;  ///< The target.
  Printed printed;
  SimulatedDevice device;
  Recorder recorder;
  FaultChecks checks{device.memory()};
  Costs costs{device.program()};
  TechniqueWatch techniques;
  Bytes garbage;            ///< For shared memory, so that a result that depends on it is wrong.
  std::vector<Call> calls;  ///< So far.
};

/// Calls the student's function once, on random inputs. It notes who writes the byte `followed`.
CaseResult simulate(Simulator& simulator, const Case& which, const Workload& workload, Watch watch,
                    std::optional<BufferByte> followed = {});

}  // namespace warplab
