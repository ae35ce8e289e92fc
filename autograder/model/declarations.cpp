#include "model/declarations.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace warplab {
namespace {

using Tokens = std::vector<std::string>;

bool is_word(const std::string& token) {
  return token[0] == '_' || std::isalnum(static_cast<unsigned char>(token[0])) != 0;
}

/// The words and single marks of some lines, without comments.
Tokens tokens_of(const std::vector<std::string>& source, int first, int last) {
  std::string text;
  for (int line = std::max(first, 1); line <= last && line <= std::ssize(source); ++line)
    text += source[line - 1].substr(0, source[line - 1].find("//")) + ' ';
  Tokens tokens;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string letter(1, text[at]);
    if (text.compare(at, 2, "/*") == 0) {
      at = std::min(text.find("*/", at), text.size()) + 1;
    } else if (at != 0 && is_word(letter) && is_word({text[at - 1]})) {
      tokens.back() += letter;
    } else if (std::isspace(static_cast<unsigned char>(text[at])) == 0) {
      tokens.push_back(letter);
    }
  }
  return tokens;
}

/// The names before a `[`, but for members. With `declared`, only those that follow a type.
std::set<std::string> indexed_names(const Tokens& tokens, bool declared) {
  std::set<std::string> names;
  bool in_declaration = false;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    const std::string before = at == 0 ? ";" : tokens[at - 1];
    if (before == ";") in_declaration = false;
    if (!is_word(tokens[at]) || tokens[at + 1] != "[" || before == ".") continue;
    const bool follows_type = is_word(before) && before != "return" && before != "else";
    in_declaration = follows_type || (in_declaration && before == ",");
    if (!declared || in_declaration) names.insert(tokens[at]);
  }
  return names;
}

}  // namespace

std::vector<std::string> parameter_names(const std::vector<std::string>& source, int line,
                                         const std::string& function) {
  constexpr int most_lines = 24;
  const Tokens tokens = tokens_of(source, line, line + most_lines);
  const auto opening = std::ranges::search(tokens, Tokens{function, "("});
  std::vector<std::string> names(1);
  int depth = 0;
  bool named = false;  // What follows is a default or a bound.
  for (auto token = opening.end(); token != tokens.end(); ++token) {
    if (depth == 0 && *token == ")") return names;
    if (depth == 0 && *token == ",") names.emplace_back();
    if (depth == 0 && (*token == "," || *token == "=" || *token == "[")) named = *token != ",";
    if (*token == "(" || *token == "<") ++depth;
    if (*token == ")" || *token == ">") --depth;
    if (depth == 0 && !named && is_word(*token)) names.back() = *token;
  }
  return {};
}

std::string local_array_used(const std::vector<std::string>& source, int line) {
  const std::set<std::string> used = indexed_names(tokens_of(source, line, line), false);
  std::set<std::string> found;
  for (; line >= 1 && !used.empty(); --line) {
    const Tokens tokens = tokens_of(source, line, line);
    const auto has = [&](const char* word) { return std::ranges::count(tokens, word) != 0; };
    if (has("__global__") || has("__device__")) break;
    if (has("__shared__")) continue;
    std::ranges::set_intersection(used, indexed_names(tokens, true),
                                  std::inserter(found, found.end()));
  }
  return found.size() == 1 ? *found.begin() : "";
}

}  // namespace warplab
