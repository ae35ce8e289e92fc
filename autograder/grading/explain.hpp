#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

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
};

/// Compiles a program with its own `main`, and runs it on the simulator. If it does not compile,
/// that is the one finding.
Explanation explain(const ExplainOptions& options);

/// Runs a program that is already compiled, so `options.build` plays no part.
Explanation explain(const Program& program, const ExplainOptions& options);

}  // namespace warplab
