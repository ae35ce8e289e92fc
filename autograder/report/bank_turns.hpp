#pragma once

#include <vector>

#include "model/cost.hpp"

/// The order in which the banks serve a request whose cost is known, for its pictures.
namespace warplab {

/// The active lanes of each phase that has any. Only lanes of one phase can conflict.
std::vector<Mask> phases_of(const Example& example);

/// Whether lanes on one word were served together. In most atomics they are not.
bool shares_words(const Example& example);

struct ServedWord {
  Address word = 0;
  int bank = 0;
  int turn = 0;  ///< Within its phase, from 0.
  std::vector<int> lanes;
};

struct ServedPhase {
  std::vector<ServedWord> words;
  int turns = 0;
};

std::vector<ServedPhase> served_phases(const Example& example);

/// A lane for each turn that the most crowded bank takes in one phase.
std::vector<int> crowded_lanes(const Example& example);

}  // namespace warplab
