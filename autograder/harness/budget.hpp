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
  Techniques techniques{};
  std::uint64_t input_bytes = 0;  ///< That the lines stand for.
  double atomics_per_kib = 0;     ///< Global ones, in all blocks.
  double passes = 0;              ///< The bytes that all blocks load, over the input's.
  std::set<Symbol> kernels{};

  /// What all lanes load, over the task's operations.
  struct {
    double global = 0;
    double shared = 0;
  } bytes_per_flop{};
};

bool has_too_many_atomics(const Budget& budget, const Observation& seen);

/// A finding for each kind of memory that a plan loads too much of for its arithmetic.
std::vector<Finding> judge_reuse(const Budget& budget, const Observation& seen);

/// A finding for each other part of the budget that a plan breaks.
std::vector<Finding> judge_costs(const Budget& budget, const Observation& seen);

/// The budget in a sentence.
std::string budget_text(const Budget& budget);

}  // namespace warplab
