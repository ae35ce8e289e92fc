#include "likeness/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace warplab::likeness {
namespace {

// These were fitted to the classes called "fitted" in benchmarks/copies_benchmark.cpp.
constexpr double cost_of_difference = 0.3;
constexpr double doubt_of_source = 1;
constexpr double doubt_of_ptx = 3;    // A statement gives several instructions.
constexpr double part_of_ptx = 0.35;  // Honest answers' PTX converges more than their text.
constexpr double bar_of_large_class = 0.64;
constexpr double bar_for_solution = 0.45;  // Chance has a few solutions to match, and many pairs.
constexpr double bar_of_small_class = 0.8;
constexpr double large_class = 200;
constexpr double bar_over_usual = 2.12;
constexpr double highest_bar = 0.92;

constexpr double least_own_traits = 15;
constexpr double least_of_solution = 0.85;

/// What is rare and shared speaks for copying. What is common and not shared speaks against it, as
/// that is where independent people differ. What is rare and not shared says nothing, as that is
/// what a disguise adds. `doubt` keeps a trait or two from making a likeness.
double likeness_from(const Amount& shared, const Amount& one, const Amount& other, double doubt) {
  const double differences = one.common + other.common - 2 * shared.common;
  return shared.rare / (shared.rare + cost_of_difference * differences + doubt);
}

double likeness_of(const Match& match) {
  return match.ptx ? std::lerp(match.source, *match.ptx, part_of_ptx) : match.source;
}

/// A small class shows less of what is common, so more of it looks rare.
double bar_for(std::size_t answers, double if_large) {
  return std::lerp(bar_of_small_class, if_large,
                   std::min(static_cast<double>(answers) / large_class, 1.0));
}

/// Counted from 0, and from the highest. It is 0 if there are too few.
double value_at_rank(std::vector<double> values, std::size_t rank) {
  if (rank >= values.size()) return 0;
  std::ranges::nth_element(values, values.begin() + rank, std::greater<>());
  return values[rank];
}

/// Kruskal's spanning forest: twenty files that are all alike need 19 matches, and not 190. The
/// solutions count as one file, and come first.
std::vector<Match> connecting(std::vector<Match> matches, std::size_t answers) {
  std::ranges::stable_sort(matches, std::greater<>(), [&](const Match& match) {
    return std::pair(match.second >= answers, likeness_of(match));
  });
  std::vector<std::size_t> group(answers + 1);
  std::iota(group.begin(), group.end(), 0);
  std::vector<Match> kept;
  for (const Match& match : matches) {
    const std::size_t one = group[match.first], other = group[std::min(match.second, answers)];
    if (one == other) continue;
    std::ranges::replace(group, other, one);
    kept.push_back(match);
  }
  return kept;
}

}  // namespace

Comparison::Comparison(const std::vector<std::string>& given) {
  for (const std::string& text : given) {
    code_.give(code_traits(text));
    comments_.give(comment_traits(text));
  }
}

void Comparison::add(std::string_view source, const Traits& ptx, bool is_answer) {
  code_.add(code_traits(source), is_answer);
  comments_.add(comment_traits(source), is_answer);
  ptx_.add(ptx, is_answer);
  if (is_answer) ++answers_;
}

void Comparison::add_answer(std::string_view source, std::string_view ptx,
                            std::string_view file_name) {
  // The stub is not compiled, so its PTX is known by the lines that it comes from.
  std::vector<bool> own(source.size());
  for (const Trait& trait : code_traits(source)) {
    if (!code_.was_shown(trait.hash))
      std::fill(own.begin() + trait.where.begin, own.begin() + trait.where.end, true);
  }
  Traits compiled = ptx_traits(ptx, file_name, source);
  for (Trait& trait : compiled) {
    const auto end = own.begin() + trait.where.end;
    trait.is_own = std::find(own.begin() + trait.where.begin, end, true) != end;
  }
  add(source, compiled, true);
}

void Comparison::add_solution(std::string_view source) {
  add(source, {}, false);
}

double Comparison::plain_likeness(std::size_t answer, std::size_t solution) const {
  const auto dice = [&](const auto& in_both) {
    const double shared = in_both(answer, solution);
    if (shared < least_own_traits) return 0.0;
    return 2 * shared / (in_both(answer, answer) + in_both(solution, solution));
  };
  const auto code = std::bind_front(&TraitIndex::own_in_both, &code_);
  return std::max(dice(code), dice([&](std::size_t one, std::size_t other) {
                    return code(one, other) + comments_.own_in_both(one, other);
                  }));
}

std::vector<Match> Comparison::matches() const {
  const std::vector<Amount> all_code = code_.amounts(), all_ptx = ptx_.amounts();
  const auto has_ptx = [&](std::size_t file) {
    return all_ptx[file].rare + all_ptx[file].common > 0;
  };
  std::vector<Match> found;
  std::vector<double> third_nearest;  // The two nearest may be copies.
  for (std::size_t first = 0; first < answers_; ++first) {
    const std::vector<Amount> code = code_.shared_with(first), ptx = ptx_.shared_with(first);
    std::vector<double> neighbours;
    for (std::size_t second = 0; second < all_code.size(); ++second) {
      if (second == first) continue;
      Match match{first, second,
                  likeness_from(code[second], all_code[first], all_code[second], doubt_of_source)};
      if (has_ptx(first) && has_ptx(second))
        match.ptx = likeness_from(ptx[second], all_ptx[first], all_ptx[second], doubt_of_ptx);
      if (second < answers_) {
        neighbours.push_back(likeness_of(match));
      } else if (const double plain = plain_likeness(first, second); plain >= least_of_solution) {
        match.source = std::max(match.source, plain);
      }
      const double least =
          bar_for(answers_, second < answers_ ? bar_of_large_class : bar_for_solution);
      if (second > first && likeness_of(match) >= least) found.push_back(match);
    }
    third_nearest.push_back(value_at_rank(std::move(neighbours), 2));
  }

  // Where honest answers converge, it takes more to stand out.
  const double usual = value_at_rank(third_nearest, answers_ / 2);
  const double bar = std::min(bar_over_usual * usual, highest_bar);
  std::erase_if(found, [&](const Match& match) {
    return match.second < answers_ && likeness_of(match) < bar;
  });
  return connecting(std::move(found), answers_);
}

bool Comparison::is_distinctive(std::size_t file) const {
  return code_.own_in_both(file, file) + comments_.own_in_both(file, file) >= least_own_traits;
}

std::vector<Span> Comparison::passages(std::string_view source, std::size_t other) const {
  std::vector<Span> spans;
  const auto collect = [&](const TraitIndex& index, const Traits& traits) {
    for (const Trait& trait : traits) {
      if (index.has(other, trait.hash) && index.weight(trait.hash) > 0)
        spans.push_back(trait.where);
    }
  };
  collect(code_, code_traits(source));
  collect(comments_, comment_traits(source));
  std::ranges::sort(spans);
  std::vector<Span> joined;
  for (const Span& span : spans) {
    if (!joined.empty() && span.begin <= joined.back().end + 1) {
      joined.back().end = std::max(joined.back().end, span.end);
    } else {
      joined.push_back(span);
    }
  }
  return joined;
}

}  // namespace warplab::likeness
