// What findings say of kernels that reuse their data.
#include <gmock/gmock.h>

#include "support/answer.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;

TEST(Races, AreShownBetweenWarpsIfLanesHaveThemToo) {
  const LessonResult result = check_answer(
      "13", read_file(WARPLAB_SOURCE_DIR "/solutions/mistakes/13-convolution/missing-barrier.cu"));
  const Finding& race = result[Check::safe].findings.at(0);
  EXPECT_EQ(race.kind, Kind::race);
  EXPECT_THAT(race.suggestion, HasSubstr("all threads must pass `__syncthreads()`"));
}

TEST(Passes, CountABroadcastAsOneSector) {
  // The tile is loaded twice over, and each result loads 25 weights that all lanes share.
  const LessonResult result = check_answer("13", R"(#include "task.hpp"
    __device__ Filter kept;
    __global__ void filter_tile(const float* in, float* out, int rows, int columns) {
      __shared__ float tile[12][36];
      for (int at = threadIdx.y * 32 + threadIdx.x; at < 12 * 36; at += 256) {
        const unsigned row = blockIdx.y * 8 + at / 36 - 2, column = blockIdx.x * 32 + at % 36 - 2;
        tile[at / 36][at % 36] = row < rows && column < columns ? in[row * columns + column] : 0;
      }
      __syncthreads();
      float sum = 0;
      for (int at = 0; at < 25; ++at)
        sum += kept.weights[at / 5][at % 5] * tile[threadIdx.y + at / 5][threadIdx.x + at % 5];
      const int row = blockIdx.y * 8 + threadIdx.y, column = blockIdx.x * 32 + threadIdx.x;
      if (row < rows && column < columns) out[row * columns + column] = sum;
    }
    void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
      if (rows * columns == 0) return;
      cudaMemcpyToSymbol(kept, &filter, sizeof filter);
      filter_tile<<<dim3((columns + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, columns);
    })");
  EXPECT_TRUE(passes(result)) << excerpt(result);
}

}  // namespace
}  // namespace warplab
