#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/lesson.hpp"
#include "model/architecture.hpp"
#include "model/result.hpp"

namespace warplab {

/// One solution at one size.
struct BenchFigure {
  std::optional<Bandwidth> bandwidth;
  std::string problem;  ///< Why there is none.
};

struct BenchRow {
  std::string lesson;
  std::string solution;  ///< "reference", "tuned" or "library".
  std::string input;     ///< A label of the lesson's `also_benched`, or empty for the graded input.
  std::vector<BenchFigure> figures;  ///< One for each scale.
};

/// Times those of the three solutions that a lesson has, on this machine's GPU, each beside
/// its yardstick. A library is compiled for the GPU's own architecture, since it picks its tuning
/// by that; the others as a student's answer is. `scales` are multiples of the size that is graded.
std::vector<BenchRow> bench(const Lesson& lesson, Architecture gpu_architecture,
                            const std::vector<double>& scales);

}  // namespace warplab
