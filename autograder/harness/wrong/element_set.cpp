#include "harness/wrong/element_set.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace warplab {
namespace {

constexpr std::size_t most_runs_named = 3;
constexpr std::size_t runs_sampled = 4096;
constexpr std::uint64_t all_bits = ~std::uint64_t{0};

/// The bits that it takes to say which of so many indices are the members.
double bits_to_choose(std::uint64_t members, std::uint64_t indices) {
  const auto bits = [&](std::uint64_t some) {
    const auto count = static_cast<double>(some);
    return some == 0 ? 0 : count * std::log2(static_cast<double>(indices) / count);
  };
  return bits(members) + bits(indices - members);
}

/// Tiles are powers of two as a rule, and any other period shows between the first runs.
std::set<std::uint64_t> likely_periods(const std::vector<Run>& runs) {
  std::set<std::uint64_t> periods{3, runs[1].first - runs[0].first};
  for (int power = 1; power < 32; ++power) periods.insert(std::uint64_t{1} << power);
  for (std::size_t at = 2; at < std::min<std::size_t>(runs.size(), 8); ++at)
    periods.insert(runs[at].first - runs[1].first);
  return periods;
}

/// The remainders of all the runs' indices.
std::vector<Run> folded(const std::vector<Run>& runs, std::uint64_t period) {
  std::vector<Run> pieces;
  for (const Run& run : runs) {
    if (run.length() >= period) return {{0, period}};
    const std::uint64_t end = run.first % period + run.length();
    pieces.push_back({run.first % period, std::min(end, period)});
    if (end > period) pieces.push_back({0, end - period});
  }
  std::ranges::sort(pieces, {}, &Run::first);
  std::vector<Run> joined;
  for (const Run& piece : pieces) {
    if (joined.empty() || piece.first > joined.back().end) joined.push_back(piece);
    joined.back().end = std::max(joined.back().end, piece.end);
  }
  return joined;
}

bool holds_all(const Spread& spread, const ElementSet& set) {
  for (Run run = set.run_from(0); run.length() != 0; run = set.run_from(run.end)) {
    if (spread.covered(run) != run.length()) return false;
  }
  return true;
}

}  // namespace

std::uint64_t ElementSet::count(Run within) const {
  const auto below = [&](std::uint64_t index) {
    return std::popcount(words_[index / 64] & ~(all_bits << index % 64));
  };
  std::uint64_t sum = below(within.end);
  for (std::uint64_t word = within.first / 64; word < within.end / 64; ++word)
    sum += std::popcount(words_[word]);
  return sum - below(within.first);
}

std::uint64_t ElementSet::next(std::uint64_t index, bool member) const {
  for (; index < size_; index = (index / 64 + 1) * 64) {
    const std::uint64_t bits = (member ? words_[index / 64] : ~words_[index / 64]) >> index % 64;
    if (bits != 0) return std::min(index + std::countr_zero(bits), size_);
  }
  return size_;
}

Run ElementSet::run_from(std::uint64_t index) const {
  const std::uint64_t first = next(index, true);
  return {first, next(first, false)};
}

ElementSet ElementSet::others() const {
  ElementSet rest = *this;
  for (std::uint64_t& word : rest.words_) word = ~word;
  rest.words_.back() &= ~(all_bits << size_ % 64);
  return rest;
}

Run ElementSet::hull() const {
  std::size_t word = words_.size() - 1;
  while (word != 0 && words_[word] == 0) --word;
  return {next(0, true), word * 64 + std::bit_width(words_[word])};
}

std::array<std::vector<std::uint32_t>, 3> ElementSet::projections(Dim3 shape) const {
  using Counts = std::vector<std::uint32_t>;
  std::array counts{Counts(shape.x), Counts(shape.y), Counts(shape.z)};
  for (std::uint64_t start = 0, row = 0; start < size_; start += shape.x, ++row) {
    const std::uint64_t members = count({start, start + shape.x});
    if (members == 0) continue;
    for (std::uint32_t x = 0; x < shape.x; ++x) counts[0][x] += has(start + x) ? 1 : 0;
    counts[1][row % shape.y] += members;
    counts[2][row / shape.y] += members;
  }
  return counts;
}

std::uint64_t Spread::covered(Run within) const {
  const auto below = [&](std::uint64_t index) {
    const std::uint64_t repeats = period == 0 ? 0 : index / period;
    std::uint64_t sum = 0;
    for (const Run& run : runs) {
      sum += repeats * run.length() + std::clamp(index - repeats * period, run.first, run.end) -
             run.first;
    }
    return sum;
  };
  return below(within.end) - below(within.first);
}

Spread spread_of(const ElementSet& set) {
  std::vector<Run> runs;
  for (Run run = set.run_from(0); run.length() != 0 && runs.size() < runs_sampled;
       run = set.run_from(run.end))
    runs.push_back(run);
  const Run hull = set.hull();
  const bool has_real_gaps = hull.length() - set.count() > hull.length() / 1000;
  Spread best{hull, runs.size() <= most_runs_named && has_real_gaps ? runs : std::vector{hull}};
  if (runs.size() < 3) return best;

  const Run sample{hull.first, runs.back().end};
  const std::uint64_t members = set.count(sample);
  double fewest_bits = bits_to_choose(members, sample.length());
  for (const std::uint64_t period : likely_periods(runs)) {
    if (sample.length() <= 2 * period) break;
    const Spread repeating{hull, folded(runs, period), period};
    // The more runs a period has, the more often it must come before it is more than chance.
    if (repeating.runs.size() > most_runs_named ||
        sample.length() <= (1 + repeating.runs.size()) * period)
      continue;
    const double bits = bits_to_choose(members, repeating.covered(sample)) +
                        static_cast<double>(2 * repeating.runs.size() * std::bit_width(period));
    if (bits >= fewest_bits || !holds_all(repeating, set)) continue;
    fewest_bits = bits;
    best = repeating;
  }
  return best;
}

}  // namespace warplab
