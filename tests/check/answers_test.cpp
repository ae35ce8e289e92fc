// Answers that a student might hand in, good and bad, through the whole of `check`.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>
#include <set>

#include "model/text.hpp"
#include "support/answer.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

int marked_line(const std::string& text) {
  const std::size_t mark = text.find("/*here*/");
  return mark == std::string::npos ? 0 : static_cast<int>(split(text.substr(0, mark), '\n').size());
}

struct BadAnswer {
  std::string name;
  Edits edits;
  Check check;
  Kind kind;
  std::string words;
  double points = 0;
  const CheckOptions* options = &quick;

  friend std::ostream& operator<<(std::ostream& stream, const BadAnswer& it) {
    return stream << it.name;
  }
};

const std::vector<BadAnswer> bad_answers{
    {"SyntaxError",
     {{"// kernel", "int x = ; /*here*/"}},
     Check::compiles,
     Kind::compile_error,
     "expected an expression"},
    {"EmptyFile",
     {{std::string(right_answer), ""}},
     Check::compiles,
     Kind::compile_error,
     "does not define `mirror_rows`"},
    {"Utf16",
     {{std::string(right_answer), std::string("\xff\xfe/\0/\0", 6)}},
     Check::compiles,
     Kind::compile_error,
     "UTF-16"},
    {"ChangedSignature",
     {{"size_t rows) {\n  if", "int rows) { /*here*/\n  if"}},
     Check::compiles,
     Kind::compile_error,
     "not the function that task.hpp declares"},
    {"NewerIntrinsic",
     {{"// kernel", "out[0].x = __reduce_add_sync(~0u, 1u); /*here*/"}},
     Check::compiles,
     Kind::compile_error,
     "newer architecture than compute_75"},
    {"EndlessKernel",
     {{"// kernel", "while (*(volatile const int*)in != 1 || rows > 0) {} /*here*/"}},
     Check::correct,
     Kind::timeout,
     "still in this loop"},
    {"EndlessHostLoop",
     {{"// before", "for (volatile int i = 0; i < 1;) {} /*here*/"}},
     Check::correct,
     Kind::timeout,
     "does not return"},
    {"HostLoopThatIsLongOnlyAtALargeSize",
     {{"// before", "for (volatile int i = 0; i < 1 && rows == 1025;) {} /*here*/"}},
     Check::efficient,
     Kind::timeout,
     "does not return",
     5,
     &whole},
    {"UndefinedNameLikeALibrarys",
     {{"// globals", "extern int cutoff;"}, {"// before", "if (cutoff) return;"}},
     Check::compiles,
     Kind::compile_error,
     "`cutoff` is not defined"},
    {"HostCrash",
     {{"// before", "*(volatile int*)nullptr = 1; /*here*/"}},
     Check::correct,
     Kind::crash,
     "Segmentation fault"},
    {"HostFollowsDevicePointer",
     {{"// before", "out[0] = in[0]; /*here*/"}},
     Check::correct,
     Kind::crash,
     "pointer to device memory"},
    {"Exit", {{"// before", "exit(0); /*here*/"}}, Check::correct, Kind::crash, "never returns"},
    {"ExitWithoutHandlers",
     {{"// before", "_Exit(0);"}},
     Check::correct,
     Kind::crash,
     "never returns"},
    {"MemcpyForTheWork",
     {{"mirror<<<rows, 256>>>(in, out, rows);",
       "cudaMemcpy(out, in, rows * 4096, cudaMemcpyDeviceToDevice); /*here*/"}},
     Check::correct,
     Kind::forbidden_call,
     "cudaMemcpy move the data"},
    {"CopyToTheHost",
     {{"// after", "uchar4 first; cudaMemcpy(&first, in, 4, cudaMemcpyDefault); /*here*/"}},
     Check::correct,
     Kind::forbidden_call,
     "to the host"},
    {"CallThatWeLack",
     {{"// before", "cudaIpcMemHandle_t handle; cudaIpcGetMemHandle(&handle, out); /*here*/"}},
     Check::correct,
     Kind::forbidden_call,
     "cudaIpcGetMemHandle"},
    {"FreesItsInput",
     {{"// after", "cudaFree((void*)in); /*here*/"}},
     Check::correct,
     Kind::forbidden_call,
     "frees `in`"},
    {"ResetsTheDevice",
     {{"// after", "cudaDeviceReset(); /*here*/"}},
     Check::correct,
     Kind::forbidden_call,
     "resets the device"},
    {"AssertsOnlyAtTheTimedSize",
     {{"// globals", "#include <cassert>"}, {"// kernel", "assert(blockIdx.x < 65535); /*here*/"}},
     Check::correct,
     Kind::crash,
     "rows = 65,536",
     0,
     &whole},
    {"KernelFloodsPrintf",
     {{"// kernel", R"(printf("thread %d\n", threadIdx.x); /*here*/)"}},
     Check::correct,
     Kind::limit,
     "printed over"},
    {"HostFloodsPrintf",
     {{"// before", "for (;;) puts(\"again and again\"); /*here*/"}},
     Check::correct,
     Kind::limit,
     "printed over"},
    {"EndlessLaunches",
     {{"// before", "for (;;) mirror<<<1, 256>>>(in, out, rows); /*here*/"}},
     Check::correct,
     Kind::limit,
     "launches"},
    {"LaunchForEachRow",
     {{"mirror<<<rows, 256>>>(in, out, rows);",
       "if (rows != 16385) mirror<<<rows, 256>>>(in, out, rows); else for (size_t r = 0; r < rows; "
       "++r) "
       "mirror<<<1, 256>>>(in + r * 1024, out + r * 1024, 1); "
       "/*here*/"}},
     Check::efficient,
     Kind::limit,
     "launches",
     5,
     &whole},
    {"ExitsOnItsBadLaunch",
     {{"256>>>(in, out, rows);", "2048>>>(in, out, rows); /*here*/"},
      {"// after", "if (cudaGetLastError() != cudaSuccess) exit(1);"}},
     Check::safe,
     Kind::launch,
     "2048 threads"},
    {"HugeAllocation",
     {{"// before", "void* p; cudaMalloc(&p, 1ull << 40); /*here*/"}},
     Check::correct,
     Kind::limit,
     "temporary"},
    {"FailedAssertion",
     {{"// globals", "#include <cassert>"}, {"// kernel", "assert(rows < 3); /*here*/"}},
     Check::correct,
     Kind::crash,
     "rows < 3"},
    {"WritesItsInput",
     {{"// kernel", "((uchar4*)in)[start + threadIdx.x] = row[1023]; /*here*/"}},
     Check::correct,
     Kind::wrong_output,
     "is an input"},
    {"MemsetsItsInput",
     {{"// after", "cudaMemset((void*)in, 0, 64);"}},
     Check::correct,
     Kind::wrong_output,
     "is an input"},
    {"WritesOnePastTheEnd",
     {{"// kernel", "if (start + threadIdx.x == 0) out[rows * 1024] = row[0]; /*here*/"}},
     Check::safe,
     Kind::out_of_bounds,
     "at byte 4,096 of `out`"},
    {"ReadsOnePastTheEnd",
     {{"// kernel",
       "if (start + threadIdx.x == 0) *(volatile const int*)(in + rows * 1024); /*here*/"}},
     Check::safe,
     Kind::out_of_bounds,
     "of `in`",
     3},
    {"SkipsTheLastRow",
     {{"mirror<<<rows, 256>>>(in, out, rows);",
       "mirror<<<rows > 1 ? rows - 1 : 1, 256>>>(in, out, rows); /*here*/"}},
     Check::correct,
     Kind::wrong_output,
     "`out[1024]` is never written"},
    {"SkipsTheTimedSize",
     {{"// before", "if (rows > 1000) return;"}},
     Check::correct,
     Kind::wrong_output,
     "no kernel is launched",
     0,
     &whole},
    {"GridThatStopsGrowing",
     {{"mirror<<<rows, 256>>>(in, out, rows);",
       "mirror<<<rows < 1024 ? rows : 1024, 256>>>(in, out, rows); /*here*/"}},
     Check::correct,
     Kind::wrong_output,
     "rows = 1,025, `out[1048576]` is never written",
     0,
     &whole},
    {"GridTooTallAtTheTimedSize",
     {{"blockIdx.x", "blockIdx.y"},
      {"mirror<<<rows, 256>>>(in, out, rows);",
       "mirror<<<dim3(1, rows), 256>>>(in, out, rows); /*here*/"}},
     Check::safe,
     Kind::launch,
     "65,535",
     0,
     &whole},
    {"FaultInAKernelOfTheTimedSize",
     {{"// globals",
       "__global__ void big(uchar4* out, size_t rows) { out[rows * 1024 + blockIdx.x] = {}; } "
       "/*here*/"},
      {"// after", "if (rows == 65536) big<<<4, 1>>>(out, rows);"}},
     Check::safe,
     Kind::out_of_bounds,
     "rows = 65,536",
     0,
     &whole},
    {"TokenSharedMemory",
     {{"__shared__ uchar4 row[1024];",
       "__shared__ volatile int token[1024]; const uchar4* row = in + size_t{blockIdx.x} * 1024;"},
      {"row[k * 256 + threadIdx.x] = in[start + k * 256 + threadIdx.x];",
       "token[k * 256 + threadIdx.x] = token[k * 256 + threadIdx.x] = k;"},
      {"- threadIdx.x];", "- threadIdx.x]; /*here*/"}},
     Check::efficient,
     Kind::technique,
     "none of the data",
     5},
    {"UsesCub",
     {{"// globals", "#include <cub/thread/thread_load.cuh>"},
      {"= in[start + k * 256 + threadIdx.x];",
       "= cub::ThreadLoad<cub::LOAD_CG>(in + start + k * 256 + threadIdx.x); /*here*/"}},
     Check::efficient,
     Kind::technique,
     "CUB",
     5},
};

using BadAnswers = testing::TestWithParam<BadAnswer>;

TEST_P(BadAnswers, GetTheirFindingOnItsLine) {
  const BadAnswer& answer = GetParam();
  const std::string text = edited(answer.edits);
  const LessonResult result = check_source(text, *answer.options);
  SCOPED_TRACE(excerpt(result));
  ASSERT_EQ(result[answer.check].status, Status::fail);
  const Finding& finding = result[answer.check].findings.at(0);
  EXPECT_EQ(name(finding.kind), name(answer.kind));
  EXPECT_THAT(finding.message, HasSubstr(answer.words));
  EXPECT_EQ(finding.where.file, result.file);
  EXPECT_EQ(finding.where.line, marked_line(text));
  EXPECT_EQ(result.score.points, answer.points);
}

INSTANTIATE_TEST_SUITE_P(Check, BadAnswers, testing::ValuesIn(bad_answers),
                         [](const auto& it) { return it.param.name; });

void expect_full_marks(const LessonResult& result) {
  EXPECT_TRUE(passes(result)) << excerpt(result);
  EXPECT_EQ(result[Check::bandwidth].status, Status::unmeasured);
  EXPECT_EQ(result.score.points, 7);
  EXPECT_EQ(result.score.unmeasured_points, 3);
}

TEST(GoodAnswers, MayKeepStateUseStreamsAndHaveAMain) {
  const LessonResult result = check_source(edited(
      {{"// globals", "__device__ int calls; __constant__ int last[1]; int main() { return 1; }"},
       {"row[1023 -", "row[last[0] -"},
       {"// kernel",
        R"(if (start + threadIdx.x == 0 && ++calls == 3) printf("call %d\n", calls);)"},
       {"// before", R"(static const int value = 1023;
          static const cudaError_t once = cudaMemcpyToSymbol(last, &value, sizeof value);
          cudaStream_t stream; cudaEvent_t done;
          cudaStreamCreate(&stream); cudaEventCreate(&done);
          cudaMemsetAsync(out, 0, 4, stream);)"},
       {"256>>>", "256, 0, stream>>>"},
       {"// after",
        "cudaEventRecord(done, stream); if (cudaEventSynchronize(done) || once) abort();"}}));
  expect_full_marks(result);
  EXPECT_EQ(result.printed, "call 3\n");
}

TEST(GoodAnswers, MayUseWhatPlainNvccIncludesUnaskedAndAnyNumberOfSpaces) {
  expect_full_marks(check_source(
      edited({{"// before", "rows = std::min(rows, std::numeric_limits<size_t>::max());"},
              {"// globals", "int spare[4]" + std::string(500'000, ' ') + ';'}})));
}

TEST(GoodAnswers, GetOnlyAdviceForAnEmptyGridAtSizeZero) {
  const LessonResult result = check_source(edited({{"if (rows == 0) return;", ""}}));
  expect_full_marks(result);
  ASSERT_EQ(result[Check::safe].findings.size(), 1);
  EXPECT_TRUE(result[Check::safe].findings[0].advice);
}

TEST(Findings, BlameAMissingBarrierAloneAtEverySize) {
  const LessonResult result = check_source(edited({{"__syncthreads();", ""}}));
  ASSERT_EQ(result[Check::safe].status, Status::fail);
  for (const Finding& finding : result[Check::safe].findings)
    EXPECT_EQ(name(finding.kind), "race") << finding.message;
}

TEST(GoodAnswers, MayAddGarbageThatCancelsOut) {
  const Edits garbage{
      {"// globals", "__shared__ volatile unsigned spare[256];"},
      {"// kernel",
       "*(volatile unsigned*)(out + start + threadIdx.x) += spare[threadIdx.x];\n// next"}};
  const LessonResult left_in = check_source(edited(garbage));
  EXPECT_EQ(left_in[Check::safe].findings.at(0).kind, Kind::uninitialized);
  Edits taken_out = garbage;
  taken_out.emplace_back("// next",
                         "*(volatile unsigned*)(out + start + threadIdx.x) -= spare[threadIdx.x];");
  expect_full_marks(check_source(edited(taken_out)));
}

TEST(GoodAnswers, MayHaveAnyFileNameAndWindowsLineEnds) {
  const std::string text =
      "\xef\xbb\xbf" + std::regex_replace(std::string(right_answer), std::regex("\n"), "\r\n");
  expect_full_marks(check_source(text, quick, "José's $(copy), `v2`.CU"));
}

TEST(Findings, KeepTheirLinesWithWindowsLineEnds) {
  const std::string clean = edited({{"__syncthreads();", ""}});
  const LessonResult plain = check_source(clean);
  const LessonResult windows =
      check_source("\xef\xbb\xbf" + std::regex_replace(clean, std::regex("\n"), "\r\n"));
  const Finding& race = windows[Check::safe].findings.at(0);
  EXPECT_EQ(race.kind, Kind::race);
  EXPECT_EQ(std::set({race.where.line, race.other.line}), std::set({8, 10}));
  EXPECT_EQ(race.message, plain[Check::safe].findings.at(0).message);
}

TEST(MisalignedBuffers, RaceOnlyOnTheBytesThatTwoThreadsShare) {
  const LessonResult result = check_answer("4", R"(#include "task.hpp"
    __global__ void overlap(uint8_t* word) {
      if (threadIdx.x == 0) *reinterpret_cast<uint32_t*>(word) = 0;
      if (threadIdx.x == 1) word[-1] = 1;
      if (threadIdx.x == 2) word[3] = 2;
      if (threadIdx.x == 3) word[4] = 3;
    }
    void copy_bytes(const uint8_t*, uint8_t* out, size_t n) {
      if (n > 8 && reinterpret_cast<uintptr_t>(out) % 4 == 3) overlap<<<1, 4>>>(out + 1);
    })");
  ASSERT_EQ(result[Check::safe].findings.size(), 1) << excerpt(result);
  const Finding& race = result[Check::safe].findings[0];
  EXPECT_EQ(std::set({race.where.line, race.other.line}), std::set({3, 5}));
}

TEST(UnknownInstruction, IsUnmeasuredAndCostsNoPoints) {
  const LessonResult result =
      check_source(edited({{"// kernel", R"(asm volatile("pmevent 1;");)"}}));
  EXPECT_EQ(result[Check::correct].status, Status::unmeasured);
  EXPECT_EQ(result[Check::safe].status, Status::unmeasured);
  EXPECT_THAT(result[Check::correct].findings.at(0).message, HasSubstr("pmevent"));
  EXPECT_FALSE(result.any(Status::fail));
  EXPECT_EQ(result.score.points, 0);
  EXPECT_EQ(result.score.unmeasured_points, 10);
}

TEST(Stencil, NeverAcceptsANan) {
  const Lesson lesson = open_course().lesson("9");
  const LessonResult result = check_answer("9", R"(#include "task.hpp"
    __global__ void spoil(float* cell) { *cell = nanf(""); }
    #define phase_field_slope right_answer
    #include ")" + lesson.solution().string() +
                                                    R"("
    #undef phase_field_slope
    void phase_field_slope(float* fields, int nx, int ny, int nz, float aa, float kappa) {
      right_answer(fields, nx, ny, nz, aa, kappa);
      if (nx > 10 && ny > 10 && nz > 10) spoil<<<1, 1>>>(fields + 5ull * nx * ny * nz + 5 + nx * (5 + ny * 5));
    })");
  EXPECT_THAT(result[Check::correct].findings.at(0).message, HasSubstr("at (5,5,5), is nan"));
  EXPECT_EQ(result[Check::correct].findings.at(0).where.line, 2);
}

}  // namespace
}  // namespace warplab
