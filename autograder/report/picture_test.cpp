#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "model/text.hpp"
#include "reading/picture_text.hpp"
#include "report/columns.hpp"

namespace warplab {
namespace {

/// Its lines, none of which may be too long to stand indented in 80 columns.
std::vector<std::string> drawn_lines(const LessonPicture& picture) {
  const std::vector<std::string> lines = split(picture_text(picture), '\n');
  for (const std::string& line : lines) EXPECT_LE(columns_of(line), 78) << line;
  return lines;
}

TEST(Pictures, ARooflinePutsEachKernelOnItsMarks) {
  // Across runs from 1/8 to 64, and up from 1/2 to 128.
  const auto lines = drawn_lines(RooflinePicture{
      {"Card", 4000, 64000}, {{"slow", 0.25, 2000}, {"unknown", 32, {}}, {"same", 32, {}}}});
  const auto line_with = [&](std::string_view part) {
    return *std::ranges::find_if(
        lines, [&](const std::string& line) { return line.find(part) != std::string::npos; });
  };
  const std::string numbers = line_with("1/8");
  EXPECT_EQ(line_with("     2 |").find('A'), numbers.find("1/4") + 1);
  EXPECT_EQ(line_with("    64 |").find("BC"), numbers.find("32") + 1);
  EXPECT_THAT(lines, testing::IsSupersetOf({"A  slow     0.25 FLOP/byte, 2 TFLOP/s",
                                            "B  unknown  32 FLOP/byte, not measured"}));
}

TEST(Pictures, FitWhateverTheirFigures) {
  const std::string name(60, 'k');
  RooflinePicture crowded{{name, 300, 90000}, {{name, 1e-4, 0.01}}};
  crowded.points.resize(12, {name, 3e4, 1e6});
  drawn_lines(crowded);
  drawn_lines(OccupancyPicture{name, 64, {{name, 32, 1, {{OccupancyLimit::shared, 232'448, 32}}}}});
  drawn_lines(
      DivergencePicture{name, name, {{1, 999'999, all_lanes}, {1'000'000, 9'000'000, 1}}, 1, 1});
  drawn_lines(HierarchyPicture{
      name, 132, {{"device memory", "common to all", 1ULL << 37, false, 4e3, 1e3}}});
}

}  // namespace
}  // namespace warplab
