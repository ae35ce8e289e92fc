// Holds the tensor cores and the copy engine to what a GPU printed for the same random operands.
#include <gtest/gtest.h>

#include "explain/explain.hpp"
#include "recording.hpp"

namespace warplab {
namespace {

using Outputs = testing::TestWithParam<std::string>;

TEST_P(Outputs, AreAGpusBitForBit) {
  const std::string source = GetParam() + ".cu";
  std::string recorded;
  for (const Row& row : read_recording("outputs.tsv")) {
    if (row.at("source") == source) recorded += row.at("name") + '\t' + row.at("hash") + '\n';
  }
  ASSERT_NE(recorded, "");
  const Explanation explanation =
      explain({{.sources = {hardware_folder / "outputs" / source}, .architecture = {90, true}}});
  EXPECT_EQ(explanation.output, recorded);
  for (const Finding& finding : explanation.findings)
    EXPECT_TRUE(finding.advice) << finding.message;
}

INSTANTIATE_TEST_SUITE_P(Hopper, Outputs,
                         testing::Values("fragments", "wmma", "warpgroups", "bulk_copies"),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace warplab
