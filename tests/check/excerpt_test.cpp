// Lesson 14's large sizes, of which the simulator runs a few blocks, or compares a few elements.
#include <gmock/gmock.h>

#include "support/answer.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

constexpr std::string_view plain_product = R"(#include "task.hpp"
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * 8 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int l = 0; l < k; ++l) sum += a[row * k + l] * b[l * n + column];
  c[row * n + column] = sum;
}
// kernels
void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  // before
  multiply<<<dim3((n + 31) / 32, (m + 7) / 8), dim3(32, 8)>>>(a, b, c, m, n, k);
}
)";

LessonResult at_timed_size(const Edits& edits) {
  return check_answer("14", edited(edits, std::string(plain_product)),
                      {.use_gpu = false, .seed = 1, .only_forecast = true});
}

TEST(Excerpts, GiveTheWholeGridsCountsAndAForecast) {
  const LessonResult result = at_timed_size({});
  ASSERT_TRUE(result.forecast) << excerpt(result);
  EXPECT_EQ(result.forecast->yardstick, Yardstick::float_peak);
  EXPECT_EQ(result.kernels.at(0).flops, 2ULL << 36);
  EXPECT_EQ(result.kernels.at(0).bytes.requested.read, 8ULL << 36);
  EXPECT_THAT(result[Check::efficient].findings.at(0).message,
              HasSubstr("load 4 bytes of global memory for each operation"));
  EXPECT_EQ(result[Check::efficient].findings.at(0).where.line, 6);
}

TEST(Excerpts, CheckWhatTheirBlocksWrite) {
  const LessonResult result = at_timed_size({{"l < k;", "l < min(k, 4095);"}});
  ASSERT_EQ(result[Check::correct].status, Status::fail) << excerpt(result);
  EXPECT_THAT(result[Check::correct].findings.at(0).message,
              HasSubstr("`c[0]`, at row 0, column 0, is"));
  EXPECT_EQ(result[Check::correct].findings.at(0).where.line, 7);
}

TEST(Excerpts, GiveWayToTheWholeCallIfThatDoesNextToNothing) {
  const LessonResult result =
      at_timed_size({{"// before", "if (unsigned(m * n * k) == 0) return;"}});
  ASSERT_EQ(result[Check::correct].status, Status::fail) << excerpt(result);
  EXPECT_THAT(result[Check::correct].findings.at(0).message, HasSubstr("is never written"));
}

TEST(Excerpts, FindTheFaultsOfTheirBlocks) {
  const LessonResult result =
      at_timed_size({{"b[l * n + column]", "b[l * n + column + (row > 4000)]"}});
  EXPECT_EQ(result[Check::safe].findings.at(0).kind, Kind::out_of_bounds);
}

TEST(Excerpts, BlameNoAnswerForTheBlocksThatDidNotRun) {
  const Edits in_two_halves{{"// before", "cudaMemset(c, 0, m * n * 4);"},
                            {"l = 0; l < k; ++l", "l = blockIdx.z; l < k; l += 2"},
                            {"c[row * n + column] = sum", "atomicAdd(&c[row * n + column], sum)"},
                            {"(m + 7) / 8)", "(m + 7) / 8, 2)"}};
  const Edits after_a_copy{
      {"// kernels",
       "__global__ void copy(const float* from, float* to) { to[blockIdx.x * 256 + threadIdx.x] = "
       "from[blockIdx.x * 256 + threadIdx.x]; }"},
      {"// before",
       "float* own; cudaMalloc(&own, k * n * 4); copy<<<k * n / 256, 256>>>(b, own); b = own;"}};
  for (const Edits& edits : {in_two_halves, after_a_copy}) {
    const LessonResult result = at_timed_size(edits);
    EXPECT_THAT(result[Check::correct].findings, testing::IsEmpty()) << excerpt(result);
    EXPECT_EQ(result[Check::safe].status, Status::pass) << excerpt(result);
    EXPECT_TRUE(result.forecast);
  }
}

TEST(SampledReferences, FindOneElementThatIsNeverWritten) {
  const LessonResult result =
      check_answer("14",
                   edited({{"row >= m ||", "row >= m || (row == 1234 && column == 2345) ||"}},
                          std::string(plain_product)),
                   {.use_gpu = false, .seed = 1, .only_size = {2048, 4096, 1}});
  EXPECT_THAT(result[Check::correct].findings.at(0).message,
              HasSubstr("at row 1234, column 2345, is never written"));
}

}  // namespace
}  // namespace warplab
