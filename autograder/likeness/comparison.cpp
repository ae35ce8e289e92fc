#include "likeness/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace warplab::likeness {
namespace {

// These were fitted to classes like those called "fitted" in benchmarks/copies_benchmark.cpp.
constexpr double part_of_ptx = 0.17;  // Honest answers' PTX converges more than their text.
constexpr double large_class = 200;
constexpr std::size_t crowd_rank = 4;  // The four nearest to a file may be copies.
constexpr double most_over_usual_crowd = 0.15;
constexpr double crowd_of_varied_class = 0.27;
constexpr double highest_bar = 0.92;

/// A small class shows less of what is common, so more of it looks rare.
struct Threshold {
  double for_two;
  double for_large_class;

  [[nodiscard]] double in_class_of(std::size_t answers) const {
    const double size = std::log(static_cast<double>(answers) / 2) / std::log(large_class / 2);
    return std::lerp(for_two, for_large_class, std::clamp(size, 0.0, 1.0));
  }
};

constexpr Threshold lead_over_crowd{0.7, 0.3};
constexpr Threshold bar_for_solution{0.8, 0.47};

constexpr double least_own_traits = 15;
constexpr double least_of_solution = 0.85;

// What is rare and shared speaks for copying, and a doubt keeps a trait or two from making a
// likeness. `one` and `other` are what only that file has.

/// A disguise mostly adds to the original, while two who work apart each have much that the other
/// lacks. So it is the lesser side that speaks against copying.
double source_likeness(const Amount& shared, const Amount& one, const Amount& other) {
  constexpr double doubt = 1;
  const double against = 0.5 * std::min(one.rare, other.rare) +
                         0.3 * std::min(one.common, other.common) +
                         0.02 * std::max(one.common, other.common);
  return shared.rare / (shared.rare + against + doubt);
}

/// The compiler undoes most disguises, so here any common trait that one side lacks says much.
double ptx_likeness(const Amount& shared, const Amount& one, const Amount& other) {
  constexpr double doubt = 0.5;
  const double against = std::min(one.rare, other.rare) + 4 * std::max(one.common, other.common);
  return shared.rare / (shared.rare + against + doubt);
}

double likeness_of(const Match& match) {
  return match.ptx ? std::lerp(match.source, *match.ptx, part_of_ptx) : match.source;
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

void Comparison::add(const Source& source, std::string_view ptx, bool is_answer) {
  const Traits code = code_traits(source.text);
  // The stub is not compiled, so its PTX is known by the lines that it comes from.
  std::vector<bool> own(source.text.size());
  for (const Trait& trait : code) {
    if (!code_.was_shown(trait.hash))
      std::fill(own.begin() + trait.where.begin, own.begin() + trait.where.end, true);
  }
  Traits compiled = ptx_traits(ptx, source);
  for (Trait& trait : compiled) {
    const auto end = own.begin() + trait.where.end;
    trait.is_own = std::find(own.begin() + trait.where.begin, end, true) != end;
  }
  code_.add(code, is_answer);
  comments_.add(comment_traits(source.text), is_answer);
  ptx_.add(compiled, is_answer);
  if (is_answer) ++answers_;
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
  std::vector<double> crowd;  // How near the others come to each answer.
  for (std::size_t first = 0; first < answers_; ++first) {
    const std::vector<Amount> code = code_.shared_with(first), ptx = ptx_.shared_with(first);
    std::vector<double> neighbours;
    for (std::size_t second = 0; second < all_code.size(); ++second) {
      if (second == first) continue;
      Match match{first, second,
                  source_likeness(code[second], all_code[first] - code[second],
                                  all_code[second] - code[second])};
      if (has_ptx(first) && has_ptx(second))
        match.ptx =
            ptx_likeness(ptx[second], all_ptx[first] - ptx[second], all_ptx[second] - ptx[second]);
      if (second < answers_) {
        neighbours.push_back(likeness_of(match));
      } else if (const double plain = plain_likeness(first, second); plain >= least_of_solution) {
        match.source = std::max(match.source, plain);
      }
      const double least =
          (second < answers_ ? lead_over_crowd : bar_for_solution).in_class_of(answers_);
      if (second > first && likeness_of(match) >= least) found.push_back(match);
    }
    crowd.push_back(value_at_rank(std::move(neighbours), crowd_rank));
  }

  // Where honest answers converge, it takes more to stand out. The limit keeps a ring of copies
  // from passing for a crowd.
  const double usual = value_at_rank(crowd, answers_ / 2);
  for (double& nearness : crowd) nearness = std::min(nearness, usual + most_over_usual_crowd);
  // In a very short exercise, honest answers are near twins by chance.
  const double lead =
      lead_over_crowd.in_class_of(answers_) + 2 * std::max(usual - crowd_of_varied_class, 0.0);
  std::erase_if(found, [&](const Match& match) {
    if (match.second >= answers_) return false;
    const double bar = std::midpoint(crowd[match.first], crowd[match.second]) + lead;
    return likeness_of(match) < std::min(bar, highest_bar);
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
