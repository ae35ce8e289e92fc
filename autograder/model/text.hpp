#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplab {

/// Some editors start a file with this, and Excel needs it to read a CSV's accents rightly.
inline constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";

/// Changes when the text does.
std::string text_fingerprint(std::string_view text);

/// Hexadecimal digits that no one can foresee.
std::string random_token();

/// The pieces of `text` between separators, empty ones too.
std::vector<std::string> split(std::string_view text, char separator);

/// Without white space at either end.
std::string_view trimmed(std::string_view text);

/// With A to Z in lower case.
std::string ascii_lowered(std::string_view text);

/// "1,048,576".
std::string grouped(std::uint64_t number);

/// "1 sector", "4 sectors", "4.5 sectors".
std::string counted(double number, std::string_view noun);

/// "a, b and c".
std::string listed(const std::vector<std::string>& phrases, std::string_view last_word = "and");

/// The name that a mangled symbol has in the source, without namespaces or arguments.
std::string plain_name(const std::string& mangled);

/// The same with a template's arguments: "tile<32>".
std::string instance_name(const std::string& mangled);

}  // namespace warplab
