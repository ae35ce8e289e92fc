#include "likeness/lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <unordered_set>
#include <utility>

namespace warplab::likeness {
namespace {

bool is_in_name(unsigned char byte) {
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

/// The kind and the length of the token that `rest` starts with.
std::pair<Token::Kind, std::size_t> first_token(std::string_view rest) {
  const auto run_of = [&](auto belongs) -> std::size_t {
    return std::ranges::find_if_not(rest, belongs) - rest.begin();
  };
  if (rest.starts_with("//")) return {Token::comment, std::min(rest.find('\n'), rest.size())};
  if (rest.starts_with("/*"))
    return {Token::comment, std::min(rest.find("*/", 2), rest.size() - 2) + 2};
  if (std::isdigit(static_cast<unsigned char>(rest[0])) != 0) {
    return {Token::number,
            run_of([](char byte) { return is_in_name(byte) || byte == '.' || byte == '\''; })};
  }
  if (is_in_name(rest[0])) return {Token::name, run_of(is_in_name)};
  if (rest[0] == '"' || rest[0] == '\'') {
    // An apostrophe in prose opens nothing.
    const std::size_t reach = rest[0] == '"' ? rest.size() : std::min<std::size_t>(rest.size(), 4);
    for (std::size_t at = 1; at < reach && rest[at] != '\n'; at += rest[at] == '\\' ? 2 : 1) {
      if (rest[at] == rest[0]) return {Token::quoted, at + 1};
    }
  }
  static constexpr std::array<std::string_view, 24> longer{
      "<<<", ">>>", "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
      "++",  "--",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "->", "::"};
  for (const std::string_view mark : longer) {
    if (rest.starts_with(mark)) return {Token::mark, mark.size()};
  }
  return {Token::mark, 1};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  for (std::size_t at = 0;
       (at = source.find_first_not_of(" \t\r\n\f\v\\", at)) != std::string_view::npos;) {
    const auto [kind, length] = first_token(source.substr(at));
    tokens.push_back({kind, source.substr(at, length)});
    at += length;
  }
  return tokens;
}

bool is_fixed_name(std::string_view name) {
  static const std::unordered_set<std::string_view> words{
      "auto",     "blockDim",  "blockIdx", "bool",     "break",     "case",   "char",    "class",
      "const",    "constexpr", "continue", "define",   "dim3",      "do",     "double",  "else",
      "enum",     "extern",    "false",    "float",    "float2",    "float4", "for",     "gridDim",
      "if",       "include",   "inline",   "int",      "int2",      "int4",   "long",    "max",
      "min",      "namespace", "nullptr",  "pragma",   "return",    "short",  "sizeof",  "static",
      "std",      "struct",    "switch",   "template", "threadIdx", "true",   "typedef", "typename",
      "uchar4",   "uint2",     "uint4",    "unroll",   "unsigned",  "using",  "void",    "volatile",
      "warpSize", "while"};
  return words.contains(name) || name.starts_with("__") || name.starts_with("cuda") ||
         name.starts_with("atomic") || name.ends_with("_cast") || name == "size_t" ||
         (name.ends_with("_t") && (name.starts_with("int") || name.starts_with("uint")));
}

}  // namespace warplab::likeness
