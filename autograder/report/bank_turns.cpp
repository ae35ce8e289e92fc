#include "report/bank_turns.hpp"

#include <algorithm>
#include <array>

namespace warplab {
namespace {

std::vector<Mask> busy_phases(Mask lanes, int phase_lanes) {
  std::vector<Mask> phases;
  for (int first = 0; first < warp_size; first += phase_lanes) {
    if (const Mask phase = lanes & (all_lanes >> (warp_size - phase_lanes) << first))
      phases.push_back(phase);
  }
  return phases;
}

ServedPhase serve_phase(const Request& request, Mask lanes, bool sharing) {
  ServedPhase phase;
  std::array<int, bank_count> queues{};
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!has_lane(lanes, lane)) continue;
    const Address word = request.addresses[lane] / bank_bytes;
    const auto bank = static_cast<int>(word % bank_count);
    const auto known = std::ranges::find(phase.words, word, &ServedWord::word);
    if (sharing && known != phase.words.end()) {
      known->lanes.push_back(lane);
    } else {
      phase.words.push_back({word, bank, queues[bank]++, {lane}});
    }
  }
  phase.turns = std::ranges::max(queues);
  return phase;
}

}  // namespace

std::vector<Mask> phases_of(const Example& example) {
  const Request& request = example.request;
  if (request.space != Space::shared) return {request.lanes};
  const int phase_lanes = bank_count * bank_bytes / std::max(request.width, bank_bytes);
  std::vector<Mask> phases = busy_phases(request.lanes, phase_lanes);
  // The ideal is one wavefront a phase, so it tells whether the phases were twice as long.
  if (phase_lanes == warp_size || std::ssize(phases) <= example.ideal) return phases;
  return busy_phases(request.lanes, 2 * phase_lanes);
}

bool shares_words(const Example& example) {
  if (example.request.operation != Operation::atomic) return true;
  int turns = 0;
  for (const Mask lanes : phases_of(example))
    turns += serve_phase(example.request, lanes, false).turns;
  return example.cost < turns;
}

std::vector<ServedPhase> served_phases(const Example& example) {
  const bool sharing = shares_words(example);
  std::vector<ServedPhase> phases;
  for (const Mask lanes : phases_of(example))
    phases.push_back(serve_phase(example.request, lanes, sharing));
  return phases;
}

std::vector<int> crowded_lanes(const Example& example) {
  std::vector<int> most;
  for (const ServedPhase& phase : served_phases(example)) {
    std::array<std::vector<int>, bank_count> queues;
    for (const ServedWord& word : phase.words) queues[word.bank].push_back(word.lanes.front());
    for (const std::vector<int>& queue : queues) {
      if (queue.size() > most.size()) most = queue;
    }
  }
  return most;
}

}  // namespace warplab
