#include "harness/element.hpp"

#include <cuda_fp16.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "device/comparison.hpp"

namespace warplab {
namespace {

struct Nested {
  bool flag;
  std::array<float2, 2> corners;
  __half weight;
  std::int64_t count;
};

TEST(Layouts, HaveEachNumberOfAStruct) {
  EXPECT_EQ(element_text(Nested{true, {{{1, 2}, {3, 4.5}}}, 0.25F, -7}),
            "{1, 1, 2, 3, 4.5, 0.25, -7}");
  EXPECT_EQ(layout_of<Nested>().fields[6].offset, offsetof(Nested, count));
  EXPECT_TRUE(has_padding(layout_of<Nested>()));
  EXPECT_EQ(element_text(uchar4{1, 2, 3, 255}), "{1, 2, 3, 255}");
  EXPECT_FALSE(has_padding(layout_of<uchar4>()));
  EXPECT_EQ(element_text(0.1), "0.1");
}

TEST(Layouts, AreBytesWhereMembersCannotBeTold) {
  struct Bits {
    std::uint16_t low : 3, high : 13;
  };
  struct Many {
    std::array<std::uint8_t, Layout::most_fields + 1> bytes;
  };
  EXPECT_EQ(element_text(Bits{1, 2}), "<11 00>");
  EXPECT_EQ(layout_of<Many>().count, 1);
  EXPECT_FALSE(has_padding(layout_of<Many>()));
}

template <typename T, typename Value>
bool is_near(T actual, NearOf<Value> near) {
  return Comparison{layout_of<T>(), layout_of<Value>(),
                    reinterpret_cast<const std::uint8_t*>(&actual),
                    reinterpret_cast<const std::uint8_t*>(&near)}
      .holds(0, 0);
}

TEST(NearValues, KeepTheirTypesPrecisionAndAcceptNoNan) {
  EXPECT_TRUE(is_near(1.5F, Near{1, 0.5F}));
  EXPECT_FALSE(is_near(0.4F, Near{1, 0.5F}));
  EXPECT_FALSE(is_near(NAN, Near{1, INFINITY}));
  EXPECT_TRUE(is_near(INFINITY, Near{INFINITY, 0}));
  EXPECT_TRUE(is_near(1 + 1e-13, NearOf<double>{1, 1e-12}));
  EXPECT_FALSE(is_near(1 + 1e-11, NearOf<double>{1, 1e-12}));
  EXPECT_TRUE(is_near(__half(0.1F), Near{0.1F, 1e-4F}));
  EXPECT_FALSE(is_near(__half(0.1F), Near{0.1F, 1e-6F}));
}

}  // namespace
}  // namespace warplab
