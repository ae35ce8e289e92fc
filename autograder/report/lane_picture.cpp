#include "report/lane_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "model/text.hpp"
#include "report/bank_turns.hpp"
#include "report/terminal.hpp"

namespace warplab {
namespace {

constexpr int gap = -1;

/// As many lanes as fit: the first ones, then a gap, then the last.
std::vector<int> shortened(std::vector<int> lanes, std::size_t columns) {
  if (lanes.size() <= columns) return lanes;
  const int last = lanes.back();
  lanes.resize(columns - 2);
  lanes.insert(lanes.end(), {gap, last});
  return lanes;
}

/// A reader who wrote a plain `int` access needs to hear why it is wide.
std::string remark_on_phases(const Example& example) {
  if (example.cost == example.ideal || phases_of(example).size() == 1) return {};
  return fmt::format(
      " Each lane moves {} bytes, so the warp is served a part, or phase, at a time. If your type "
      "is narrower, the compiler has merged neighbouring accesses.",
      example.request.width);
}

}  // namespace

std::string example_summary(const Example& example) {
  const Request& request = example.request;
  if (request.space == Space::constant) {
    if (example.cost == 1) return "All lanes read one address: 1 turn.";
    return fmt::format(
        "The lanes read {0} different addresses, which are served one at a time: {0} turns, where "
        "1 would do.",
        example.cost);
  }
  if (request.space != Space::shared) {
    return fmt::format("{} of {} each: {}, {}.", counted(std::popcount(request.lanes), "lane"),
                       counted(request.width, "byte"), counted(example.cost, "sector"),
                       example.cost == example.ideal
                           ? "the fewest that hold the bytes"
                           : fmt::format("where {} would hold the bytes", example.ideal));
  }
  if (example.cost == example.ideal)
    return fmt::format("No lanes conflict: {}.", counted(example.cost, "wavefront"));
  const std::vector<int> crowd = crowded_lanes(example);
  const bool atomic = request.operation == Operation::atomic;
  return fmt::format("{} lanes{} {} bank {}{}, so they take turns: {}, where {} would do.",
                     crowd.size(), phases_of(example).size() > 1 ? " of one phase" : "",
                     atomic ? "update" : "ask",
                     request.addresses[crowd.front()] / bank_bytes % bank_count,
                     !atomic                 ? " for different words"
                     : shares_words(example) ? " at different words"
                                             : "",
                     counted(example.cost, "wavefront"), example.ideal);
}

std::string retries_text(const LineCost& line) {
  return "a compare-and-swap loop, repeated " +
         counted(static_cast<double>(line.retries.value_or(0)), "time");
}

std::string lane_picture(const Example& example, std::size_t indent) {
  const Request& request = example.request;
  if (request.lanes == 0 || request.space == Space::local) return {};
  const bool shared = request.space == Space::shared;
  std::vector<int> lanes;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (has_lane(request.lanes, lane)) lanes.push_back(lane);
  }
  if (shared && example.cost > example.ideal) lanes = crowded_lanes(example);

  Address highest = 0;
  for (const int lane : lanes) highest = std::max(highest, request.addresses[lane]);
  const std::size_t width = std::max<std::size_t>(std::to_string(highest).size(), 3) + 2;
  constexpr std::size_t label_width = 8;
  const std::vector<int> shown =
      shortened(lanes, std::max<std::size_t>((terminal_columns - indent - label_width) / width, 3));
  const auto row = [&](std::string_view label, const std::function<Address(int)>& cell) {
    std::string text = fmt::format("{:{}}  {:6}", "", indent, label);
    for (const int lane : shown)
      text += fmt::format("{:>{}}", lane == gap ? "..." : std::to_string(cell(lane)), width);
    return text + '\n';
  };
  const auto divided = [&](int unit) {
    return [&request, unit](int lane) { return request.addresses[lane] / unit; };
  };
  const auto bank = [&](int lane) { return divided(bank_bytes)(lane) % bank_count; };
  std::string rows =
      shared ? row("word", divided(bank_bytes)) + row("bank", bank) : row("byte", divided(1));
  if (request.space == Space::global) rows += row("sector", divided(sector_bytes));
  return indented(example.warp, indent) + row("lane", [](int lane) { return lane; }) + rows +
         wrapped(example_summary(example) + remark_on_phases(example), indent);
}

}  // namespace warplab
