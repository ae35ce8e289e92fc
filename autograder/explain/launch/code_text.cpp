#include "explain/launch/code_text.hpp"

#include <algorithm>
#include <cctype>

#include "model/text.hpp"

namespace warplab {
namespace {

bool is_word_letter(char letter) {
  return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

/// Just past the next `mark` that has no backslash before it.
std::size_t past_unescaped(std::string_view code, std::size_t at, char mark) {
  while (at < code.size() && code[at] != mark && code[at] != '\n') at += code[at] == '\\' ? 2 : 1;
  return at + 1;
}

/// The end of the comment, literal or directive that starts at `at`, or else `at`.
std::size_t end_of_aside(std::string_view code, std::size_t at) {
  const std::string_view rest = code.substr(at);
  if (rest.starts_with("/*")) return std::min(code.find("*/", at + 2), code.size()) + 2;
  if (rest.starts_with("//") || rest.starts_with('#')) return past_unescaped(code, at, '\n');
  const bool in_number = at != 0 && is_word_letter(code[at - 1]);  // As in 1'000.
  if (rest.starts_with('"') || (rest.starts_with('\'') && !in_number))
    return past_unescaped(code, at + 1, code[at]);
  return at;
}

}  // namespace

std::string bare_code(std::string_view code) {
  std::string bare(code);
  for (std::size_t at = 0; at < code.size();) {
    const std::size_t end = std::min(end_of_aside(code, at), code.size());
    if (end == at) ++at;
    for (; at < end; ++at) bare[at] = code[at] == '\n' ? '\n' : ' ';
  }
  return bare;
}

std::size_t closing_bracket(std::string_view code, std::size_t open) {
  constexpr std::string_view opening = "([{";
  constexpr std::string_view closing = ")]}";
  std::string awaited;
  for (std::size_t at = open; at < code.size(); ++at) {
    if (const std::size_t kind = opening.find(code[at]); kind != std::string_view::npos) {
      awaited += closing[kind];
    } else if (closing.find(code[at]) != std::string_view::npos) {
      if (!awaited.ends_with(code[at])) break;
      awaited.pop_back();
      if (awaited.empty()) return at;
    }
  }
  return std::string_view::npos;
}

std::vector<std::string> words_in(std::string_view code) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (!is_word_letter(code[at])) continue;
    if (at == 0 || !is_word_letter(code[at - 1])) words.emplace_back();
    words.back() += code[at];
  }
  return words;
}

bool has_word(std::string_view code, std::string_view word) {
  return std::ranges::count(words_in(code), word) != 0;
}

Declared split_declaration(std::string_view text) {
  text = trimmed(text);
  std::size_t start = text.size();
  while (start != 0 && is_word_letter(text[start - 1])) --start;
  return {std::string(trimmed(text.substr(0, start))), std::string(text.substr(start))};
}

}  // namespace warplab
