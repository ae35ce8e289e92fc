#include "report/wrong_picture.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "model/text.hpp"
#include "report/terminal.hpp"

namespace warplab {
namespace {

bool has_all_cells(const WrongMap& map) {
  const std::size_t cells = std::size_t{map.rows} * map.columns;
  return cells != 0 && map.wrong.size() == cells && map.unwritten.size() == cells;
}

/// "32 to 63", of those from `first` up to `end`.
std::string index_range(std::uint64_t first, std::uint64_t end) {
  return end - first <= 1 ? grouped(first)
                          : fmt::format("{} to {}", grouped(first), grouped(end - 1));
}

std::string cell_place(const WrongMap& map, std::uint64_t column, std::uint64_t row) {
  const auto first_row = [&](std::uint64_t cell) {
    return (cell * map.shape.y + map.rows - 1) / map.rows;
  };
  std::string across =
      index_range(column * map.shape.x / map.columns, (column + 1) * map.shape.x / map.columns);
  if (map.shape.y == 1) return across;
  return fmt::format("row {}, column {}", index_range(first_row(row), first_row(row + 1)), across);
}

char cell_letter(double wrong, double unwritten) {
  constexpr double most = 0.9;
  if (wrong == 0) return '.';
  if (unwritten > wrong / 2) return wrong > most ? 'O' : 'o';
  return wrong > most ? 'X' : 'x';
}

std::string map_caption(const WrongMap& map, std::string_view letters) {
  constexpr std::array<std::pair<char, std::string_view>, 5> meanings{{{'.', "right"},
                                                                       {'x', "partly wrong"},
                                                                       {'X', "wrong"},
                                                                       {'o', "partly unwritten"},
                                                                       {'O', "unwritten"}}};
  std::vector<std::string> legend;
  for (const auto& [letter, meaning] : meanings) {
    if (letters.find(letter) != std::string_view::npos)
      legend.push_back(fmt::format("{} {}", letter, meaning));
  }
  const std::string_view view = map.shape.z > 1 ? ", through all its planes" : "";
  return fmt::format("`{}` with {}{} ({}):", map.array, map.setting, view, fmt::join(legend, ", "));
}

}  // namespace

std::string wrong_picture(const WrongMap& map, std::size_t indent) {
  if (!has_all_cells(map)) return {};
  const std::size_t lines = std::min(map.rows, 8U);
  std::vector<std::string> picture(lines, std::string(indent + 2, ' '));
  for (std::size_t line = 0; line < lines; ++line) {
    const std::size_t first = line * map.rows / lines;
    const std::size_t end = (line + 1) * map.rows / lines;
    for (std::size_t column = 0; column < map.columns; ++column) {
      const auto mean = [&](const std::vector<double>& shares) {
        double sum = 0;
        for (std::size_t row = first; row < end; ++row) sum += shares[row * map.columns + column];
        return sum / static_cast<double>(end - first);
      };
      picture[line] += cell_letter(mean(map.wrong), mean(map.unwritten));
    }
  }
  if (std::ranges::adjacent_find(picture, std::not_equal_to{}) == picture.end())
    picture.resize(std::min<std::size_t>(lines, 1));
  const std::string letters = fmt::format("{}\n", fmt::join(picture, "\n"));
  return wrapped(map_caption(map, letters), indent) + letters;
}

Json wrong_map_values(const WrongMap& map) {
  constexpr double faintest = 0.3;  // One wrong element in a million must still show.
  if (!has_all_cells(map)) return {};
  Json cells = Json::array();
  for (std::size_t at = 0; at < map.wrong.size(); ++at) {
    const double wrong = map.wrong[at];
    Json cell{{"is_wrong", wrong > 0}};
    if (wrong > 0) {
      cell.update({{"is_unwritten", map.unwritten[at] > wrong / 2},
                   {"strength", fmt::format("{:.2f}", faintest + (1 - faintest) * wrong)},
                   {"elements", cell_place(map, at % map.columns, at / map.columns)},
                   {"part", fmt::format("{:.3g}%", 100 * wrong)}});
    }
    cells.push_back(std::move(cell));
  }
  return {{"array", map.array},
          {"setting", map.setting},
          {"columns", map.columns},
          {"last_column", grouped(map.shape.x - 1)},
          {"last_row", map.shape.y > 1 ? grouped(map.shape.y - 1) : ""},
          {"has_planes", map.shape.z > 1},
          {"cells", std::move(cells)}};
}

}  // namespace warplab
