#include "site/request_picture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "model/text.hpp"
#include "report/bank_turns.hpp"
#include "report/html.hpp"
#include "report/lane_picture.hpp"

namespace warplab {
namespace {

constexpr double headings_width = 12;
constexpr double field_width = 99.8 - headings_width;
constexpr double column_pitch = field_width / warp_size;
constexpr double cell_inset = 0.12;
constexpr int cell_height = 20;
constexpr int lanes_top = 1;
constexpr int memory_top = 84;

double column_x(double index) {
  return headings_width + index * column_pitch;
}

std::string row_heading(double y, std::string_view text, svg::Extras extras = {}) {
  return svg::label("heading", headings_width - 1, y, text, extras);
}

std::string wire_from(int lane, double x, std::string_view style = "wire") {
  return svg::line(style, column_x(lane + 0.5), lanes_top + cell_height, x, memory_top);
}

/// A minor label is left out on a narrow screen.
std::string labelled_cell(std::string_view style, int first, int columns, int y, int height,
                          std::string_view text, bool minor) {
  return svg::box(style, column_x(first) + cell_inset, columns * column_pitch - 2 * cell_inset, y,
                  height) +
         svg::label(fmt::format("on-{}{}", style, minor ? " minor" : ""),
                    column_x(first + columns / 2.0), y + height / 2.0, text);
}

std::string numbered_row(std::string_view heading, int y, Mask busy) {
  std::string shapes = row_heading(y + cell_height / 2.0, heading);
  for (int at = 0; at < warp_size; ++at) {
    shapes += labelled_cell(has_lane(busy, at) ? "busy" : "idle", at, 1, y, cell_height,
                            std::to_string(at), at % 4 != 0);
  }
  return shapes;
}

struct Touch {
  int lane = 0;
  Address address = 0;
  int bytes = 0;
};

/// In local memory the lanes' words are interleaved, so a wide access touches several places.
std::vector<Touch> touches_of(const Request& request) {
  constexpr int word = 4;
  std::vector<Touch> touches;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (!has_lane(request.lanes, lane)) continue;
    const Address start = request.addresses[lane];
    if (request.space != Space::local) {
      touches.push_back({lane, start, request.width});
      continue;
    }
    for (Address at = start; at < start + request.width; at += word) {
      touches.push_back(
          {lane, (at / word * warp_size + lane) * word + at % word, std::min(request.width, word)});
    }
  }
  return touches;
}

svg::Picture sector_picture(const Request& request) {
  constexpr double gap = 0.3;  // Of a sector, between two that are not neighbours.
  constexpr int height = 28;
  constexpr int numbers_y = memory_top + height + 12;
  const std::vector<Touch> touches = touches_of(request);
  std::map<Address, double> slots;
  for (const Touch& touch : touches) slots[touch.address / sector_bytes] = 0;
  double span = 0;
  for (auto& [sector, slot] : slots) {
    slot = span == 0 || slots.contains(sector - 1) ? span : span + gap;
    span = slot + 1;
  }
  const double width = field_width / std::max(span, 4.0);
  const double origin = headings_width + (field_width - span * width) / 2;
  const double byte = width / sector_bytes;

  std::string shapes = numbered_row("lane", lanes_top, request.lanes) +
                       row_heading(memory_top + height / 2.0, "bytes") +
                       row_heading(numbers_y, "sector");
  for (const Touch& touch : touches) {
    const double x = origin + slots[touch.address / sector_bytes] * width +
                     static_cast<double>(touch.address % sector_bytes) * byte;
    shapes += wire_from(touch.lane, x + touch.bytes * byte / 2) +
              svg::box("bytes", x, touch.bytes * byte, memory_top, height);
  }

  // As many sectors get their numbers as there is room for, in a wide picture and a narrow one.
  const auto digits =
      static_cast<int>(slots.empty() ? 1 : fmt::formatted_size("{}", slots.rbegin()->first));
  const auto step_at = [&](int pixels) {
    return std::ceil((digits * 7 + 4) / (width * pixels / 100));
  };
  const auto step = static_cast<int>(step_at(640));
  const int narrow_step = step * static_cast<int>(std::ceil(step_at(320) / step));
  int at = 0;
  for (const auto& [sector, slot] : slots) {
    const double x = origin + slot * width;
    shapes += svg::box("sector", x, width, memory_top, height);
    if (at % step == 0) {
      shapes += svg::label(at % narrow_step == 0 ? "number" : "number minor", x + width / 2,
                           numbers_y, std::to_string(sector));
    }
    ++at;
  }
  return {shapes, numbers_y + 10};
}

svg::Picture bank_picture(const Example& example) {
  const int banks = std::max(example.request.width / bank_bytes, 1);
  const int row = example.cost > 16 ? 14 : 18;
  std::string shapes = numbered_row("lane", lanes_top, example.request.lanes);
  Mask used = 0;
  int y = memory_top + cell_height;
  int wavefront = 0;
  for (const ServedPhase& phase : served_phases(example)) {
    y += 7;
    for (int turn = 0; turn < phase.turns; ++turn) {
      const int top = y + turn * row;
      shapes += svg::box("track", headings_width, field_width, top, row - 1);
      shapes +=
          row_heading(top + (row - 1) / 2.0, std::to_string(++wavefront), {.minor = "wavefront"});
    }
    for (const ServedWord& word : phase.words) {
      const bool late = word.turn > 0;
      for (const int lane : word.lanes)
        shapes += wire_from(lane, column_x(word.bank + banks / 2.0), late ? "wire late" : "wire");
      shapes += labelled_cell(
          late ? "waiting" : "served", word.bank, banks, y + word.turn * row, row - 1,
          fmt::format("{}{}", word.lanes.front(), word.lanes.size() > 1 ? "+" : ""), banks == 1);
      for (int at = 0; at < banks; ++at) used |= lane_bit((word.bank + at) % bank_count);
    }
    y += phase.turns * row;
  }
  return {shapes + numbered_row("bank", memory_top, used), y + 2};
}

/// Constant memory serves one address at a time.
svg::Picture turn_picture(const Request& request) {
  const std::vector<Touch> touches = touches_of(request);
  std::set<Address> addresses;
  for (const Touch& touch : touches) addresses.insert(touch.address);
  const auto turns = static_cast<int>(addresses.size());
  const int columns = std::min(4, warp_size / std::max(turns, 1));
  int first = (warp_size - turns * columns) / 2;
  std::string shapes = numbered_row("lane", lanes_top, request.lanes) +
                       row_heading(memory_top + cell_height / 2.0, "turn");
  int turn = 0;
  for (const Address address : addresses) {
    for (const Touch& touch : touches) {
      if (touch.address == address)
        shapes += wire_from(touch.lane, column_x(first + columns / 2.0),
                            turn == 0 ? "wire" : "wire late");
    }
    shapes += labelled_cell(turn == 0 ? "served" : "waiting", first, columns, memory_top,
                            cell_height, std::to_string(turn + 1), columns == 1);
    first += columns;
    ++turn;
  }
  return {shapes, memory_top + cell_height + 2};
}

std::string picture_key(const Example& example) {
  const Request& request = example.request;
  std::string key = request.space == Space::shared
                        ? "Each row is one wavefront, with the lane that each bank serves in it."
                    : request.space == Space::constant
                        ? "Each box is one address, and takes a turn of its own."
                        : "Each box is a sector of 32 bytes, filled where a lane asks.";
  if (request.space == Space::shared) {
    const auto shared = [](const ServedWord& word) { return word.lanes.size() > 1; };
    int rows = 0;
    bool any_shared = false;
    for (const ServedPhase& phase : served_phases(example)) {
      rows += phase.turns;
      any_shared |= std::ranges::any_of(phase.words, shared);
    }
    if (any_shared) key += " A + marks a word that more lanes share.";
    if (rows < example.cost) key += " This atomic goes through the rows twice.";
  } else if (request.operation == Operation::atomic) {
    key += " Lanes that take turns at one address pay for its sector again.";
  }
  return request.lanes == all_lanes ? key : key + " Dashed lanes are idle.";
}

/// For each lane: its number, and its word and bank or its byte and any sector.
Json table_of_lanes(const Request& request) {
  const bool shared = request.space == Space::shared;
  Json rows;
  for (const Touch& touch : touches_of(request)) {
    const Address word = touch.address / bank_bytes;
    rows.push_back({touch.lane, shared ? word : touch.address,
                    shared ? word % bank_count : touch.address / sector_bytes});
    if (request.space == Space::constant) rows.back().erase(2);
  }
  return rows;
}

/// The explorer knows loads and stores, in global and shared memory.
std::string indices_for_explorer(const Request& request) {
  if (request.space == Space::local || request.space == Space::constant ||
      request.operation == Operation::atomic)
    return {};
  std::vector<std::string> indices(warp_size, "-");
  for (const Touch& touch : touches_of(request))
    indices[touch.lane] = std::to_string(touch.address / request.width);
  return fmt::format("{}", fmt::join(indices, ","));
}

}  // namespace

svg::Picture request_picture(const Example& example) {
  if (example.request.space == Space::constant) return turn_picture(example.request);
  return example.request.space == Space::shared ? bank_picture(example)
                                                : sector_picture(example.request);
}

std::string request_figure(const Example& example, std::string_view snippet,
                           std::string_view file) {
  const Request& request = example.request;
  const std::string summary = example_summary(example);
  return render_html("site/request.html",
                     {{"space", name(request.space)},
                      {"shared", request.space == Space::shared},
                      {"constant", request.space == Space::constant},
                      {"operation", name(request.operation)},
                      {"width", request.width},
                      {"snippet", snippet},
                      {"warp", example.warp},
                      {"cost", counted(example.cost, cost_unit(request.space))},
                      {"picture", svg::values(request_picture(example), summary)},
                      {"summary", summary},
                      {"key", picture_key(example)},
                      {"indices", indices_for_explorer(request)},
                      {"file", file},
                      {"lanes", table_of_lanes(request)}});
}

}  // namespace warplab
