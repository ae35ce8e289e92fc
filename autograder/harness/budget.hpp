#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/costs/techniques.hpp"
#include "course/lesson.hpp"

namespace warplab {

/// What the simulator saw of one plan.
struct Observation {
  std::vector<Finding> faults;
  std::vector<LineCost> lines;
  std::vector<Finding> spills;
  Techniques techniques;
  std::uint64_t input_bytes = 0;
  Launch largest_launch{};  ///< The one with the most threads.
  bool asked_about_device = false;
  bool has_new_kernel = false;  ///< At the timed size: one that no smaller size launched.
  std::uint64_t blocks = 0;     ///< Of all launches.
  bool cut_short = false;       ///< At the timed size: a block was stopped before its end.
  bool sampled = false;         ///< Only the first and last blocks ran, as at the timed size.
  double input_per_block = 0;   ///< The whole input's bytes, over the largest launch's blocks.
  double loaded_share = 0;      ///< Global loads over the whole input. If sampled, an estimate.
};

bool has_too_many_atomics(const Budget& budget, const Observation& seen);

/// Whether a plan's global atomics are within the budget at the timed size because its blocks cover
/// more input there. A grid of a fixed size has little to do in each block at a small size, and
/// must not fail for that.
bool atomics_thin_out(const Budget& budget, const Observation& small, const Observation& timed);

/// A finding for each part of the budget that a plan breaks. For one that breaks none, advice on
/// what would still slow it down.
std::vector<Finding> judge_costs(const Budget& budget, const Observation& seen);

/// Advice if a plan at the timed size has too few threads to keep any real GPU busy.
std::vector<Finding> judge_grid(const Observation& seen);

/// The budget in a sentence.
std::string budget_text(const Budget& budget);

}  // namespace warplab
