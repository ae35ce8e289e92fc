// Faults that no one block shows, and good answers that look like them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/answer.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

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

TEST(CappedGrids, AreWrongEvenOneBlockShort) {
  expect_failure(check_source(edited({{"<<<rows,", "<<<rows < 65535 ? rows : 65535,"}})),
                 Check::correct, Kind::wrong_output, "rows = 65,536, the grid has stopped growing");
}

TEST(CappedGrids, AreWrongAtASizeThatIsNotTimed) {
  const LessonResult result = check_edited("7", "mistakes/07-transpose/rows-along-grid-y.cu",
                                           {{"tiles_for(rows)", "min(tiles_for(rows), 65535u)"}});
  expect_failure(result, Check::correct, Kind::wrong_output,
                 "rows = 8,400,001, columns = 2, the grid has stopped growing");
}

TEST(CappedGrids, MayBeJustLargeEnough) {
  expect_pass(check_source(edited({{"<<<rows,", "<<<rows < 65536 ? rows : 65536,"}})));
}

TEST(CappedGrids, AreNotConfusedWithIdleEndsNorNeedSurviveTwiceTheSize) {
  // The first block loads a word, and the last nothing.
  const Edits idle_ends{{"  __shared__",
                         "if (blockIdx.x + threadIdx.x == 0) *(volatile const int*)in;\n"
                         "if (blockIdx.x == 0 || blockIdx.x > rows) return; __shared__"},
                        {"size_t{blockIdx.x}", "size_t{blockIdx.x - 1}"},
                        {"<<<rows,", "<<<rows + 2,"}};
  expect_pass(check_source(edited(idle_ends)));
  Edits fragile = idle_ends;
  fragile.emplace_back("// before", "if (rows > 65536) abort();");
  expect_pass(check_source(edited(fragile)));
}

TEST(CappedGrids, AreNotConfusedWithAFixedGridWhoseEndsDoLittle) {
  expect_pass(check_source(edited({{"const size_t start = size_t{blockIdx.x} * 1024;", R"(
          if (blockIdx.x % 63 == 0) return (void)*(volatile const int*)in;
          for (size_t start = (blockIdx.x - 1) * 1024; start < rows * 1024; start += 62 * 1024) {)"},
                                   {"// kernel", "__syncthreads(); }"},
                                   {"<<<rows,", "<<<64,"}})));
}

TEST(CappedGrids, AreWrongThoughTheirBlocksAreLong) {
  const auto with_cap = [](const std::string& cap) {
    return check_edited(
        "11", "11-histogram.cu",
        {{"chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x",
          "chunk = blockIdx.x * 16; chunk < min(chunks, (blockIdx.x + 1) * 16ul); ++chunk"},
         {"n / chunk_bytes + 1, resident_blocks()", "n / chunk_bytes / 16 + 1, " + cap}});
  };
  expect_failure(with_cap("512ul"), Check::correct, Kind::wrong_output, "has stopped growing");
  EXPECT_EQ(with_cap("4096ul")[Check::correct].status, Status::pass);
}

TEST(SmallGrids, GetNoAdviceIfTheyFollowFromAQueryThatIsMadeOnce) {
  const LessonResult result =
      check_edited("11", "11-histogram.cu",
                   {{"const unsigned blocks = std::min(n / chunk_bytes + 1, resident_blocks());",
                     "static const unsigned blocks = resident_blocks();"}});
  expect_pass(result);
  EXPECT_THAT(result[Check::efficient].findings, testing::IsEmpty()) << excerpt(result);
}

TEST(FixedGrids, AreHeldToTheirAtomicsOnRandomInput) {
  // On equal bytes, a thread makes one atomic in all.
  expect_failure(check_answer("11", R"(#include "task.hpp"
    __global__ void count_runs(const uint8_t* in, uint32_t* bins, size_t n) {
      unsigned last = 0, run = 0;
      for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += 256 * 256, ++run) {
        if (in[i] == last) continue;
        atomicAdd(&bins[last], run);
        last = in[i], run = 0;
      }
      if (run != 0) atomicAdd(&bins[last], run);
    }
    void histogram(const uint8_t* in, uint32_t* bins, size_t n) {
      cudaMemsetAsync(bins, 0, 1024);
      count_runs<<<256, 256>>>(in, bins, n);
    })"),
                 Check::efficient, Kind::technique, "atomics");
}

TEST(SampledBlocks, MayAssertWhatHoldsForRandomInput) {
  expect_pass(check_source(edited({{"// globals", "#include <cassert>"},
                                   {"// kernel",
                                    "assert(row[0].x + row[1].y + row[2].z + row[3].w + row[4].x + "
                                    "row[5].y + row[6].z != 0);"}})));
}

TEST(SampledBlocks, MayNotFailAnAssertThoughOtherBlocksMakeAtomics) {
  const auto with_limit = [](const std::string& limit) {
    return check_edited(
        "10", "tuned/10-reduction.cu",
        {{"#include", "#include <cassert>\n#include"},
         {"uint32_t own = 0;", "uint32_t own = 0; assert(first < " + limit + ");"}});
  };
  expect_failure(with_limit("1 << 24"), Check::correct, Kind::crash, "n = 134,217,728");
  expect_pass(with_limit("n"));
}

TEST(SampledBlocks, SeeWhatALargeMemsetHasWritten) {
  expect_pass(check_source(edited(
      {{"// globals", "__device__ int minus_one[1 << 17];"},
       {"size_t{blockIdx.x} * 1024", "(size_t{blockIdx.x} + 1 + minus_one[blockIdx.x]) * 1024"},
       {"// before", R"(void* all; cudaGetSymbolAddress(&all, minus_one);
                        cudaMemset(all, 0xff, 4 * rows);)"}})));
}

std::string sum_in_two_launches(const std::string& repeat, int spare_blocks) {
  return fmt::format("#define REPEAT {}\nconstexpr int spare_blocks = {};", repeat, spare_blocks) +
         R"(
    #include "task.hpp"
    __global__ void add(const uint32_t* in, uint32_t* out, size_t n) {
      __shared__ uint32_t total;
      if (threadIdx.x == 0) total = 0;
      __syncthreads();
      uint32_t own = 0;
      size_t first = blockIdx.x * size_t{8192};
      REPEAT (first < n) {
        for (size_t i = first + threadIdx.x; i < min(n, first + 8192); i += 256) own += in[i];
        first += gridDim.x * size_t{8192};
      }
      atomicAdd(&total, own);
      __syncthreads();
      if (threadIdx.x == 0) out[blockIdx.x] = total;
    }
    void sum(const uint32_t* in, uint32_t* total, size_t n) {
      const size_t tiles = (n + 8191) / 8192;
      uint32_t* partial = nullptr;
      cudaMalloc(&partial, 4 * (tiles + spare_blocks));
      add<<<tiles + spare_blocks, 256>>>(in, partial, n);
      add<<<1, 256>>>(partial, total, tiles);
      cudaFree(partial);
    })";
}

TEST(SecondLaunches, MustReadTheResultOfEveryBusyBlock) {
  const LessonResult result = check_answer("10", sum_in_two_launches("if", 1));
  expect_failure(result, Check::correct, Kind::wrong_output,
                 "32,768 bytes here, which is too little for the results of the 16,384 blocks");
  EXPECT_EQ(result[Check::correct].findings.at(0).where.line, 23);
  expect_pass(check_answer("10", sum_in_two_launches("while", 100)));
}

/// Every block counts itself in, and those that are `waiting` wait for a `count`.
Edits meeting(const std::string& waiting, const std::string& count) {
  return {{"// globals", "__device__ unsigned arrived;"},
          {"// before", "unsigned zero = 0; cudaMemcpyToSymbol(arrived, &zero, sizeof zero);"},
          {"// kernel", fmt::format(R"(if (threadIdx.x == 0) atomicAdd(&arrived, 1);
              if (threadIdx.x == 0 && {}) while (atomicAdd(&arrived, 0) < {}) {{}})",
                                    waiting, count)}};
}

TEST(WaitingBlocks, MayNotNeedAWholeLargeGridAtOnce) {
  const LessonResult result = check_source(edited(meeting("true", "gridDim.x")));
  expect_failure(result, Check::safe, Kind::barrier, "No GPU holds all 65,536 at once");
  EXPECT_EQ(result[Check::safe].findings.at(0).where.line, 12);
}

TEST(WaitingBlocks, MayWaitForOthersThatEnd) {
  expect_pass(check_source(edited(meeting("blockIdx.x == 0", "gridDim.x"))));
  expect_pass(check_source(edited(meeting("true", "min(gridDim.x, 300u)"))));
}

TEST(WaitingBlocks, MayTrapOnWhatOnlyLeftOutBlocksCause) {
  expect_pass(check_source(edited(
      {{"// globals", "__device__ unsigned arrived;"},
       {"// before", "unsigned zero = 0; cudaMemcpyToSymbol(arrived, &zero, sizeof zero);"},
       {"// kernel",
        R"(if (threadIdx.x == 0 && atomicAdd(&arrived, 1) + 30000 < blockIdx.x) __trap();)"}})));
}

TEST(WaitingBlocks, MayWaitForWhatAnUnsampledBlockHasWritten) {
  expect_pass(check_source(
      edited({{"// globals",
               "__device__ volatile int ready;"
               "__global__ void begin() { if (blockIdx.x == gridDim.x / 2) ready = 1; }"},
              {"// before", "begin<<<rows, 1>>>();"},
              {"// kernel", "if (threadIdx.x == 0) while (ready == 0) {}"}})));
}

TEST(WaitingBlocks, SeeAFlagThatIsAheadOfItsValue) {
  const std::string answer = "other/12-single-pass-scan/flags-and-fences.cu";
  Edits edits{{"uint32_t* sums;", "volatile uint32_t* sums;"},
              {"uint32_t* prefixes;", "volatile uint32_t* prefixes;"}};
  expect_pass(check_edited("12", answer, edits));
  edits.emplace_back("board.flags[tile] = flag;", "");
  edits.emplace_back("uint32_t value) {", "uint32_t value) { board.flags[tile] = flag;");
  expect_failure(check_edited("12", answer, edits), Check::safe, Kind::uninitialized, "`scratch`");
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
