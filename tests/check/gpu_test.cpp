// Answers that only a GPU can tell from right ones. With no GPU these are skipped.
#include <gmock/gmock.h>

#include "device/gpu.hpp"
#include "model/error.hpp"
#include "support/answer.hpp"

namespace warplab {
namespace {

/// With no large stage, only the GPU can find these.
const CheckOptions on_gpu{.seed = 1, .quick = true};

class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    try {
      gpu_properties();
    } catch (const Error& none) {
      GTEST_SKIP() << none.what();
    }
  }

  static void expect_wrong(const Edits& edits, Kind kind, const std::string& words) {
    const LessonResult result = check_source(edited(edits), on_gpu);
    ASSERT_EQ(result[Check::correct].status, Status::fail) << excerpt(result);
    EXPECT_EQ(result[Check::correct].findings.at(0).kind, kind);
    EXPECT_THAT(result[Check::correct].findings.at(0).message, testing::HasSubstr(words));
    EXPECT_EQ(result[Check::bandwidth].status, Status::skipped);
    EXPECT_EQ(result.score.points, 0);
  }
};

TEST_F(OnGpu, ABlockThatIsLeftOutIsWrong) {
  expect_wrong({{"  __shared__", "if (blockIdx.x == 30000) return; __shared__"}},
               Kind::wrong_output, "rows = 65,536 on the GPU");
}

TEST_F(OnGpu, WorkThatIsSkippedOnceItIsTimedIsWrong) {
  expect_wrong({{"// before", "static int calls = 0; if (rows > 1000 && ++calls > 8) return;"}},
               Kind::wrong_output, "wrong after a later one");
}

TEST_F(OnGpu, AnOutputThatIsKeptForLaterIsWrong) {
  expect_wrong(reusing_output(65536, 1000), Kind::wrong_output, "wrong after a later one");
}

TEST_F(OnGpu, AWriteInAGuardZoneIsWrong) {
  expect_wrong({{"// kernel", "if (blockIdx.x == 30000) out[rows * 1024] = {};"}},
               Kind::wrong_output, "past the end of `out`");
}

TEST_F(OnGpu, AWriteToTheInputIsWrong) {
  expect_wrong({{"// kernel", "if (blockIdx.x == 30000) ((uchar4*)in)[start + threadIdx.x] = {};"}},
               Kind::wrong_output, "the input in `in`");
}

TEST_F(OnGpu, AFaultHarmsNoLaterAnswer) {
  expect_wrong({{"// kernel", "if (blockIdx.x == 30000) out[rows << 30] = {};"}}, Kind::crash,
               "faults on the GPU");
  const LessonResult next = check_source(edited({}), on_gpu);
  EXPECT_EQ(next.score.points, 10) << excerpt(next);
}

}  // namespace
}  // namespace warplab
