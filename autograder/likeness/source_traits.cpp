#include <algorithm>
#include <span>

#include "likeness/lexer.hpp"
#include "likeness/traits.hpp"

namespace warplab::likeness {
namespace {

constexpr std::size_t tokens_in_run = 5;
constexpr std::size_t words_in_run = 3;

/// A token as it is compared, which need not be as it was typed.
struct Piece {
  std::string_view text;
  bool is_blank = false;  // A name of the author's.
  Span where;
};

using Run = std::span<const Piece>;

Piece piece_of(const Token& token, std::string_view source) {
  const std::size_t begin = token.text.data() - source.data();
  return {token.text,
          token.kind == Token::name && !is_fixed_name(token.text),
          {begin, begin + token.text.size()}};
}

/// Calls `use` with each run of that length, or once with all the tokens if they are fewer.
template <typename Use>
void for_each_run(Run tokens, std::size_t length, Use use) {
  length = std::min(length, tokens.size());
  for (std::size_t at = 0; length != 0 && at + length <= tokens.size(); ++at)
    use(tokens.subspan(at, length));
}

Span span_of(Run run) {
  return {run.front().where.begin, run.back().where.end};
}

/// An author's name stands for the place where it first comes in the run, so `a = a + b` is like
/// `x = x + y`, and unlike `x = y + z`.
std::uint64_t shape_of(Run run) {
  std::uint64_t hash = 0;
  for (const Piece& piece : run) {
    const auto first = std::ranges::find(run, piece.text, &Piece::text) - run.begin();
    hash = mixed(hash, piece.is_blank ? first : hash_of(piece.text));
  }
  return hash;
}

/// The head of a loop or an `if` is a statement by itself, so braces make no difference.
/// Parentheses are left out, as spare ones cost nothing to add.
std::vector<std::vector<Piece>> statements_of(std::string_view source) {
  std::vector<std::vector<Piece>> statements(1);
  int depth = 0;  // Within such a head, 1 more than the parentheses that are open.
  const char* directive_end = nullptr;
  for (const Token& token : tokens_of(source)) {
    if (token.kind == Token::comment) continue;
    if (token.text == "#" || (directive_end != nullptr && token.text.data() >= directive_end)) {
      statements.emplace_back();
      const std::size_t line_end = source.find('\n', token.text.data() - source.data());
      directive_end =
          token.text == "#" ? source.data() + std::min(line_end, source.size()) : nullptr;
    }
    if (token.text == ";" || token.text == "{" || token.text == "}" || token.text == "else") {
      statements.emplace_back();
      continue;
    }
    if (token.text == "if" || token.text == "for" || token.text == "while") {
      depth = 1;
      statements.emplace_back();
    } else if (depth != 0 && token.text == "(") {
      if (++depth == 2) continue;
    } else if (depth != 0 && token.text == ")") {
      if (--depth <= 1) {
        depth = 0;
        statements.emplace_back();
        continue;
      }
    }
    // The parts of a `for` are the same as those of the `while` that it may be turned into.
    if (token.text != "for" && token.text != "while" && token.text != "(" && token.text != ")")
      statements.back().push_back(piece_of(token, source));
  }
  return statements;
}

/// `++i`, `i++`, `i += 1` and `i = i + 1` are one statement.
void spell_as_update(std::vector<Piece>& statement) {
  const auto is = [&](std::size_t at, std::string_view text) {
    return at < statement.size() && statement[at].text == text;
  };
  if (statement.size() == 2 && (is(0, "++") || is(1, "++"))) {
    const Span where{statement[0].where.begin, statement[1].where.end};
    statement = {{statement[is(0, "++") ? 1 : 0].text, true, where},
                 {"+=", false, where},
                 {"1", false, where}};
  } else if (is(1, "=") && is(2, statement[0].text) && is(3, "+")) {
    statement[1].text = "+=";
    statement.erase(statement.begin() + 2, statement.begin() + 4);
  }
}

}  // namespace

Traits code_traits(std::string_view source) {
  Traits traits;
  for (std::vector<Piece>& statement : statements_of(source)) {
    spell_as_update(statement);
    for_each_run(statement, tokens_in_run, [&](Run run) {
      traits.push_back({shape_of(run), span_of(run)});
    });
  }
  return traits;
}

Traits comment_traits(std::string_view source) {
  Traits traits;
  for (const Token& comment : tokens_of(source)) {
    if (comment.kind != Token::comment) continue;
    std::vector<Piece> words;
    for (const Token& word : tokens_of(comment.text.substr(2))) {
      if (word.kind != Token::mark) words.push_back(piece_of(word, source));
    }
    if (words.size() < words_in_run) continue;
    for_each_run(words, words_in_run, [&](Run run) {
      std::uint64_t hash = 0;
      for (const Piece& word : run) hash = mixed(hash, hash_of(word.text));
      traits.push_back({hash, span_of(run)});
    });
  }
  return traits;
}

}  // namespace warplab::likeness
