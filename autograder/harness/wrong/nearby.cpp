#include "harness/wrong/nearby.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/element.hpp"

namespace warplab {
namespace {

constexpr int reach = 2;  // To each side.
constexpr std::size_t table_width = 74;

std::optional<std::uint64_t> only_place_of(std::span<const std::uint8_t> value, const Part& input) {
  const bool telling = value.size() >= 4 && std::count(value.begin(), value.end(), 0) < 3;
  if (!telling || input.element_bytes() != value.size()) return std::nullopt;
  const Mismatch found = find_element(input.drawn, value);
  return found.count == 1 ? std::optional(found.first) : std::nullopt;
}

/// The input's element that an output's is made from, or stands beside.
std::optional<std::uint64_t> counterpart(const Actual& actual, const Expected& expected,
                                         std::uint64_t index, const Part& input) {
  const std::uint64_t width = actual.part.element_bytes();
  if (expected.near == nullptr) {
    if (const auto copied = only_place_of(expected.bytes.subspan(index * width, width), input))
      return copied;
  }
  if (input.count() == actual.part.count()) return index;
  return input.bytes != 0 && input.count() <= 2 * reach + 1 ? std::optional(input.count() / 2)
                                                            : std::nullopt;
}

struct NearbyRow {
  std::string label;
  std::array<std::string, 2 * reach + 1> cells;
};

template <typename Show>
NearbyRow row_around(std::string label, std::uint64_t count, std::uint64_t centre, Show show) {
  NearbyRow row{std::move(label)};
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const std::uint64_t at = centre + column - reach;
    if (at < count) row.cells.at(column) = show(at);
    if (row.cells.at(column).starts_with('{')) std::erase(row.cells.at(column), ' ');
  }
  return row;
}

/// The outer columns go if they are empty, or do not fit.
std::string laid_out(const std::vector<NearbyRow>& rows) {
  std::vector<std::string> lines;
  for (int shown = reach; shown >= 0 && (lines.empty() || lines[0].size() > table_width); --shown) {
    lines.assign(rows.size(), "");
    const auto add_column = [&](auto cell, std::string_view layout) {
      std::size_t width = 0;
      for (const NearbyRow& row : rows) width = std::max(width, cell(row).size());
      for (std::size_t at = 0; at < rows.size(); ++at)
        lines[at] += fmt::format(fmt::runtime(layout), cell(rows[at]), width);
    };
    add_column([](const NearbyRow& row) { return row.label; }, "{:{}}");
    for (int column = reach - shown; column <= reach + shown; ++column) {
      const auto cell = [&](const NearbyRow& row) { return row.cells.at(column); };
      if (std::any_of(rows.begin() + 1, rows.end(), [&](auto& row) { return !cell(row).empty(); }))
        add_column(cell, "  {:>{}}");
    }
  }
  std::string text;
  for (const std::string& line : lines)
    text += (text.empty() ? "" : "\n") + line.substr(0, line.find_last_not_of(' ') + 1);
  return text;
}

}  // namespace

std::optional<std::string> input_holding(std::span<const std::uint8_t> value,
                                         const Workload& workload) {
  std::optional<std::string> name;
  workload.for_each_part(true, [&](const Storage& storage, const Part& input) {
    if (const auto at = only_place_of(value, input))
      name = fmt::format("`{}[{}]`{}", storage.name, input.first() + *at,
                         input.is_overwritten ? " on entry" : "");
  });
  return name;
}

std::string nearby_table(const Actual& actual, const Expected& expected, std::uint64_t index,
                         const Workload& workload) {
  const auto label = [](const Storage& storage, const Part& part, std::uint64_t centre) {
    return fmt::format("{}, i = {}", storage.name, part.first() + centre);
  };
  std::vector<NearbyRow> rows{{"", {"i-2", "i-1", "i", "i+1", "i+2"}}};
  workload.for_each_part(true, [&](const Storage& storage, const Part& input) {
    const auto centre = counterpart(actual, expected, index, input);
    if (!centre) return;
    rows.push_back(row_around(
        (input.is_overwritten ? "on entry, " : "") + label(storage, input, *centre), input.count(),
        *centre, [&](auto at) { return input.show(&input.drawn[at * input.element_bytes()]); }));
  });
  const Part& part = actual.part;
  if (rows.size() == 1 && part.count() == 1) return {};

  const auto wanted = [&](std::uint64_t at) -> std::string {
    if (expected.near == nullptr) return part.show(expected.entry(at));
    return expected.must_be_kept(at) ? "as it was" : text_of(expected.entry(at), *expected.near);
  };
  rows.push_back(
      row_around(label(actual.storage, part, index), actual.count(), index, [&](auto at) {
        if (expected.must_be_kept(at) && actual.is_as_it_was(at)) return wanted(at);
        const std::string held = part.show(&actual.bytes[at * part.element_bytes()]);
        // A byte may be written with the very garbage that was there.
        return part.before == nullptr && actual.is_as_it_was(at) && held != wanted(at) ? "garbage"
                                                                                       : held;
      }));
  rows.push_back(row_around("should be", actual.count(), index, wanted));
  return laid_out(rows);
}

}  // namespace warplab
