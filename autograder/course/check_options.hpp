#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.hpp"
#include "model/json.hpp"
#include "process/sandbox.hpp"

namespace warplab {

/// How one answer is to be checked. A lesson's suite gets it whole, as JSON.
struct CheckOptions {
  bool use_gpu = true;  ///< If there is one.
  std::uint64_t seed = 0;
  bool quick = false;                 ///< Leaves out the large stage.
  std::optional<double> threshold{};  ///< In place of the profile's.
  /// The threshold as a multiple of the reference's share in a GPU's profile. If `threshold` is set
  /// too, it is what this comes to on `gpu_model`.
  std::optional<double> threshold_of_reference{};
  Points points = default_points;
  std::vector<std::string> required{};  ///< Techniques, on top of the lesson's.
  std::vector<std::string> forbidden{};
  /// If set, bandwidth is unmeasured on any other, and the large stage simulates this one.
  std::string gpu_model{};
  Architecture architecture = course_architecture;
  Sandbox sandbox = Sandbox::none;
  std::string which_gpu{};  ///< As CUDA_VISIBLE_DEVICES names it. If empty, the first.
  /// The file is only timed. Its output is still checked, but the simulator never sees it, so this
  /// is for files that are known to be safe.
  bool only_time = false;
  /// With that: the file is linked to the lesson's libraries and the real runtime, and runs in the
  /// suite's own process.
  bool native = false;
  bool only_forecast = false;  ///< Likewise, only the timed sizes are simulated.
  /// The multiple of the lesson's size that is timed. If unset, that of the profile's threshold.
  std::optional<double> scale{};
  std::string input{};  ///< If set, that one of the lesson's `also_benched` sizes is timed.

  int threads = 0;                 ///< For the simulator; 0 for one on each core.
  std::uint64_t memory_bytes = 0;  ///< For the large stage; 0 for what the machine has free.
  /// With too little memory for it, the large stage shrinks its sizes. Otherwise that is an Error.
  bool may_shrink = true;
  /// For the whole suite. Each of its steps has a limit too, but it may have to queue for a GPU.
  std::chrono::seconds patience = std::chrono::hours(2);

  std::vector<std::string> own_files{};  ///< Those of the answer's, for a sandbox to show.
  std::vector<Size> hidden_sizes{};      ///< On top of the lesson's.
  Size only_size{};                      ///< If not empty, no other is run.
  bool hints = true;                     ///< Findings say how to mend what is wrong.
  std::string forecast_gpu{};  ///< In place of `gpu_model`, for the large stage and the forecast.
};

WARPLAB_DECLARE_JSON(CheckOptions)

}  // namespace warplab
