#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

/// What two answers can have in common.
namespace warplab::likeness {

/// Bytes of a source, from `begin` up to `end`.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  auto operator<=>(const Span&) const = default;
};

/// A small piece of an answer. The same piece has the same hash in any answer.
struct Trait {
  std::uint64_t hash = 0;
  Span where;
  bool is_own = true;  ///< False for PTX that comes from a line which everyone was given.
};

using Traits = std::vector<Trait>;

/// An answer and the author's own headers, as one text.
struct Source {
  std::string text;
  std::map<std::string, Span> files;  ///< By their names, without folders.
};

inline std::uint64_t hash_of(std::string_view text) {
  return std::hash<std::string_view>()(text);
}

/// One hash of two, which depends on their order.
inline std::uint64_t mixed(std::uint64_t first, std::uint64_t second) {
  std::uint64_t hash = (first * 0x9e3779b97f4a7c15 + second) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ hash >> 31) * 0x94d049bb133111eb;
  return hash ^ hash >> 29;
}

/// Each run of a few tokens within a statement, with the author's own names left blank. Names,
/// layout, comments, braces, parentheses and the order of statements make no difference.
Traits code_traits(std::string_view source);

/// Each run of a few words within a comment.
Traits comment_traits(std::string_view source);

/// Each instruction together with those that its operands come from, a few steps back. Registers'
/// numbers and the order of instructions and of operands make no difference. Each lies on its line
/// of `source`. There are none if the text is not PTX.
Traits ptx_traits(std::string_view ptx, const Source& source);

}  // namespace warplab::likeness
