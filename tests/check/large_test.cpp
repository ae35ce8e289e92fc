// The large stage: its limits, its waits, and what it hands on to the budget. tests/answers/ holds
// answers that only it tells apart.
#include <gmock/gmock.h>

#include "model/error.hpp"
#include "support/answer.hpp"

namespace warplab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Lesson 2's timed size then shrinks to 4,096 rows, which is still more blocks than a GPU holds.
const CheckOptions in_little_memory{.use_gpu = false, .seed = 1, .memory_bytes = 200 << 20};

LessonResult check_edited(const std::string& lesson, const std::string& solution,
                          const Edits& edits) {
  return check_answer(lesson,
                      edited(edits, read_file(open_course().root / "solutions" / solution)));
}

void expect_failure(const LessonResult& result, Check check, Kind kind, const std::string& words) {
  ASSERT_EQ(result[check].status, Status::fail) << excerpt(result);
  EXPECT_EQ(name(result[check].findings.at(0).kind), name(kind));
  EXPECT_THAT(result[check].findings.at(0).message, HasSubstr(words));
}

void expect_pass(const LessonResult& result) {
  EXPECT_TRUE(passes(result)) << excerpt(result);
}

TEST(Stages, ReportTheSmallOneFirstAndThenTheirProgress) {
  const ScratchFolder folder;
  write_file(folder / "answer.cu", edited({{"<<<rows,", "<<<rows < 4095 ? rows : 4095,"}}));
  std::vector<LessonResult> early;
  std::vector<double> done;
  const LessonResult result =
      check(open_course().lesson("2"), folder / "answer.cu", in_little_memory,
            {[&](const LessonResult& small) { early.push_back(small); },
             [&](double part, const std::string&) { done.push_back(part); }});
  ASSERT_EQ(early.size(), 1);
  expect_pass(early[0]);
  EXPECT_GT(done.size(), 2);
  EXPECT_TRUE(std::ranges::is_sorted(done));
  expect_failure(result, Check::correct, Kind::wrong_output,
                 "rows = 4,096, `out[4193280]` is never");
}

TEST(TooLittleMemory, ShrinksTheSizesAndSaysSo) {
  const LessonResult result = check_source(edited({}), in_little_memory);
  expect_pass(result);
  EXPECT_THAT(result.notes, ElementsAre(HasSubstr("so rows = 4,096 was tried"),
                                        HasSubstr("rows = 16,385 was not checked")));
}

TEST(TooLittleMemory, IsNoVerdictWhereSizesMayNotShrink) {
  CheckOptions options = in_little_memory;
  options.may_shrink = false;
  EXPECT_THAT([&] { check_source(edited({}), options); },
              testing::ThrowsMessage<Error>(HasSubstr("MiB of memory")));
}

TEST(TooMuchWork, LeavesThatSizeUncheckedAndCostsNoPoints) {
  const LessonResult result =
      check_source(edited({{"// kernel", R"(if (rows == 1025 && start + threadIdx.x == 0)
                                 for (int i = 0; i < 1 << 30; ++i) asm volatile("add.u32 %0, %0, 0;" : "+r"(i));)"}}),
                   in_little_memory);
  expect_pass(result);
  EXPECT_THAT(result.notes,
              testing::Contains(HasSubstr("rows = 1,025 was not checked: the answer needs more")));
}

TEST(Threads, ChangeNoVerdictEvenOfBlocksThatRace) {
  // Blocks in the middle, which no observer sees, overwrite and read each other's rows.
  const std::string racy = edited({{"// kernel", R"(if (rows > 2000 && blockIdx.x - 1000 < 500)
      out[start - 3072 + threadIdx.x] = out[start + 1024 + threadIdx.x];)"}});
  std::set<std::string> verdicts;
  for (const int threads : {1, 2, 7}) {
    CheckOptions options = in_little_memory;
    options.threads = threads;
    const LessonResult result = check_source(racy, options);
    ASSERT_EQ(result[Check::correct].status, Status::fail);
    verdicts.insert(result[Check::correct].findings.at(0).message);
  }
  EXPECT_THAT(verdicts, ElementsAre(HasSubstr("elements are wrong")));
}

TEST(WrongOutputs, NameTheirWriterAndShowWhatWasPrintedAtALargeSize) {
  const LessonResult result = check_source(edited({{"// kernel", R"(__syncthreads();
      if (threadIdx.x == 0) printf("%d of %d\n", blockIdx.x, gridDim.x);
      if (blockIdx.x == 700 && threadIdx.x == 9) out[start + 5] = row[0];)"}}),
                                           in_little_memory);
  expect_failure(result, Check::correct, Kind::wrong_output,
                 "written 2 times, last by thread 9 of block 700");
  const Finding& finding = result[Check::correct].findings.at(0);
  EXPECT_EQ(finding.where.line, 13);
  EXPECT_THAT(finding.size, ElementsAre(1025));
  EXPECT_THAT(result.printed, testing::StartsWith("0 of 1025\n"));
  EXPECT_LE(result.printed.size(), 2000);
}

TEST(WrongOutputs, ThatNeedAnEarlierCallOfferNoSizeToRunAlone) {
  const LessonResult result = check_source(
      edited({{"// globals", "__device__ int calls;"},
              {"// kernel", "if (start + threadIdx.x == 0 && ++calls == 3) out[0] = row[0];"}}));
  expect_failure(result, Check::correct, Kind::wrong_output, "last by thread 0 of block 0");
  EXPECT_THAT(result[Check::correct].findings.at(0).size, testing::IsEmpty());
  EXPECT_THAT(result[Check::correct].findings.at(0).suggestion, HasSubstr("an earlier call"));
}

TEST(FixedGrids, HaveTheirAtomicsJudgedAtTheTimedSize) {
  const auto with_atomics = [](const std::string& who) {
    return "#define WHO " + who + R"(
      #include "task.hpp"
      __global__ void add(const uint32_t* in, uint32_t* total, size_t n) {
        uint32_t own = 0;
        for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += 1024 * 256) {
          own += in[i];
          if (WHO) atomicAdd(total, own), own = 0;
        }
        for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(~0u, own, distance);
        if (threadIdx.x % 32 == 0) atomicAdd(total, own);
      }
      void sum(const uint32_t* in, uint32_t* total, size_t n) {
        cudaMemsetAsync(total, 0, 4);
        add<<<1024, 256>>>(in, total, n);
      })";
  };
  EXPECT_EQ(check_answer("10", with_atomics("false"))[Check::efficient].status, Status::unmeasured);
  expect_pass(check_answer("10", with_atomics("false"), in_little_memory));
  expect_failure(check_answer("10", with_atomics("own % 16 == 1"), in_little_memory),
                 Check::efficient, Kind::technique, "atomics");
}

TEST(KernelsForLargeInputs, AreHeldToTheBudgetToo) {
  const LessonResult result = check_source(
      edited({{"// globals", R"(__global__ void direct(const uchar4* in, uchar4* out) {
                 out[blockIdx.x * 1024 + threadIdx.x] = in[blockIdx.x * 1024 + 1023 - threadIdx.x]; })"},
              {"// before", "if (rows > 1000) return direct<<<rows, 1024>>>(in, out);"}}),
      in_little_memory);
  expect_failure(result, Check::efficient, Kind::technique, "none of the data");
}

/// Every block counts itself in, and those that are `waiting` wait for a `count`.
LessonResult check_meeting(const std::string& waiting, const std::string& count) {
  return check_source(
      edited({{"// globals", "__device__ unsigned arrived;"},
              {"// before", "unsigned zero = 0; cudaMemcpyToSymbol(arrived, &zero, sizeof zero);"},
              {"// kernel", fmt::format(R"(if (threadIdx.x == 0) atomicAdd(&arrived, 1);
              if (threadIdx.x == 0 && {}) while (atomicAdd(&arrived, 0) < {}) {{}})",
                                        waiting, count)}}),
      in_little_memory);
}

TEST(WaitingBlocks, MayNotNeedMoreAtOnceThanTheGpuHolds) {
  const LessonResult result = check_meeting("true", "gridDim.x");
  expect_failure(result, Check::safe, Kind::barrier, "holds only 1,056 of the grid's 2,051 blocks");
  EXPECT_EQ(result[Check::safe].findings.at(0).where.line, 12);
  EXPECT_EQ(result.score.points, 0);
}

TEST(WaitingBlocks, HangHoweverTheyWait) {
  for (const std::string round :
       {"__threadfence(); seen |= out[start].x;", "__nanosleep(++seen);"}) {
    const LessonResult result =
        check_source(edited({{"// globals", "__device__ volatile int last_has_started;"},
                             {"// kernel", fmt::format(R"(if (rows < 2000) return;
                   if (blockIdx.x == rows - 1) last_has_started = 1;
                   unsigned seen = 0;
                   while (!__syncthreads_or(threadIdx.x == 0 && last_has_started)) {{ {} }}
                   if (seen == 1u << 31) printf("?");)",
                                                       round)}}),
                     in_little_memory);
    expect_failure(result, Check::safe, Kind::barrier, "never start");
  }
}

TEST(WaitingBlocks, MayWaitForAsManyAsItHoldsOrForOthersThatEnd) {
  expect_pass(check_meeting("true", "min(gridDim.x, 1056u)"));
  expect_pass(check_meeting("blockIdx.x == 0", "gridDim.x"));
}

TEST(WaitingBlocks, AreEndlessIfAllHaveStarted) {
  expect_failure(check_meeting("rows == 1025", "gridDim.x + 1"), Check::correct, Kind::timeout,
                 "no thread is left");
}

TEST(WaitingBlocks, SeeAFlagThatIsAheadOfItsValue) {
  const std::string answer = "other/12-single-pass-scan/flags-and-fences.cu";
  Edits edits{{"uint32_t* sums;", "volatile uint32_t* sums;"},
              {"uint32_t* prefixes;", "volatile uint32_t* prefixes;"}};
  expect_pass(check_edited("12", answer, edits));
  edits.emplace_back("board.flags[tile] = flag;", "");
  edits.emplace_back("uint32_t value) {", "uint32_t value) { board.flags[tile] = flag;");
  expect_failure(check_edited("12", answer, edits), Check::safe, Kind::race, "`scratch`");
}

TEST(WaitingBlocks, SeeAStateThatIsHalfWritten) {
  const LessonResult result =
      check_edited("12", "12-single-pass-scan.cu",
                   {{"publish(&states[tile], prefix, before_tile + through);",
                     "{ auto* halves = (volatile unsigned*)&states[tile];"
                     "halves[0] = before_tile + through; __threadfence(); halves[1] = prefix; }"}});
  expect_failure(result, Check::correct, Kind::wrong_output, "n = 600,011");
}

}  // namespace
}  // namespace warplab
