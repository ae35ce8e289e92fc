#include "classroom/downloads/recognition.hpp"

#include <algorithm>
#include <cctype>

#include "classroom/formats/names.hpp"
#include "course/stub.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::downloads {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// How many characters at the end of `name` were added to it. 0 if none.
std::size_t added_length(std::string_view name) {
  for (const std::string_view ending : {".txt", ".cu", "-copy", "-"}) {
    if (name.ends_with(ending)) return ending.size();
  }
  constexpr std::size_t uuid_length = 37;  // With the dash before it.
  if (name.size() > uuid_length) {
    const std::string_view uuid = name.substr(name.size() - uuid_length);
    if (uuid.find_first_not_of("0123456789abcdef-") == nowhere &&
        std::count(uuid.begin(), uuid.end(), '-') == 5)
      return uuid_length;
  }
  const bool bracketed = name.ends_with(')');
  const std::size_t start = name.rfind(bracketed ? '(' : '-');
  if (start == nowhere) return 0;
  const std::size_t length = name.size() - start;
  return is_digits(name.substr(start + 1, length - (bracketed ? 2 : 1))) ? length : 0;
}

bool is_identifier_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The next token of `rest`, which loses it. Comments, strings and white space are not tokens.
std::string_view take_token(std::string_view& rest) {
  while (!rest.empty()) {
    std::size_t length = 1;
    bool token = false;
    if (rest.starts_with("//")) {
      length = rest.find_first_of("\r\n");
    } else if (rest.starts_with("/*")) {
      length = std::min(rest.find("*/", 2), rest.size()) + 2;
    } else if (rest.front() == '"' || rest.front() == '\'') {
      while (length < rest.size() && rest[length] != rest.front() && rest[length] != '\n')
        length += rest[length] == '\\' ? 2 : 1;
      ++length;
    } else if (is_identifier_letter(rest.front())) {
      while (length < rest.size() && is_identifier_letter(rest[length])) ++length;
      token = true;
    } else {
      token = std::isspace(static_cast<unsigned char>(rest.front())) == 0;
    }
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(taken.size());
    if (token) return taken;
  }
  return {};
}

}  // namespace

std::string bare_name(std::string_view file, std::string_view expected) {
  std::string name = ascii_lowered(file);
  std::replace_if(
      name.begin(), name.end(), [](char letter) { return letter == '_' || letter == ' '; }, '-');
  while (name != expected) {
    const std::size_t added = added_length(name);
    if (added == 0) break;
    name.erase(name.size() - added);
  }
  return name;
}

bool defines_function(std::string_view source, std::string_view function) {
  while (!source.empty()) {
    if (take_token(source) != function || take_token(source) != "(") continue;
    for (int depth = 1; depth > 0 && !source.empty();) {
      const std::string_view token = take_token(source);
      depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    }
    std::string_view after = take_token(source);
    if (after == "noexcept") after = take_token(source);
    if (after == "{" || after == "try" || (after == "-" && source.starts_with('>'))) return true;
  }
  return false;
}

std::string without_carriage_returns(std::string source) {
  std::erase(source, '\r');
  return source;
}

bool is_stub(const std::string& source, const Lesson& lesson) {
  const std::filesystem::path stub = stub_file(lesson);
  return std::filesystem::exists(stub) &&
         without_carriage_returns(source) == without_carriage_returns(read_file(stub));
}

}  // namespace warplab::downloads
