#include "classroom/lateness.hpp"

#include <fmt/core.h>

namespace warplab {
namespace {

/// What is not known matters only if late work loses something.
Lateness unknown_lateness(const Assignment& assignment, const std::string& reason) {
  if (assignment.late == LatePolicy{}) return {};
  return {0, false, reason};
}

Lateness lateness_by_status(const Assignment& assignment, const HandInStatus& status,
                            std::optional<std::chrono::seconds> extension) {
  if (!assignment.due) return {};
  const auto days = [&](std::chrono::seconds past) {
    return days_late(assignment, *assignment.due + past,
                     extension.value_or(std::chrono::seconds(0)));
  };
  if (status.extended && extension && status.most_late.count() > 0) {
    return unknown_lateness(assignment,
                            "The work is late even by Moodle's extension, and `extension_days` may "
                            "be the same one. Give `days_late` in its place.");
  }
  if (status.late_by_unknown_time || days(status.least_late) != days(status.most_late)) {
    return unknown_lateness(
        assignment,
        "The worksheet says that this is late, but not by how many days. Give `days_late`.");
  }
  return {days(status.most_late)};
}

std::string_view source_of_times(Platform platform) {
  if (platform == Platform::moodle) return "--gradebook Moodle's worksheet, with its Status column";
  if (platform == Platform::prairielearn) return "--roster PrairieLearn's all_submissions.csv";
  return "--roster a list with a `submitted` column";
}

}  // namespace

Lateness lateness_of(const Assignment& assignment, const Submission& student,
                     const Situation& situation, const Adjustment& adjustment) {
  if (adjustment.days_late) {
    return {*adjustment.days_late, true,
            adjustment.extension && *adjustment.days_late > 0
                ? "`days_late` counts as it is given, so `extension_days` has no effect. Give only "
                  "the days past the extension."
                : ""};
  }
  if (situation.absent) return {};
  if (student.submitted) {
    return {days_late(assignment, *student.submitted,
                      adjustment.extension.value_or(std::chrono::seconds(0)))};
  }
  if (situation.status.known)
    return lateness_by_status(assignment, situation.status, adjustment.extension);
  if (student.late && assignment.late == LatePolicy{})
    return {0, true, "The platform marks this as late. The assignment takes nothing off for that."};
  if (student.late) {
    return {0, false,
            "The platform marks this as late, but gives no time. Give `days_late`: the days past "
            "any extension, or 0."};
  }
  // A repository is marked as it was in time, and Canvas would have said that work is late.
  const bool seen_by_canvas = situation.platform == Platform::canvas && !student.from_folder;
  if (student.cut || seen_by_canvas || situation.assumed_on_time) return {};
  return unknown_lateness(
      assignment,
      fmt::format("The download does not say whether this is late. Give {}, or `days_late` to "
                  "those who are late and --assume-on-time for the rest.",
                  source_of_times(situation.platform)));
}

}  // namespace warplab
