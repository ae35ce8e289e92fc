#include "forecast/offers.hpp"

#include <algorithm>
#include <cmath>

namespace warplab::forecast {

bool is_in(const Tally& tally, Pattern::Memory memory, Step::Kind kind) {
  return tally.memory == memory && tally.kind == kind;
}

std::string_view verb_of(const Tally& tally) {
  return tally.kind == Step::load ? "load" : tally.kind == Step::store ? "store" : "atomic";
}

double Offers::gain_of(const Relief& relief) const {
  double ns = subject.launch.ns - relief.waiting_ns;
  std::array<double, limit_count> busy = subject.launch.busy_ns;
  for (const auto& [unit, spared] : relief.busy_ns) {
    double& own = busy[static_cast<std::size_t>(unit)];
    const double part = std::min(spared / std::max(own, 1.0), 1.0);
    ns *= 1 - part * std::pow(own / subject.launch.ns, 2);
    own -= part * own;
  }
  return subject.part_of_whole(subject.launch.ns - std::max(ns, std::ranges::max(busy)));
}

void Offers::offer(Kind kind, const SourceLine& where, std::string message, std::string suggestion,
                   double gain) {
  constexpr double least_gain = 0.03;
  if (gain < least_gain) return;
  all.push_back({.kind = kind,
                 .where = where,
                 .message = std::move(message),
                 .suggestion = std::move(suggestion),
                 .advice = true,
                 .gain = gain});
}

}  // namespace warplab::forecast
