#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "likeness/trait_index.hpp"

namespace warplab::likeness {

/// Two files that are too alike for chance. They are numbered in the order that they were added.
struct Match {
  std::size_t first = 0;   ///< An answer.
  std::size_t second = 0;  ///< A later answer, or a solution.
  /// From 0 to 1: the rare traits that they share, against those in which they differ.
  double source = 0;
  std::optional<double> ptx{};  ///< If both have PTX.
};

/// The answers to one lesson. docs/copies.md has the method.
class Comparison {
 public:
  /// `given` is all that every student was shown: the stub, the hints, the lesson.
  explicit Comparison(const std::vector<std::string>& given);

  /// A file that several handed in is added once. `ptx` may be empty. Neither text is kept.
  void add_answer(const Source& source, std::string_view ptx) { add(source, ptx, true); }

  /// After all the answers. Against a few solutions the source alone tells as well as with PTX,
  /// which would take a compile.
  void add_solution(const Source& source) { add(source, "", false); }

  /// Those with solutions first, then the most alike. Files that are all alike get only the matches
  /// that connect them.
  [[nodiscard]] std::vector<Match> matches() const;

  /// Whether a file adds so much to what was given that no two people would type it byte for byte.
  [[nodiscard]] bool is_distinctive(std::size_t file) const;

  /// The passages of a file's `source` that the file `other` has too, but for the given and the
  /// commonplace. They are in order, and do not touch.
  [[nodiscard]] std::vector<Span> passages(std::string_view source, std::size_t other) const;

 private:
  void add(const Source& source, std::string_view ptx, bool is_answer);

  /// With no regard to rarity, since half a class may have copied a solution.
  [[nodiscard]] double plain_likeness(std::size_t answer, std::size_t solution) const;

  TraitIndex code_;
  TraitIndex comments_;
  TraitIndex ptx_;
  std::size_t answers_ = 0;
};

}  // namespace warplab::likeness
