#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "grading/check.hpp"

namespace warplab {

/// One thing that the course claims of one of its files.
struct Claim {
  std::filesystem::path file;
  std::string text;       ///< Such as "passes", or "gets race under safe".
  std::string problem{};  ///< Empty if the claim holds.
};

/// Proves lessons sound: every correct answer passes, the stub fails, every mistake gets its
/// finding on a marked line, and the example runs clean at the costs that it and the text state.
/// With a GPU, the mistakes that its profile counts as slow must fail `bandwidth` too.
///
/// `on_claim` hears of each as it is settled, one at a time.
std::vector<Claim> verify(const Course& course, const std::vector<Lesson>& lessons,
                          const CheckOptions& options,
                          const std::function<void(const Claim&)>& on_claim);

}  // namespace warplab
