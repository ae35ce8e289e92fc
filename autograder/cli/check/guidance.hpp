#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "course/course.hpp"
#include "course/progress.hpp"

/// What several commands of the student's loop say or decide alike.
namespace warplab::cli {

/// The lesson that `word` names, or with no word the first unfinished one.
const Lesson& named_or_current(const Course& course, const std::string& word);

/// Whether an exercise has yet to pass, or with `can_time`, to be timed.
bool needs_check(const Progress& progress, const Lesson& lesson, bool can_time);

/// Lets the student go on, if only a forecast holds the lesson open. Says whether one did.
bool skip_if_slow(const Course& course, const Lesson& lesson);

/// These two are of the exercise just as it is now.
std::optional<Forecast> forecast_now(const Progress& progress, const Lesson& lesson);
const SpeedSeries* measured_now(const Progress& progress, const Lesson& lesson);

/// Each lesson, with its standing, its points and its speed.
void print_standings(const Course& course, const Progress& progress);

/// The points of the exercise just as it is now: none unless it has been checked.
double points_now(const Progress& progress, const Lesson& lesson);

/// Prints the hints seen so far and one more, and then `more` if that was not the last.
void print_next_hint(const Course& course, const Lesson& lesson, std::string_view more);

}  // namespace warplab::cli
