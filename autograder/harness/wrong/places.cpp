#include "harness/wrong/places.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "model/text.hpp"

namespace warplab {
namespace {

/// A wrong byte is right by luck once in 256 times, so a pattern may have a few holes.
constexpr double nearly_all = 0.9;
constexpr std::uint64_t smallest_tile = 32;

using Phrases = std::vector<std::string>;

std::string ordinal(std::uint64_t number) {
  constexpr std::array endings{"th", "st", "nd", "rd"};
  const bool regular = number % 10 > 3 || number % 100 / 10 == 1;
  return grouped(number) + endings.at(regular ? 0 : number % 10);
}

/// A line of elements, columns, rows or planes.
struct Axis {
  std::uint64_t size = 0;
  std::string noun;  // Empty for elements, of which the sentence has spoken.
  ElementName name = [this](std::uint64_t index) { return fmt::format("{} {}", noun, index); };

  /// "the last", "the last 5 rows".
  [[nodiscard]] std::string end_text(std::string_view end, std::uint64_t count) const {
    return fmt::format("the {}{}{}{}{}", end, count == 1 ? "" : ' ' + grouped(count),
                       noun.empty() ? "" : " ", noun, noun.empty() || count == 1 ? "" : "s");
  }

  [[nodiscard]] std::string run_text(Run run, bool alone) const {
    if (alone && run.first == 0 && size - run.end < run.length() / 4)
      return "all but " + end_text("last", size - run.end);
    if (alone && run.end == size && run.first < run.length())
      return "all but " + end_text("first", run.first);
    if (run.first == 0) return end_text("first", run.length());
    if (run.end == size) return end_text("last", run.length());
    if (run.length() == 1) return name(run.first);
    if (!noun.empty()) return fmt::format("{}s {} to {}", noun, run.first, run.end - 1);
    return name(run.first) + " to " + name(run.end - 1);
  }

  [[nodiscard]] std::string runs_text(const std::vector<Run>& runs) const {
    Phrases phrases;
    for (const Run& run : runs) phrases.push_back(run_text(run, runs.size() == 1));
    return listed(phrases);
  }

  /// Empty if it is the whole axis.
  [[nodiscard]] std::string text(const Spread& spread) const {
    const auto& [hull, runs, period] = spread;
    if (period == 0) return runs[0].length() == size ? "" : runs_text(runs);
    const bool single = spread.covered({0, period}) == 1;
    const Axis remainders{period, noun, [&](std::uint64_t index) {
                            return fmt::format("{} {}", noun.empty() ? "position" : noun, index);
                          }};
    std::string words = single ? "every " + ordinal(period) + (noun.empty() ? "" : ' ' + noun)
                               : remainders.runs_text(runs) + " of every " + grouped(period);
    if (single || spread.covered({0, hull.first}) != 0) words += " from " + name(hull.first);
    if (spread.covered({hull.end, size}) != 0) words += " up to " + name(hull.end - 1);
    return words;
  }
};

/// Says how well a description that covers so many of `size` elements fits the wrong ones.
std::string qualified(const std::string& places, std::uint64_t wrong, std::uint64_t covered,
                      std::uint64_t size) {
  const auto is_most_of = [](std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) >= nearly_all * static_cast<double>(whole);
  };
  if (places.empty() || wrong == covered) return places;
  if (size - covered < smallest_tile) return {};  // Chance gives that.
  if (is_most_of(wrong, covered))
    return fmt::format("{}, apart from {} of those", places, grouped(covered - wrong));
  return is_most_of(covered, size) ? "" : "they are among " + places;
}

std::string flat_text(const ElementSet& wrong, const ElementName& name) {
  const Spread spread = spread_of(wrong);
  const Run hull = spread.hull;
  std::string places = Axis{wrong.size(), "", name}.text(spread);
  if (spread.runs.size() == 1 && spread.period == 0 && hull.end == wrong.size()) {
    const std::uint64_t tile = hull.first & -hull.first;
    if (tile >= smallest_tile && tile > hull.length())
      places += ", like a last, partial tile from " + name(hull.first);
  }
  return qualified(places, wrong.count(), spread.covered(hull), wrong.size());
}

/// What the wrong elements look like along one axis of a matrix or a volume.
struct Projection {
  Spread any;  // The rows, say, that have a wrong element.
  std::optional<Spread>
      full;  // Those that are wrong from one side of the bounding box to the other.
  std::uint64_t full_count = 0;
};

std::array<Projection, 3> projections_of(const ElementSet& wrong, Dim3 shape) {
  const auto counts = wrong.projections(shape);
  const auto having = [&](std::size_t axis, std::uint64_t least) {
    ElementSet set(counts.at(axis).size());
    for (std::uint64_t at = 0; at < set.size(); ++at) {
      if (counts.at(axis)[at] >= least) set.add(at);
    }
    return set;
  };
  std::array<Projection, 3> axes;
  std::uint64_t box = 1;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    axes.at(axis).any = spread_of(having(axis, 1));
    box *= axes.at(axis).any.hull.length();
  }
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    Projection& own = axes.at(axis);
    const ElementSet full = having(axis, box / own.any.hull.length());
    own.full_count = full.count();
    if (own.full_count != 0) own.full = spread_of(full);
  }
  return axes;
}

/// A matrix or a volume, in which the wrong elements may be where some rows and columns meet, or be
/// whole rows and whole columns.
class Volume {
 public:
  Volume(const ElementSet& wrong, Dim3 shape)
      : shape_(shape), wrong_(wrong.count()), seen_(projections_of(wrong, shape)) {}

  [[nodiscard]] std::string text() const {
    const auto [places, covered] = crossing();
    if (covered != wrong_) {
      if (std::string whole = slabs(); !whole.empty()) return whole;
    }
    return qualified(places, wrong_, covered, shape_.count());
  }

 private:
  [[nodiscard]] std::string axis_text(std::size_t axis, const Spread& spread) const {
    constexpr std::array nouns{"column", "row", "plane"};
    return Axis{std::array{shape_.x, shape_.y, shape_.z}.at(axis), nouns.at(axis)}.text(spread);
  }

  [[nodiscard]] std::string box_text() const {
    const auto corner = [&](auto place) {
      return place_text(
          shape_, place(seen_[0].any.hull) +
                      shape_.x * (place(seen_[1].any.hull) + shape_.y * place(seen_[2].any.hull)));
    };
    return fmt::format("the box from {} to {}", corner([](Run run) { return run.first; }),
                       corner([](Run run) { return run.end - 1; }));
  }

  /// With the number of elements that it covers.
  [[nodiscard]] std::pair<std::string, std::uint64_t> crossing() const {
    Phrases phrases;
    std::uint64_t covered = 1;
    bool is_box = true;
    for (std::size_t axis = 0; axis < seen_.size(); ++axis) {
      const Spread& any = seen_.at(axis).any;
      covered *= any.covered(any.hull);
      is_box = is_box && any.covered(any.hull) == any.hull.length();
      if (std::string own = axis_text(axis, any); !own.empty()) phrases.push_back(std::move(own));
    }
    if (phrases.size() < 2) return {listed(phrases), covered};
    return {is_box ? box_text() : fmt::format("{}", fmt::join(phrases, ", in ")), covered};
  }

  /// Empty unless the rows, columns and planes that are all wrong hold every wrong element.
  [[nodiscard]] std::string slabs() const {
    Phrases phrases;
    std::uint64_t box = 1;
    std::uint64_t rest = 1;
    const std::uint64_t width = seen_[0].full_count / 2;
    bool is_border = true;
    for (std::size_t axis = 0; axis < (shape_.z > 1 ? 3 : 2); ++axis) {
      const auto& [any, full, count] = seen_.at(axis);
      const auto [first, end] = any.hull;
      box *= end - first;
      rest *= end - first - count;
      is_border = is_border && full &&
                  full->runs == std::vector<Run>{{first, first + width}, {end - width, end}};
      if (full && full->covered(full->hull) != count) return {};
      if (full) phrases.push_back(axis_text(axis, *full));
    }
    if (box - rest != wrong_) return {};
    const std::string places = is_border ? fmt::format("a border {} wide", width)
                                         : fmt::format("{}", fmt::join(phrases, ", and "));
    return box == shape_.count() ? places : places + ", in " + box_text();
  }

  Dim3 shape_;
  std::uint64_t wrong_;
  std::array<Projection, 3> seen_;
};

/// In thousandths, so that it is short in JSON.
double cell_share(std::uint64_t members, std::uint64_t elements) {
  if (members == 0 || members == elements) return members == 0 ? 0 : 1;
  const double share = static_cast<double>(members) / static_cast<double>(elements);
  return std::clamp(std::round(1000 * share), 1.0, 999.0) / 1000;
}

std::vector<double> cell_shares(const ElementSet& set, const WrongMap& map) {
  const std::uint64_t width = map.shape.x;
  const std::uint64_t height = map.shape.y;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> cells(std::size_t{map.columns} * map.rows);
  for (std::uint64_t row = 0; row < height * map.shape.z; ++row) {
    for (std::uint64_t column = 0; column < map.columns; ++column) {
      const Run run{row * width + column * width / map.columns,
                    row * width + (column + 1) * width / map.columns};
      auto& [members, elements] = cells[row % height * map.rows / height * map.columns + column];
      members += set.count(run);
      elements += run.length();
    }
  }
  std::vector<double> shares;
  shares.reserve(cells.size());
  for (const auto& [members, elements] : cells) shares.push_back(cell_share(members, elements));
  return shares;
}

}  // namespace

std::string place_text(Dim3 shape, std::uint64_t index) {
  if (shape.z > 1) return position_text(shape, index);
  return fmt::format("row {}, column {}", index / shape.x, index % shape.x);
}

std::string places_text(const ElementSet& wrong, Dim3 shape, const ElementName& name) {
  std::string flat = flat_text(wrong, name);
  if (shape.count() == shape.x || wrong.count() == 1) return flat;
  // An answer may have tiled the elements as one long row, and then that tells more.
  const std::string shaped = Volume(wrong, shape).text();
  const auto is_vague = [](const std::string& text) { return text.starts_with("they are among"); };
  return shaped.empty() || (is_vague(shaped) && !flat.empty() && !is_vague(flat)) ? flat : shaped;
}

WrongMap map_of(const ElementSet& wrong, const ElementSet& unwritten, Dim3 shape) {
  WrongMap map{.shape = shape,
               .columns = std::min(shape.x, shape.y == 1 ? 64U : 32U),
               .rows = std::min(shape.y, 16U)};
  map.wrong = cell_shares(wrong, map);
  map.unwritten = cell_shares(unwritten, map);
  return map;
}

}  // namespace warplab
