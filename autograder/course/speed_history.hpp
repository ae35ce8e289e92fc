#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/json.hpp"
#include "model/result.hpp"

/// How an exercise's speed has changed from one version to the next.
namespace warplab {

struct Attempt {
  std::string fingerprint;
  double share = 0;
  std::string limit{};
  std::map<std::string, double> counts{};  ///< By the names that a student sees.
  std::string counted_at{};                ///< The GPU and the size that those are for.
};

/// Shares that can be compared: all are of one GPU, and all measured or all forecast.
struct SpeedSeries {
  std::string gpu;
  bool measured = false;
  Attempt latest;
  std::optional<Attempt> previous{};  ///< The version before that.
  double best_before = 0;             ///< Of the versions before the latest.
};
WARPLAB_DECLARE_JSON(SpeedSeries)

using SpeedHistory = std::vector<SpeedSeries>;

/// Adds the result's measured share and its forecast, whichever it has. A version that is checked
/// again only replaces itself.
void note_speed(SpeedHistory& history, const LessonResult& result, const std::string& fingerprint);

/// The series that ends with this result: the measured one, if it was timed. Null if there is none.
const SpeedSeries* series_ending_with(const SpeedHistory& history, const LessonResult& result);

struct MovedCount {
  std::string name;
  double before = 0;
  double now = 0;
};

/// The `most` that moved by the largest factors. None if they are for other sizes or GPUs.
std::vector<MovedCount> moved_counts(const Attempt& before, const Attempt& now, std::size_t most);

}  // namespace warplab
