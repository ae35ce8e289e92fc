// A class on this machine's own GPU, at the full size. With no GPU it is skipped.
#include "support/generated_class.hpp"
#include "support/scratch_course.hpp"

namespace warplab {
namespace {

using RealGpu = ScratchCourse;

TEST_F(RealGpu, AClassOf20GetsNoPointsByCheatingAndAFaultHarmsNoOneElse) {
  environment_.erase("CUDA_VISIBLE_DEVICES");
  use_full_sizes(course_);
  const Outcome probe = warplab_in(course_, {"check", "2", "--device", "gpu"});
  if (probe.output.find("this needs a GPU") != std::string::npos) GTEST_SKIP() << probe.output;

  const std::vector<StudentKind> round = kinds_that_only_a_gpu_tells_apart(1000, 65536);
  std::vector<StudentKind> kinds(20);
  for (std::size_t at = 0; at < kinds.size(); ++at) kinds[at] = round[at % round.size()];
  write_download(folder_ / "class.zip", kinds);
  std::vector<std::string> words{"grade", "class.zip", "--out=marks", "--lessons=2",
                                 "--device=gpu"};
  if (best_sandbox() == Sandbox::none) words.emplace_back("--no-sandbox");
  warplab(words);
  EXPECT_EQ(points_in(folder_ / "marks/results.json"), points_due(kinds));
}

}  // namespace
}  // namespace warplab
