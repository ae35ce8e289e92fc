#include "report/wrong_picture.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "model/text.hpp"
#include "report/terminal.hpp"

namespace warplab {
namespace {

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
  const std::size_t cells = std::size_t{map.rows} * map.columns;
  if (map.wrong.size() != cells || map.unwritten.size() != cells) return {};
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

}  // namespace warplab
