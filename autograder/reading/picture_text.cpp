#include "reading/picture_text.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "model/text.hpp"
#include "reading/picture_words.hpp"
#include "report/columns.hpp"
#include "report/terminal.hpp"

namespace warplab {
namespace {

constexpr std::size_t picture_columns = terminal_columns - 2;

std::string picture_prose(std::string_view text, std::string_view lead = "",
                          std::string_view hang = "") {
  return hanging(broken_lines(text, picture_columns - hang.size()), lead, hang);
}

std::string drawing_of(const RooflinePicture& picture) {
  constexpr int columns = 66;
  constexpr int margin = 8;
  RooflineAxes axes(picture, 0, columns - 1, 0, 0);
  // Each doubling gets whole rows, so that its mark is exact.
  const int doublings = axes.up.last - axes.up.first;
  const int bottom = doublings <= 9 ? 2 * doublings : doublings;
  axes.up.from = bottom;

  std::vector<std::string> field(bottom + 1, std::string(columns, ' '));
  const auto row_of = [&](double gflops) -> std::string& {
    return field.at(std::lround(axes.y_of(gflops)));
  };
  for (int column = 0; column < columns; ++column) {
    const double intensity = axes.across.value_at(column);
    row_of(picture.roof_at(intensity))[column] = intensity < picture.ridge() ? '.' : '=';
  }
  std::string legend;
  std::size_t widest = 0;
  for (const auto& point : picture.points) widest = std::max(widest, point.kernel.size());
  for (std::size_t at = 0; at < picture.points.size(); ++at) {
    const RooflinePicture::Point& point = picture.points[at];
    std::string& row = row_of(picture.height_of(point));
    // A letter whose place is taken goes beside it: to the right, as long as there is room.
    const std::size_t beside =
        row.find_first_of(" .=", std::lround(axes.across.at(point.intensity)));
    row.at(std::min(beside, row.find_last_of(" .="))) = letter_for(at);
    legend += picture_prose(padded_to(point.kernel, widest + 2) + point_text(point),
                            letter_for(at) + std::string("  "), "   ");
  }

  std::vector<std::string> marks(field.size());
  for (const double tick : axes.up.ticks(doublings))
    marks.at(std::lround(axes.up.at(tick))) = tick_text(tick);
  std::string text = "TFLOP/s\n";
  for (std::size_t row = 0; row < field.size(); ++row) {
    field[row].erase(field[row].find_last_not_of(' ') + 1);
    text += fmt::format("{:>{}} |{}\n", marks[row], margin - 2, field[row]);
  }
  std::string rule(columns, '-');
  std::string numbers;
  for (const double tick : axes.across.ticks(10)) {
    const auto column = static_cast<std::size_t>(std::lround(axes.across.at(tick)));
    rule.at(column) = '+';
    numbers = padded_to(numbers, margin + column - tick_text(tick).size() / 2) + tick_text(tick);
  }
  return text + fmt::format("{:>{}}{}\n{}\n{:>{}}\n\n{}", '+', margin, rule, numbers,
                            "FLOP for each byte loaded", margin + columns, legend);
}

std::string drawing_of(const OccupancyPicture& picture) {
  std::string text;
  for (const OccupancyPicture::Kernel& kernel : picture.kernels) {
    std::string slots;
    for (int block = 0; block < kernel.blocks; ++block)
      slots.append(kernel.warps_each, letter_for(block));
    slots.resize(picture.warp_slots, '.');
    if (!text.empty()) text += '\n';
    text += picture_prose(kernel.name + ": " + slots_text(kernel, picture.warp_slots), "", "  ") +
            fmt::format("  [{}]\n", slots);
    for (const OccupancyPicture::Resource& resource : kernel.resources)
      text += fmt::format("  {:30}{}\n", use_text(resource), room_text(resource, kernel));
  }
  return text + "\nA letter is a warp of that block, and a dot is an empty slot.\n";
}

std::string drawing_of(const DivergencePicture& picture) {
  const auto line = [](const auto& requests, std::string_view lanes, const auto& active,
                       const auto& times) {
    return fmt::format("{:>13}  {:{}}  {:>6}  {:>6}\n", requests, lanes, warp_size, active, times);
  };
  std::string text = line("requests", "lane 0, active # or idle .    31", "active", "times");
  for (const DivergencePicture::Row& row : picture.rows) {
    if (!row.lanes) {
      text += fmt::format("{:>13}  (not shown)\n", requests_text(row));
      continue;
    }
    std::string lanes;
    for (int lane = 0; lane < warp_size; ++lane) lanes += has_lane(*row.lanes, lane) ? '#' : '.';
    text += line(requests_text(row), lanes, std::popcount(*row.lanes), grouped(row.requests));
  }
  return text;
}

std::string drawing_of(const HierarchyPicture& picture) {
  constexpr std::size_t inside = 74;
  const std::string edge = '+' + std::string(inside + 2, '-') + "+\n";
  const auto boxed = [&](const std::string& words) {
    return "| " + padded_to(words, inside) + " |\n";
  };
  std::string text =
      edge + boxed(fmt::format("In each of {} multiprocessors:", picture.multiprocessors));
  for (const HierarchyPicture::Level& level : picture.levels) {
    if (!level.in_each) text += fmt::format("{0}{1:>{2}}\n{0}", edge, '|', inside / 2 + 2);
    text += boxed(fmt::format("{:21}{:>7}  {:21}{}", level.name, size_text(level), level.users,
                              speed_text(level)));
  }
  return text + edge;
}

}  // namespace

std::string picture_text(const LessonPicture& picture) {
  return fmt::format("{}\n{}\n{}", picture_prose(title_of(picture)),
                     std::visit([](const auto& own) { return drawing_of(own); }, picture),
                     picture_prose(caption_of(picture)));
}

}  // namespace warplab
