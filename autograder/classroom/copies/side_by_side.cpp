#include "classroom/copies/side_by_side.hpp"

#include <fmt/core.h>

#include <map>

#include "classroom/class_page.hpp"

namespace warplab {
namespace {

/// A browser must still open the page if a whole class has copied. The other pairs are only listed.
constexpr std::size_t most_shown_bytes_of_lesson = 400 << 10;

Json marked_pieces(std::string_view source, const std::vector<likeness::Span>& passages) {
  Json pieces = Json::array();
  std::size_t at = 0;
  for (const auto [begin, end] : passages) {
    pieces.push_back(
        {{"plain", source.substr(at, begin - at)}, {"shared", source.substr(begin, end - begin)}});
    at = end;
  }
  pieces.push_back({{"plain", source.substr(at)}, {"shared", ""}});
  return pieces;
}

Json side_values(const CopySide& side, std::size_t& shown_bytes, bool is_shown) {
  Json values{{"solution", side.solution}, {"who", Json::array()}};
  for (const Submission* student : side.students) {
    values["who"].push_back(
        {{"student", student_values(*student)}, {"is_first", values["who"].empty()}});
  }
  if (!is_shown) return values;
  const std::string source = compared_source(side.file).text;
  shown_bytes += source.size();
  values["pieces"] = marked_pieces(source, side.passages);
  return values;
}

std::string likeness_text(const Copy& copy) {
  if (copy.kind == Copy::identical) return "the same file";
  std::string text = fmt::format("source {:.0f}% alike", 100 * copy.source_likeness);
  if (copy.ptx_likeness) text += fmt::format(", PTX {:.0f}%", 100 * *copy.ptx_likeness);
  return text;
}

}  // namespace

Json side_by_side_values(const std::vector<Copy>& copies) {
  Json pairs = Json::array();
  std::map<const Lesson*, std::size_t> shown_bytes;
  for (const Copy& copy : copies) {
    std::size_t& bytes = shown_bytes[copy.lesson];
    const bool is_shown = bytes < most_shown_bytes_of_lesson;
    Json sides = Json::array({side_values(copy.first, bytes, is_shown)});
    if (copy.kind != Copy::identical) sides.push_back(side_values(copy.second, bytes, is_shown));
    sides.back()["is_second"] = sides.size() == 2;
    pairs.push_back({{"lesson", copy.lesson->number},
                     {"likeness", likeness_text(copy)},
                     {"is_shown", is_shown},
                     {"sides", sides}});
  }
  return pairs;
}

}  // namespace warplab
