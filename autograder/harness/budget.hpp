#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/costs/techniques.hpp"
#include "course/lesson.hpp"

namespace warplab {

/// What the simulator saw of one plan's costs. At a large size the lines are those of a few blocks.
struct Observation {
  std::vector<LineCost> lines{};
  std::vector<Finding> spills{};
  Techniques techniques{};
  std::uint64_t input_bytes = 0;    ///< That the lines stand for.
  double atomics_per_kib = 0;       ///< Global ones, in all blocks.
  double passes = 0;                ///< The bytes that all blocks load, over the input's.
  std::uint64_t block_threads = 0;  ///< Of the largest launch.
  std::set<Symbol> kernels{};
};

bool has_too_many_atomics(const Budget& budget, const Observation& seen);

/// A finding for each part of the budget that a plan breaks. For one that breaks none, advice on
/// what would still slow it down.
std::vector<Finding> judge_costs(const Budget& budget, const Observation& seen);

/// Advice if the largest launch at the timed size has too few threads to keep any real GPU busy.
std::optional<Finding> judge_grid(const Launch& launch);

/// The budget in a sentence.
std::string budget_text(const Budget& budget);

}  // namespace warplab
