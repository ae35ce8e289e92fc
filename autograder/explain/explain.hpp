#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "explain/launch/launches.hpp"
#include "model/request_record.hpp"
#include "model/result.hpp"
#include "process/compiler.hpp"

namespace warplab {

inline constexpr std::uint64_t default_explain_mib = 2048;
inline constexpr std::size_t max_kept_output_bytes = 16 << 20;

struct ExplainOptions {
  Build build;
  std::vector<std::string> arguments{};
  std::uint64_t memory_mib = default_explain_mib;
  std::uint64_t instructions =
      0;  ///< For one block; 0 for a budget that grows with the memory in use.
  std::function<void(std::string_view)> on_output{};
  std::function<void(std::string_view)> on_progress{};
  Machine gpu = default_machine();  ///< If it has speeds, the kernels are profiled.
  Launches launches{};              ///< If it has calls, they run in place of `main`.
  std::function<void(const RequestRecord&)> on_requests{};  ///< Without it, none are logged.
};

/// Compiles a program, and runs it on the simulator. If it does not compile, that is the one
/// finding. Throws an Error if the launches are at fault, or are needed and missing.
Explanation explain(const ExplainOptions& options);

/// Runs a program that is already compiled, so the build and the launches play no part.
Explanation explain(const Program& program, const ExplainOptions& options);

}  // namespace warplab
