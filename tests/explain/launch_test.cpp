// Files of kernels, with launches and buffers in place of a `main`.
#include <gmock/gmock.h>

#include "explain/explain.hpp"
#include "explain/launch/blame.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/generated.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

const std::string kernels = WARPLAB_SOURCE_DIR "/tests/explain/kernels.cu";

Explanation launched(const Launches& launches, const std::string& file = kernels) {
  return explain({.build = {.sources = {file}}, .launches = launches});
}

TEST(Launches, RunInTurnOnBuffersOfAnyType) {
  const Explanation explanation = launched(
      {.calls = {"dim3 block(SIDE); lib::reverse<half><<<1, block, 8>>>(halves, turned, 3)",
                 "add_one<<<dim3(1, 1), block>>>(Span{grid, 2});", "add_two(grid + 4, 1) // Host."},
       .buffers = {"const half halves[SIDE] = i * 0.5", "half turned[SIDE] = uninitialized",
                   "float grid[2][count / 16] = 10 * row + column", "Body bodies[2] = index",
                   "float2 pairs[2] = {i, -i}", "int offsets[] = {0, 2, 5}", "Body random[1]",
                   "uint8_t cleared[9] = zeros", "int unused[1] = uninitialized"},
       .printed = {"turned", "grid:3", "bodies", "pairs", "offsets", "random", "cleared"}});
  EXPECT_THAT(split(trimmed(explanation.output), '\n'),
              ElementsAre("turned = 1 0.5 0 ?", "grid[0] = 1 2 2 ...", "grid[1] = 12 11 12 ...",
                          "bodies = {0, 0, 0, 0, 0} {1, 1, 1, 1, 1}", "pairs = {0, 0} {1, -1}",
                          "offsets = 0 2 5", MatchesRegex(R"(random = \{[0-9]+(, 0\.[0-9]+){4}\})"),
                          "cleared = 0 0 0 0 0 0 0 0 ..."));
  EXPECT_FALSE(any_failure(explanation.findings));
  EXPECT_EQ(explanation.exit_code, 0);
  EXPECT_THAT(explanation.notes, testing::Contains("Nothing has written to `unused`."));
}

TEST(Launches, HaveFindingsOnTheFilesLinesThatNameTheBuffers) {
  const Explanation explanation =
      launched({.calls = {"add_one<<<1, 32>>>({few, 5})", "add_one<<<1, 2000>>>({few, 4})",
                          "apply<<<1, 4>>>([=] __device__(int at) { sums[at] = 0; })"},
                .buffers = {"float sums[4] = uninitialized", "float few[4]"}});
  std::vector<std::string> findings;
  findings.reserve(explanation.findings.size());
  for (const Finding& finding : explanation.findings) {
    EXPECT_EQ(finding.where.file, kernels);
    findings.push_back(fmt::format("{} {}: {} {}", name(finding.kind), finding.where.line,
                                   finding.message, finding.detail));
  }
  EXPECT_THAT(findings,
              testing::UnorderedElementsAre(
                  AllOf(StartsWith("out-of-bounds 30"), HasSubstr("byte 16 of `few`")),
                  AllOf(StartsWith("launch 29"), HasSubstr("--launch 'add_one<<<1, 2000>>>"))));
  EXPECT_EQ(explanation.lines.back().where, (SourceLine{kernels, 35}));
  EXPECT_EQ(explanation.lines.back().array, "sums");
  EXPECT_THAT(dump(explanation), Not(HasSubstr(std::string(generated_folder))));
}

TEST(Launches, AreBlamedForTheirOwnMistakes) {
  EXPECT_THAT(
      [] {
        launched({{"add_two(whole, 4)"}, {"int whole[4]"}});
      },
      ThrowsMessage<Error>(testing::StrEq("--launch 'add_two(whole, 4)': it gives `int *` where "
                                          "`float *` is needed. The file has:\n"
                                          "  add_two(float* values, int size)")));
  EXPECT_THAT(
      [] {
        launched({{"add_two(in, 4)"}, {"float in[3 - SIDE]"}});
      },
      ThrowsMessage<Error>(StartsWith("--buffer 'float in[3 - SIDE]': its size is negat")));
}

TEST(Launches, AreNotBlamedForTheFile) {
  const ScratchFolder folder;
  write_file(folder / "broken.cu", "__global__ void kernel() {\n  int x = ;\n}\n");
  const Explanation explanation = launched({{"kernel<<<1, 1>>>(nothing)"}}, folder / "broken.cu");
  ASSERT_EQ(explanation.findings.size(), 1);
  EXPECT_EQ(explanation.findings[0].kind, Kind::compile_error);
  EXPECT_EQ(explanation.findings[0].where.line, 2);
  EXPECT_THAT(explanation.findings[0].detail, Not(HasSubstr("nothing")));
}

TEST(Launches, RunInPlaceOfAMainAndEachBufferIsAResult) {
  const ScratchFolder folder;
  write_file(folder / "whole.cu",
             "__global__ void add(int* to) { ++*to; }\nint main() { return 7; }");
  const Explanation explanation =
      launched({{R"(puts("$HOME `:)`"))", "add<<<1, 1>>>(sum)"}, {"int sum[1] = uninitialized"}},
               folder / "whole.cu");
  EXPECT_EQ(explanation.output, "$HOME `:)`\n");
  EXPECT_EQ(explanation.exit_code, 0);
  ASSERT_EQ(explanation.findings.size(), 1);
  EXPECT_THAT(explanation.findings[0].message,
              HasSubstr("ends up in the result, at byte 0 of `sum`"));
}

TEST(Launches, OfTheWrongShapeAreRefusedBeforeTheCompiler) {
  const std::vector<std::pair<Launches, const char*>> cases{
      {{{"scale"}}, "--launch 'scale': write a whole call"},
      {{{"scale<<<1, 1>>>(in"}}, "do not pair up"},
      {{{"f()) + (g()"}}, "do not pair up"},
      {{{"f()"}, {"in[4]"}}, "--buffer 'in[4]': write a type, a name and a size"},
      {{{"f()"}, {"int n = 4"}}, "write a type, a name and a size"},
      {{{"f()"}, {""}}, "write a type, a name and a size"},
      {{{"f()"}, {"float in[]"}}, "its size is missing"},
      {{{"f()"}, {"float in[4] ="}}, "after the size may come"},
      {{{"f()"}, {"float in[4], out[4]"}}, "a --buffer of its own"},
      {{{"f()"}, {"float in[4]", "int in[4]"}}, "'int in[4]': another --buffer is called `in`"},
      {{{"f()"}, {"float in[4]"}, {"out"}}, "no --buffer is called `out`"},
      {{{"f()"}, {"float in[4]"}, {"in[2]"}}, "write a buffer's name"}};
  for (const auto& mistake : cases)
    EXPECT_THAT([&] { main_for(mistake.first); }, ThrowsMessage<Error>(HasSubstr(mistake.second)));
}

TEST(Launches, AreSuggestedForAFileWithNoMain) {
  EXPECT_THAT(
      [] { launched({}); },
      ThrowsMessage<Error>(AllOf(
          HasSubstr("\n  __global__ lib::reverse<typename Value>(const Value* from, Value* "
                    "to, int n)\n  __global__ add_one(Span span)\n"),
          HasSubstr("--launch 'add_two(values, 1024)' \\\n    --buffer 'float values[1024]'"))));

  const ScratchFolder folder;
  write_file(folder / "a b.cu", R"(// __global__ void gone() {}
    __global__ void declared();
    template <class T, int side> __global__ void tile(const T* __restrict__ in, T out[], size_t rows,
                                                      int columns = 1) {})");
  EXPECT_THAT([&] { ask_for_launch({{folder / "a b.cu"}}); },
              ThrowsMessage<Error>(testing::EndsWith(
                  "a b.cu' \\\n    --launch 'tile<float, 256><<<4, 256>>>(in, out, 32, 32)' \\\n"
                  "    --buffer 'float in[1024]' \\\n    --buffer 'float out[1024]'")));
}

}  // namespace
}  // namespace warplab
