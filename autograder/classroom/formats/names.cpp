#include "classroom/formats/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <iconv.h>
#include <utf8proc.h>

#include <cstdint>
#include <cstdlib>
#include <memory>

#include "model/error.hpp"

namespace warplab {
namespace {

const utf8proc_uint8_t* utf8proc_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Calls `visit` with each character of `bytes` in NFC, as a code point and as text.
template <typename Visit>
void for_each_character(std::string_view bytes, int options, Visit visit) {
  const std::string text =
      is_utf8(bytes) ? std::string(bytes) : to_utf8(std::string(bytes), "CP437");
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(utf8proc_bytes(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  for (utf8proc_ssize_t at = 0; at < size;) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(mapped + at, size - at, &point);
    visit(point, std::string_view(reinterpret_cast<const char*>(mapped + at), length));
    at += length;
  }
}

/// It would move the cursor, or turn the text after it round.
bool steers_display(utf8proc_int32_t point) {
  return utf8proc_category(point) == UTF8PROC_CATEGORY_CC || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069);
}

std::string showable(std::string_view bytes, int options) {
  std::string text;
  for_each_character(bytes, options, [&](utf8proc_int32_t point, std::string_view character) {
    text += steers_display(point) ? fmt::format("<U+{:04X}>", point) : std::string(character);
  });
  return text;
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  return bytes.empty() ||
         utf8proc_decompose(utf8proc_bytes(bytes), static_cast<utf8proc_ssize_t>(bytes.size()),
                            nullptr, 0, UTF8PROC_STABLE) >= 0;
}

std::string to_utf8(std::string bytes, const char* encoding) {
  std::string text(bytes.size() * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw Error("some text is in {}, which iconv lacks here: install the C library's gconv files",
                encoding);
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return text.erase(text.size() - room);
}

std::string showable_name(std::string_view bytes) {
  return showable(bytes, 0);
}

std::string plain_form(std::string_view bytes) {
  return showable(bytes, UTF8PROC_COMPAT);
}

std::vector<std::string> name_words(std::string_view name) {
  std::vector<std::string> words;
  bool in_word = false;
  for_each_character(name, UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_COMPAT,
                     [&](utf8proc_int32_t point, std::string_view character) {
                       const char kind = *utf8proc_category_string(point);
                       const bool letter = kind == 'L' || kind == 'N';
                       if (letter && !in_word) words.emplace_back();
                       if (letter) words.back() += character;
                       in_word = letter;
                     });
  return words;
}

std::string folded_name(std::string_view name) {
  return fmt::format("{}", fmt::join(name_words(name), ""));
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace warplab
