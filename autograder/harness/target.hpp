#pragma once

#include <span>

#include "harness/case_result.hpp"
#include "model/program.hpp"
#include "process/sandbox.hpp"

namespace warplab {

/// The GPU that the large stage stands in for, and an answer's code for it.
class Target {
 public:
  Target(Machine machine, const Program& compiled, Sandbox sandbox);

  /// Adds the forecast from the timed cases to a report, or a note on why there is none. Of several
  /// inputs, the lowest share counts.
  void add_forecast(const Lesson& lesson, std::span<const CaseResult> results,
                    LessonResult& report) const;

  const Machine gpu;
  Program program;  ///< With the registers that its kernels have on that GPU.

 private:
  Sandbox sandbox_;
  std::string trouble_;  // Why it has no machine code.
};

}  // namespace warplab
