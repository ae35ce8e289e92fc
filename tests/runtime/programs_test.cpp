// Programs that use the runtime's calls, the language and the libraries, and check themselves.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/personality.h>
#include <sys/resource.h>

#include <map>
#include <set>

#include "explain/explain.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

const std::filesystem::path programs = WARPLAB_SOURCE_DIR "/tests/runtime/programs";

/// The lines of a program that end in `// <-- mark`.
std::set<int> marked_lines(const std::string& file, const std::string& mark) {
  std::set<int> lines;
  int number = 0;
  for (const std::string& line : split(read_file(programs / file), '\n')) {
    ++number;
    if (line.ends_with("// <-- " + mark)) lines.insert(number);
  }
  return lines;
}

/// Advice aside, the findings are of one kind and name just these lines.
void expect_findings(const Explanation& explanation, Kind kind, const std::set<int>& lines) {
  std::set<int> named;
  std::string messages;
  for (const Finding& finding : explanation.findings) {
    if (finding.advice) continue;
    EXPECT_EQ(name(finding.kind), name(kind)) << finding.message;
    named.insert(finding.where.line);
    if (finding.other.line != 0) named.insert(finding.other.line);
    messages += fmt::format("{}: {}\n", finding.where.line, finding.message);
  }
  EXPECT_EQ(named, lines) << messages;
}

void expect_clean(const Explanation& explanation) {
  for (const Finding& finding : explanation.findings)
    EXPECT_TRUE(finding.advice) << finding.where.line << ": " << finding.message;
  EXPECT_EQ(explanation.output, "done\n");
  EXPECT_EQ(explanation.exit_code, 0);
}

Explanation run_calls(const std::string& group) {
  static const ScratchFolder folder;
  static const Program program = compile({{programs / "calls.cu"}}, folder.path());
  return explain(program, {.arguments = {group}});
}

TEST(Calls, CopyBetweenEveryKindOfMemory) {
  expect_clean(run_calls("copies"));
}

void expect_host_memory_told_from_device_memory() {
  expect_clean(run_calls("large_copy"));
  EXPECT_THAT(run_calls("followed").findings,
              testing::ElementsAre(testing::Field(
                  &Finding::message, testing::HasSubstr("a pointer to device memory"))));
}

/// Each of these moves a new process's mappings down among the simulator's usual addresses.
TEST(Calls, WorkWhereverTheSystemPutsHostMemory) {
  expect_host_memory_told_from_device_memory();

  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  const rlimit unlimited{stack.rlim_max, stack.rlim_max};
  setrlimit(RLIMIT_STACK, &unlimited);
  expect_host_memory_told_from_device_memory();
  setrlimit(RLIMIT_STACK, &stack);

  const int usual = personality(ADDR_COMPAT_LAYOUT);
  expect_host_memory_told_from_device_memory();
  personality(usual);
}

TEST(Calls, CaptureGraphsAndRunThemLater) {
  expect_clean(run_calls("graphs"));
}

TEST(Calls, AllocateAfterALaunch) {
  expect_clean(explain({{{programs / "after_a_launch.cu"}}}));
}

TEST(Calls, GiveBackWhatWasSet) {
  expect_clean(run_calls("settings"));
}

TEST(Calls, ReturnErrorsThatAProgramMayHandle) {
  const Explanation explanation = run_calls("errors");
  expect_clean(explanation);
  EXPECT_THAT(explanation.notes, testing::Contains(testing::HasSubstr("not GPU times")));
}

TEST(Calls, ReportAWrongPointerAndReturnItsError) {
  for (const std::string group : {"mistakes", "aborted"}) {
    const Explanation explanation = run_calls(group);
    expect_findings(explanation, Kind::out_of_bounds, marked_lines("calls.cu", group));
    EXPECT_EQ(explanation.output, "done\n");
  }
}

TEST(Calls, ReportASecondFreeInAKernel) {
  expect_findings(run_calls("freed_by_two"), Kind::out_of_bounds,
                  marked_lines("calls.cu", "freed_by_two"));
}

TEST(Calls, StopAtOneThatIsMissing) {
  const Explanation explanation = run_calls("texture");
  expect_findings(explanation, Kind::unsupported, marked_lines("calls.cu", "texture"));
  EXPECT_EQ(explanation.output, "");
}

Explanation run_hopper(const std::vector<std::string>& arguments,
                       const Machine& gpu = default_machine()) {
  static const ScratchFolder folder;
  static const Program program =
      compile({.sources = {programs / "hopper.cu"}, .architecture = {90, true}}, folder.path());
  return explain(program, {.arguments = arguments, .gpu = gpu});
}

auto only_finding_says(const std::string& words) {
  return testing::ElementsAre(testing::Field(&Finding::message, testing::HasSubstr(words)));
}

TEST(TensorMaps, AreMadeUpToTheDriversLimits) {
  expect_clean(run_hopper({"good_maps"}));
}

TEST(TensorMaps, AreRefusedWithTheRuleThatIsBroken) {
  for (const auto& [mistake, words] : std::map<std::string, std::string>{
           {"rank_0", "tensorRank is 0"},
           {"rank_6", "tensorRank is 6, and must be from 1 to 5"},
           {"address", "is 8 bytes past"},
           {"high", "globalAddress is 144,"},
           {"large_box", "size in bytes is 234,496"},
           {"size_0", "globalDim[0] is 0"},
           {"size", "globalDim[1] is 4,294,967,297"},
           {"odd_stride", "globalStrides[0] is 264 bytes"},
           {"stride", "globalStrides[0] is 1,099,511,627,776"},
           {"box_0", "boxDim[1] is 0"},
           {"box", "boxDim[1] is 257"},
           {"odd_box", "boxDim[0] spans 24 bytes"},
           {"step_0", "elementStrides[0] is 0"},
           {"step", "elementStrides[1] is 9"},
           {"swizzle", "spans 128 bytes, and this swizzle allows 64"},
           {"promotion", "l2Promotion is 4"},
           {"nan", "the elements are integers"}}) {
    const Explanation explanation = run_hopper({"bad_map", mistake});
    EXPECT_THAT(explanation.findings, only_finding_says(words));
    EXPECT_EQ(explanation.output, "done\n");
  }
}

TEST(TensorMaps, AndClustersNeedHopper) {
  const Machine ampere = small_machine({80});
  EXPECT_THAT(run_hopper({"bad_map", "box"}, ampere).findings, only_finding_says("no tensor maps"));
  EXPECT_THAT(run_hopper({"bad_clusters"}, ampere).findings.at(0).message,
              testing::HasSubstr("this GPU has no clusters"));
}

TEST(Clusters, AreLaunchedAndCounted) {
  expect_clean(run_hopper({"good_clusters"}));
}

TEST(Clusters, AreRefusedIfTheyDoNotFit) {
  const Explanation explanation = run_hopper({"bad_clusters"});
  expect_findings(explanation, Kind::launch, marked_lines("hopper.cu", "bad_clusters"));
  EXPECT_EQ(explanation.output, "done\n");
}

TEST(Calls, StopAtOneOfTheDriversThatIsMissing) {
  expect_findings(run_hopper({"other_driver_call"}), Kind::unsupported,
                  marked_lines("hopper.cu", "other_driver_call"));
}

Explanation run_blas(const std::vector<std::string>& arguments) {
  static const ScratchFolder folder;
  static const Program program = compile({{programs / "blas.cu"}}, folder.path());
  return explain(program, {.arguments = arguments});
}

TEST(Cublas, MultipliesAsPlainLoopsDoAndHasNoCosts) {
  for (const std::string group : {"products", "settings", "light_products"}) {
    const Explanation explanation = run_blas({group});
    expect_clean(explanation);
    EXPECT_THAT(explanation.lines, testing::IsEmpty());
    EXPECT_THAT(explanation.notes, testing::Contains(testing::HasSubstr("no costs")));
  }
}

TEST(Cublas, IsCheckedAsKernelsAre) {
  for (const auto& [mistake, kind, words] : std::vector<std::tuple<std::string, Kind, std::string>>{
           {"leading", Kind::launch, "the leading dimension of C is 19, and must be at least 20"},
           {"short", Kind::out_of_bounds, "C of this cublasSgemm spans 656 bytes"},
           {"on_host", Kind::out_of_bounds, "B of this cublasSgemm is in no live allocation"},
           {"unwritten", Kind::uninitialized, "as part of C, and nothing has written it"},
           {"unordered", Kind::race, "this call reads"}}) {
    const Explanation explanation = run_blas({"mistake", mistake});
    std::set<int> lines = marked_lines("blas.cu", "sgemm");
    lines.merge(marked_lines("blas.cu", mistake));
    expect_findings(explanation, kind, lines);
    EXPECT_THAT(explanation.findings, only_finding_says(words));
    EXPECT_EQ(explanation.output, "done\n");
  }
}

TEST(Cublas, StopsAtACallThatIsMissing) {
  const Explanation explanation = run_blas({"missing"});
  expect_findings(explanation, Kind::unsupported, marked_lines("blas.cu", "missing"));
  EXPECT_THAT(explanation.findings, only_finding_says("lacks `cublasCgemm`"));
}

/// The one finding of a program that does not build: "kind line: message".
std::string rejection_of(const std::vector<std::string>& texts) {
  const ScratchFolder folder;
  Build build;
  for (const std::string& text : texts)
    write_file(build.sources.emplace_back(folder / fmt::format("{}.cu", build.sources.size())),
               text);
  const Finding finding = explain({build}).findings.at(0);
  return fmt::format("{} {}: {}", name(finding.kind), finding.where.line, finding.message);
}

TEST(Builds, DoNotBlameTheUserForWhatWeLack) {
  using testing::StartsWith;
  const std::string caller =
      "__device__ int f();\n__global__ void k(int* p) { *p = f(); }\nint main() {}";
  EXPECT_THAT(rejection_of({caller, "__device__ int f() { return 1; }"}),
              StartsWith("unsupported 2: this calls `f`, which needs nvcc's -rdc"));
  EXPECT_EQ(rejection_of({caller}), "compile-error 2: the device function `f` is not defined");
  EXPECT_THAT(rejection_of({"extern __device__ int v;\nint main() {}", "__device__ int v;"}),
              StartsWith("unsupported 1: this shares `v` between files"));
  EXPECT_THAT(rejection_of({"__global__ void a() {}\n__global__ void b() { a<<<1, 1>>>(); }"}),
              StartsWith("unsupported 2: this launches a kernel from a kernel"));
  EXPECT_THAT(rejection_of({"\n#include <cupti_of_no_toolkit.h>"}),
              StartsWith("unsupported 2: this machine's CUDA toolkit has no <cupti_of_no"));
  EXPECT_THAT(rejection_of({"#include \"cublas_utils.h\""}), StartsWith("compile-error 1"));
}

TEST(Kernels, MayUseTheWholeLanguageAcrossFiles) {
  expect_clean(explain({{{programs / "language.cu", programs / "language_other.cu"}}}));
}

TEST(Kernels, MayUseCooperativeGroupsAndAsynchronousCopies) {
  expect_clean(explain({{.sources = {programs / "groups.cu"}, .architecture = {80}}}));
}

TEST(Kernels, MayNotCopyFromOutsideAnArrayThoughTheyFillWithZeros) {
  const Explanation explanation =
      explain({{.sources = {programs / "zero_fill.cu"}, .architecture = {80}}});
  expect_findings(explanation, Kind::out_of_bounds, marked_lines("zero_fill.cu", "strays"));
  EXPECT_EQ(explanation.output, "done\n");
}

TEST(Builds, RefuseAnIncludeFolderThatTheCompilerWouldSplit) {
  EXPECT_THAT([] { explain({{.sources = {programs / "idioms.cu"}, .include_folders = {"a:b"}}}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("colon")));
}

TEST(Kernels, MayUseCubAndThrust) {
  expect_clean(explain({{{programs / "libraries.cu"}}}));
}

TEST(Races, AreToldFromSafeIdiomsWithAtomics) {
  const Explanation explanation = explain({{{programs / "idioms.cu"}}});
  expect_findings(explanation, Kind::race, marked_lines("idioms.cu", "race"));
  EXPECT_EQ(explanation.output, "done\n");
}

}  // namespace
}  // namespace warplab
