#include "forecast/route.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model/text.hpp"

namespace warplab::forecast {
namespace {

using testing::ElementsAre;

/// From lines such as "7 LDG.E R0, [R2]", with the PTX's line in front, and labels.
Listing listing_of(const std::vector<std::string>& lines) {
  std::string text = ".section .text.kernel,\"ax\"\n";
  for (const std::string& line : lines) {
    text +=
        line.ends_with(':')
            ? line + '\n'
            : fmt::format(
                  "//## File \"ptx\", line {}\n/*0000*/ {} ; /* 0x0 */\n/* 0x024fc80007ffe010 */\n",
                  line.substr(0, 1), line.substr(2));
  }
  return read_listings(text).at("kernel");
}

/// Instruction `at` is on line `at + 1`, and is a stretch of its own.
KernelCode code_of(const std::vector<Effect>& effects) {
  KernelCode code;
  for (int at = 0; const Effect effect : effects) {
    code.instructions.push_back({.line = at + 1, .stretch = at, .effect = effect, .width = 4});
    ++at;
  }
  return code;
}

std::vector<int> nodes_run(const Listing& listing, const KernelCode& code,
                           const std::vector<int>& trace) {
  std::vector<Sign> signs;
  signs.reserve(trace.size());
  for (const int at : trace) signs.push_back({at, code.instructions[at].effect == Effect::none});
  std::vector<int> nodes;
  for (const Visit& visit : route(CodeGraph(listing, code), signs).visits)
    nodes.push_back(visit.node);
  return nodes;
}

TEST(Listings, GiveEachInstructionItsLineItsTargetAndItsSchedule) {
  const Listing listing =
      listing_of({".L_x_0:", "3 @!P0 LDG.E.128 R4, desc[UR6][R4.64]", "4 BRA `(.L_x_0)"});
  ASSERT_EQ(listing.size(), 2);
  EXPECT_EQ(listing[0].opcode, "LDG");
  EXPECT_EQ(listing[0].width(), 16);
  EXPECT_TRUE(listing[0].guarded);
  EXPECT_EQ(listing[1].ptx_line, 4);
  EXPECT_EQ(listing[1].target, 0);
  EXPECT_EQ(listing[0].schedule.stall, 4);
  EXPECT_EQ(listing[0].schedule.result, no_scoreboard);
  EXPECT_EQ(listing[0].schedule.waits, 0b100100);
}

TEST(Routes, TakeAnUnrolledLoopAsOftenAsItFitsAndThenItsRemainder) {
  for (const std::string work : {"1 LDG.E R0, [R2]", "1 FFMA R0, R0, R1, R2"}) {
    const Listing listing =
        listing_of({".L_a:", work, work, work, work, "9 @P0 BRA `(.L_a)", "9 @P1 BRA `(.L_c)",
                    ".L_b:", work, "9 @P0 BRA `(.L_b)", ".L_c:", "9 EXIT"});
    const KernelCode code = code_of({work.starts_with("1 LDG") ? Effect::load : Effect::none});
    EXPECT_THAT(nodes_run(listing, code, std::vector(10, 0)), ElementsAre(0, 0, 1, 2, 2, 3));
  }
}

TEST(Routes, TakeBothArmsOfABranchWhoseLanesPart) {
  const Listing listing = listing_of({"9 @P0 BRA `(.L_a)", "1 STG.E [R2], R0", "9 BRA `(.L_b)",
                                      ".L_a:", "2 STS [R2], R0", ".L_b:", "9 EXIT"});
  const KernelCode code = code_of({Effect::store, Effect::store});
  EXPECT_THAT(nodes_run(listing, code, {1}), ElementsAre(0, 2, 3));
  EXPECT_THAT(nodes_run(listing, code, {0, 1}), ElementsAre(0, 1, 2, 3));
}

TEST(Routes, ReturnToTheCallAndShunASlowPath) {
  const Listing listing =
      listing_of({"9 CALL.REL `($divide)", "9 CALL.REL `($divide)", "1 STG.E [R2], R0", "9 EXIT",
                  "$divide:", "9 @P0 BRA `(.L_a)", "9 MUFU.RCP R0, R0", ".L_a:", "9 RET.REL R8"});
  EXPECT_THAT(nodes_run(listing, code_of({Effect::store}), {0}), ElementsAre(0, 3, 5, 1, 3, 5, 2));
}

TEST(Routes, LeaveAGuardedAccessWithoutASignIfItDidNotRun) {
  const Listing listing = listing_of({"1 @P0 LDG.E R0, [R2]", "2 STG.E [R2], R0", "9 EXIT"});
  const std::vector<Sign> signs{{1}};
  EXPECT_THAT(
      route(CodeGraph(listing, code_of({Effect::load, Effect::store})), signs).visits.at(0).signs,
      ElementsAre(-1, 0));
}

}  // namespace
}  // namespace warplab::forecast
