#include "harness/element.hpp"

#include <fmt/ranges.h>

#include <span>

#include "device/comparison.hpp"

namespace warplab {
namespace {

std::string field_text(const std::uint8_t* element, Field field, int digits) {
  if (is_real(field)) {
    const int all_digits = field.bytes == 2 ? 4 : field.bytes == 4 ? 7 : 16;
    return fmt::format("{:.{}g}", real_in(element, field), digits != 0 ? digits : all_digits);
  }
  const std::span bytes(element + field.offset, field.bytes);
  if (field.kind == Field::bytes_only || field.bytes > 8)
    return fmt::format("<{:02x}>", fmt::join(bytes, " "));
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), bytes.size());
  const std::uint32_t spare = 64 - 8 * field.bytes;
  return field.kind == Field::signed_integer
             ? std::to_string(static_cast<std::int64_t>(bits << spare) >> spare)
             : std::to_string(bits);
}

}  // namespace

Layout detail::layout_from(std::size_t bytes, const std::function<void(void*, MemberProbe)>& mark) {
  struct alignas(256) Room {
    std::array<std::uint8_t, 256> zeros{};
  };
  std::vector<Room> room(bytes / sizeof(Room) + 1);
  std::vector<Field> found;
  mark(room.data(), {&found});

  const std::span marks(reinterpret_cast<const std::uint8_t*>(room.data()), bytes);
  const auto size = static_cast<std::uint32_t>(bytes);
  const Layout whole{size, 1, {{0, size}}};
  if (found.empty() || found.size() > Layout::most_fields) return whole;
  Layout layout{size};
  std::uint32_t next = 0;
  for (Field field : found) {
    while (next < size && marks[next] == 0) ++next;
    field.offset = std::exchange(next, next + field.bytes);
    if (next > size ||
        std::ranges::count(marks.subspan(field.offset, field.bytes), field_mark) != field.bytes)
      return whole;
    layout.fields[layout.count++] = field;
  }
  return layout;
}

bool has_padding(const Layout& layout) {
  std::uint32_t used = 0;
  for (const Field& field : std::span(layout.fields, layout.count)) used += field.bytes;
  return used != layout.bytes;
}

std::string text_of(const std::uint8_t* element, const Layout& layout, int digits) {
  std::vector<std::string> texts;
  for (const Field& field : std::span(layout.fields, layout.count))
    texts.push_back(field_text(element, field, digits));
  return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

}  // namespace warplab
