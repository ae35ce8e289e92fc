#include "harness/wrong/wrong_output.hpp"

#include <gmock/gmock.h>

#include "device/garbage.hpp"
#include "harness/element.hpp"

namespace warplab {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

/// A copy of random elements, which a test spoils.
template <typename T = std::uint32_t>
class SpoiltCopy {
 public:
  explicit SpoiltCopy(Dim3 shape) : right(shape.count()), out_(right.size()), shape_(shape) {
    for (std::size_t at = 0; at < right.size(); ++at) right[at] = static_cast<T>(noise(1, at));
    fill_with_garbage(reinterpret_cast<std::uint8_t*>(out_.data()), out_.size() * sizeof(T), 0, 0);
  }

  /// `value(i)` goes to each element, or nothing does.
  template <typename Value>
  Finding holding(Value value) {
    for (std::size_t at = 0; at < out_.size(); ++at)
      out_[at] = std::optional<T>(value(at)).value_or(out_[at]);
    const auto bytes = [](const std::vector<T>& all) {
      return std::span(reinterpret_cast<const std::uint8_t*>(all.data()), all.size() * sizeof(T));
    };
    const Part part{.bytes = out_.size() * sizeof(T),
                    .layout = &layout_of<T>(),
                    .shape = shape_,
                    .show = [](const std::uint8_t* it) {
                      return std::to_string(*reinterpret_cast<const T*>(it));
                    }};
    const auto input = std::make_shared<Part>(part);
    input->draw = [](auto, auto, auto) {};
    input->drawn = bytes(right);
    const Workload workload{{std::make_shared<Storage>(Storage{.name = "in", .parts = {input}})}};
    return wrong_output({Storage{"out"}, part, bytes(out_)},
                        {nullptr, bytes(right), nullptr, right.size()}, workload,
                        {Launch{.kernel = {0, "copy"}}})
        .value();
  }

  /// The pattern, if there is noise in the elements that `is_wrong(x, y, z)` picks.
  template <typename Pick>
  std::string noisy(Pick is_wrong) {
    const auto value = [&](std::size_t at) {
      const auto [x, y, z] = shape_.position(at);
      return is_wrong(x, y, z) ? static_cast<T>(noise(2, at)) : right[at];
    };
    return holding(value).map->pattern;
  }

  std::vector<T> right;

 private:
  std::vector<T> out_;
  Dim3 shape_;
};

#define WHERE(condition)                                                             \
  noisy([]([[maybe_unused]] int x, [[maybe_unused]] int y, [[maybe_unused]] int z) { \
    return condition;                                                                \
  })

TEST(WrongPlaces, AreRuns) {
  EXPECT_EQ(SpoiltCopy({1000}).WHERE(x >= 768),
            "232 of the 1,000 elements are wrong: the last 232, like a last, partial tile from "
            "`out[768]`");
  EXPECT_THAT(SpoiltCopy({1000}).WHERE(x < 5), EndsWith(": the first 5"));
  EXPECT_THAT(SpoiltCopy({1000}).WHERE(x >= 256), EndsWith(": all but the first 256"));
  EXPECT_THAT(SpoiltCopy({1000}).WHERE(x == 0 || x / 10 == 50),
              EndsWith(": the first and `out[500]` to `out[509]`"));
  EXPECT_EQ(SpoiltCopy({1000}).WHERE(true), "all 1,000 elements are wrong");
}

TEST(WrongPlaces, Repeat) {
  EXPECT_THAT(SpoiltCopy({1000}).WHERE(x % 32 == 31), EndsWith(": every 32nd from `out[31]`"));
  EXPECT_THAT(SpoiltCopy({9000}).WHERE(x % 254 == 0 && x > 0 && x < 5000),
              EndsWith(": every 254th from `out[254]` up to `out[4826]`"));
  EXPECT_THAT(SpoiltCopy({9000}).WHERE(x % 512 >= 32),
              EndsWith(": all but the first 32 of every 512"));
  EXPECT_THAT(SpoiltCopy({9000}).WHERE((x + 1) % 256 < 2 && x > 0),
              EndsWith(": the first and the last of every 256 from `out[255]`"));
  EXPECT_THAT(SpoiltCopy({9000}).WHERE(x % 4 != 0 && noise(3, x) % 2 == 0),
              HasSubstr(": they are among all but the first of every 4"));
}

TEST(WrongPlaces, AreNotMadeUp) {
  EXPECT_THAT(SpoiltCopy({9000}).WHERE(noise(3, x) % 7 == 0), EndsWith("elements are wrong"));
  EXPECT_THAT(SpoiltCopy({90, 90}).WHERE(noise(x, y) % 3 == 0), EndsWith("elements are wrong"));
  // One element breaks the period, long after those from which it is guessed.
  EXPECT_THAT(SpoiltCopy({300'000}).WHERE(x % 32 == 0 || x == 290'001),
              EndsWith("elements are wrong"));
}

TEST(WrongPlaces, AllowForBytesThatAreRightByLuck) {
  EXPECT_THAT(SpoiltCopy<std::uint8_t>({9000}).WHERE(x >= 6001),
              HasSubstr(": the last 2,999, apart from"));
}

TEST(WrongPlaces, FollowTheShape) {
  EXPECT_THAT(SpoiltCopy({70, 40}).WHERE(x >= 64), EndsWith(": the last 6 columns"));
  EXPECT_THAT(SpoiltCopy({70, 40}).WHERE(y % 8 == 7), EndsWith(": every 8th row from row 7"));
  EXPECT_THAT(SpoiltCopy({70, 40}).WHERE(x >= 64 || y >= 32),
              EndsWith(": the last 6 columns, and the last 8 rows"));
  EXPECT_THAT(SpoiltCopy({70, 40}).WHERE(x >= 64 && y >= 32),
              EndsWith(": the box from row 32, column 64 to row 39, column 69"));
  EXPECT_THAT(SpoiltCopy({9, 9, 9}).WHERE(std::min({x, y, z}) < 2 || std::max({x, y, z}) > 6),
              EndsWith(": a border 2 wide"));
}

TEST(WrongValues, AreToldByWhatTheyShare) {
  const auto pattern = [](Dim3 shape, auto value) {
    SpoiltCopy copy(shape);
    return copy.holding([&](std::size_t at) { return value(copy.right, at); }).map->pattern;
  };
  EXPECT_THAT(pattern({500}, [](auto&, auto) { return 0; }), EndsWith(". Each is 0"));
  EXPECT_THAT(pattern({500}, [](auto& right, auto at) { return right[at] - 3; }),
              EndsWith(". Each is 3 too small"));
  EXPECT_THAT(
      pattern({500}, [](auto& right, auto at) { return right[(at + 1) % 500]; }),
      EndsWith(". But for 1, each is shifted by 1: `out[i]` holds what belongs at `out[i + 1]`"));
  EXPECT_THAT(pattern({512}, [](auto& right, auto at) { return right[at ^ 63]; }),
              EndsWith("reverse order within its group of 64"));
  EXPECT_THAT(pattern({20, 30}, [](auto& right, auto at) { return right[at % 30 * 20 + at / 30]; }),
              EndsWith("is transposed, with its row and column swapped"));
  EXPECT_THAT(pattern({500}, [](auto&, auto) { return std::nullopt; }),
              EndsWith(". None of them is written"));
}

TEST(WrongOutput, ShowsTheInputsThatItsValuesComeFrom) {
  SpoiltCopy copy({8});
  const Finding finding =
      copy.holding([&](std::size_t at) { return copy.right[at == 3 ? 6 : at]; });
  EXPECT_THAT(
      finding.message,
      HasSubstr(fmt::format("is {} (the value of `in[6]`), and should be {} (the value of `in[3]`)",
                            copy.right[6], copy.right[3])));
  EXPECT_THAT(finding.detail,
              HasSubstr(fmt::format("in, i = 3   {:10}  {:10}", copy.right[1], copy.right[2])));
}

TEST(WrongOutput, HasAMapOfAFewCells) {
  SpoiltCopy copy({64, 1000});
  const auto value = [&](std::size_t at) -> std::optional<std::uint32_t> {
    if (at % 64 == 63) return std::nullopt;
    return at == 0 ? 0 : copy.right[at];
  };
  const WrongMap map = copy.holding(value).map.value();
  EXPECT_THAT((std::array{map.columns, map.rows}), ElementsAre(32, 16));
  EXPECT_THAT((std::array{map.wrong[0], map.wrong[1], map.wrong[511]}), ElementsAre(0.008, 0, 0.5));
  EXPECT_THAT((std::array{map.unwritten[0], map.unwritten[511]}), ElementsAre(0, 0.5));
}

}  // namespace
}  // namespace warplab
