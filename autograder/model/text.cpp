#include "model/text.hpp"

#include <cxxabi.h>
#include <fmt/ranges.h>

#include <cmath>
#include <memory>
#include <random>

namespace warplab {

std::string text_fingerprint(std::string_view text) {
  // FNV-1a, which unlike std::hash is the same everywhere.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::string random_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string ascii_lowered(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lowered;
}

std::string grouped(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(double number, std::string_view noun) {
  const double shown = std::round(number * 10) / 10;
  const std::string digits = shown == std::floor(shown) ? grouped(static_cast<std::uint64_t>(shown))
                                                        : fmt::format("{:.1f}", shown);
  return fmt::format("{} {}{}", digits, noun, shown == 1 ? "" : "s");
}

std::string instance_name(const std::string& mangled) {
  if (!mangled.starts_with("_Z")) return mangled;
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!full) return mangled;
  std::string name;
  int parentheses = 0;  // Outside a template's arguments.
  int brackets = 0;
  for (const char letter : std::string_view(full.get())) {
    if (letter == '<' && parentheses == 0) ++brackets;
    if (letter == '(' && brackets == 0) ++parentheses;
    if (parentheses == 0) name += letter;
    if (parentheses == 0 && brackets == 0 && (letter == ':' || letter == ' ')) name.clear();
    if (letter == '>' && parentheses == 0) --brackets;
    if (letter == ')' && brackets == 0) --parentheses;
  }
  return name;
}

std::string listed(const std::vector<std::string>& phrases, std::string_view last_word) {
  if (phrases.size() < 2) return phrases.empty() ? "" : phrases.front();
  return fmt::format("{} {} {}", fmt::join(phrases.begin(), phrases.end() - 1, ", "), last_word,
                     phrases.back());
}

std::string plain_name(const std::string& mangled) {
  const std::string name = instance_name(mangled);
  return name.substr(0, name.find('<'));
}

}  // namespace warplab
