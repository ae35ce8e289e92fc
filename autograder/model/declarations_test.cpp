#include "model/declarations.hpp"

#include <gmock/gmock.h>

namespace warplab {
namespace {

using testing::ElementsAre;

TEST(Declarations, NameTheParameters) {
  const std::vector<std::string> source{
      "__global__ void __launch_bounds__(256, 2) blur(const float* __restrict__ in,  // (x, y)",
      "    Pair<int, float> taps /* a, b */, float out[count], int n = most(1, 2)) {"};
  EXPECT_THAT(parameter_names(source, 1, "blur"), ElementsAre("in", "taps", "out", "n"));
  EXPECT_THAT(parameter_names(source, 1, "other"), ElementsAre());
  EXPECT_THAT(parameter_names(source, 9, "blur"), ElementsAre());
}

TEST(Declarations, NameALocalArrayOnlyIfThereIsOne) {
  const std::vector<std::string> source{"int in[4];",
                                        "__global__ void count(int* in) {",
                                        "  __shared__ int tile[32];",
                                        "  int counts[8] = {}, spare[8];",
                                        "  ++counts[tile[in[0]]];",
                                        "  spare[in[0]] = counts[1];",
                                        "  return tile[0];"};
  EXPECT_EQ(local_array_used(source, 5), "counts");
  EXPECT_EQ(local_array_used(source, 6), "");
  EXPECT_EQ(local_array_used(source, 7), "");
}

}  // namespace
}  // namespace warplab
