#include "grading/score.hpp"

#include <cmath>

namespace warplab {
namespace {

/// Rounded down to a tenth, so that a miss never earns all.
double in_proportion(double points, double share, double threshold) {
  return std::floor(10 * points * share / threshold) / 10;
}

}  // namespace

Score score(const LessonResult& result, const Points& worth) {
  Score total;
  bool lost = false;                          // A check that this one depends on has failed,
  bool doubtful = !result.only_size.empty();  // or could not be measured.
  for (const Check check : all_checks) {
    const Status status = result[check].status;
    const double points = worth.at(static_cast<std::size_t>(check));
    total.max_points += points;
    if (lost) continue;
    if (status == Status::fail) {
      if (check == Check::bandwidth && result.bandwidth &&
          result.bandwidth->share < result.bandwidth->threshold) {
        total.points += in_proportion(points, result.bandwidth->share, result.bandwidth->threshold);
      }
    } else {
      (status == Status::pass && !doubtful ? total.points : total.unmeasured_points) += points;
    }
    if (check > Check::safe) continue;
    lost = status == Status::fail;
    doubtful = doubtful || status == Status::unmeasured;
  }
  return total;
}

std::optional<double> forecast_points(const LessonResult& result) {
  const double worth = result.score.unmeasured_points;
  const bool only_untimed = result[Check::correct].status == Status::pass &&
                            result[Check::safe].status == Status::pass &&
                            (result[Check::efficient].status == Status::pass ||
                             result[Check::efficient].status == Status::fail);
  if (!result.forecast || !only_untimed || worth == 0) return std::nullopt;
  const Forecast& forecast = *result.forecast;
  if (forecast.verdict() != Forecast::Verdict::fail) return worth;
  return in_proportion(worth, forecast.share, forecast.threshold);
}

}  // namespace warplab
