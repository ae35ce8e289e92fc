#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/cost.hpp"
#include "model/finding.hpp"
#include "model/forecast.hpp"

namespace warplab {

enum class Check : std::uint8_t { compiles, correct, safe, efficient, bandwidth };
inline constexpr std::array all_checks{Check::compiles, Check::correct, Check::safe,
                                       Check::efficient, Check::bandwidth};

/// `unmeasured` means that we could not tell. It is never shown as a pass.
enum class Status : std::uint8_t { pass, fail, unmeasured, skipped };

std::string_view name(Check check);
std::string_view name(Status status);

/// The inverse of name(). Throws an Error for any other text.
Check check_named(std::string_view text);

struct CheckResult {
  Status status = Status::skipped;
  std::vector<Finding> findings;
  std::string summary;  ///< One line: what was checked, or why it was not.
};

/// A timing on a GPU. Shares are of its yardstick, in the same run.
struct Bandwidth {
  double gb_per_s = 0;
  double share = 0;
  double threshold = 0;
  double spread = 0;  ///< The samples' interquartile range over the mean within it.
  int samples = 0;
  double milliseconds = 0;  ///< Of one call, which is what a profiler shows. 0 if it is not known.
  double scale = 0;  ///< The part of the lesson's timed size that was timed. 0 if it is not known.
  /// Where the share lies for sure. These differ from it only if the samples were unsteady.
  double at_least = share;
  std::optional<double> at_most = share;
  std::string setting{};  ///< Such as "at n = 8".
  int line = 0;           ///< Of the largest launch.
  Yardstick yardstick = Yardstick::copy;
  double tflop_per_s = 0;  ///< If the task states its arithmetic.

  /// `unmeasured` if the samples are too unsteady to tell.
  [[nodiscard]] Status against(double needed) const;
};

/// The timing of an answer that must be fast on both of two inputs.
Bandwidth lower_of(const Bandwidth& one, const Bandwidth& other);

/// "2,900 GB/s", or against a peak "45.1 TFLOP/s".
std::string rate_text(const Bandwidth& bandwidth);

/// "2,900 GB/s at n = 8: a share of 0.95 of cudaMemcpy". `setting` may be empty.
std::string speed_text(const Bandwidth& bandwidth, std::string_view setting = {});

/// What each check is worth.
using Points = std::array<double, all_checks.size()>;
inline constexpr Points default_points{0, 3, 2, 2, 3};

double total(const Points& points);

struct Score {
  double points = 0;
  double max_points = 0;
  double unmeasured_points = 0;  ///< What a run that measures everything could still add.
};

/// The verdict on one file.
struct LessonResult {
  std::string lesson;
  std::string file;
  std::uint64_t seed = 0;
  std::optional<std::string> gpu;
  std::array<CheckResult, all_checks.size()> checks;
  std::vector<LineCost> lines;
  std::optional<Bandwidth> bandwidth;
  std::string printed;  ///< The start of what the submission printed.
  Score score;
  bool quick = false;                    ///< The large sizes were left out.
  std::vector<std::string> notes;        ///< On sizes that could not be checked.
  std::optional<Forecast> forecast{};    ///< Once it is correct and safe at the timed size.
  std::vector<KernelProfile> kernels{};  ///< Likewise, at the size that the forecast is for.
  std::optional<Roofs> roofs{};          ///< If there are kernels.
  std::string printed_at{};              ///< Such as "n = 33", if `printed` is from that one size.
  std::vector<std::uint64_t> only_size{};  ///< If no other was run. That is no verdict.

  CheckResult& operator[](Check check) { return checks.at(static_cast<std::size_t>(check)); }
  const CheckResult& operator[](Check check) const {
    return checks.at(static_cast<std::size_t>(check));
  }

  [[nodiscard]] bool any(Status status) const;
};

/// The exit code of a program that did not compile.
inline constexpr int never_ran = -1;

/// What `explain` learned from one run of a program.
struct Explanation {
  int exit_code = 0;
  std::string output;
  std::vector<Finding> findings;
  std::vector<LineCost> lines;
  std::vector<std::string> notes;        ///< Where the simulator differs from a GPU in this run.
  std::vector<KernelProfile> kernels{};  ///< In the order of their first launches.
  std::optional<Roofs> roofs{};          ///< If there are kernels.
};

}  // namespace warplab
