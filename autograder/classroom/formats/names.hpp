#pragma once

#include <string>
#include <string_view>
#include <vector>

/// The names of people and files, as they come in downloads and gradebooks.
namespace warplab {

bool is_utf8(std::string_view bytes);

/// From an encoding that iconv knows, up to the first byte that means nothing in it.
std::string to_utf8(std::string bytes, const char* encoding);

/// A name as UTF-8 in NFC, with each control character spelt out as "<U+001B>". Bytes that are not
/// UTF-8 are taken as CP437, the zip format's own encoding.
std::string showable_name(std::string_view bytes);

/// The same in NFKC, which has the usual digits, brackets and spaces for wide and other ones.
std::string plain_form(std::string_view bytes);

/// The runs of letters and digits, in lower case and without accents.
std::vector<std::string> name_words(std::string_view name);

/// Those words run together, so that "Núñez, José" and "nunezjose" are equal.
std::string folded_name(std::string_view name);

/// Whether it is one or more digits, and nothing else.
bool is_digits(std::string_view text);

}  // namespace warplab
