#pragma once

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

/// A line for each lesson, with its standing and its points.
void print_standings(const Course& course, const Progress& progress);

/// The points of the exercise just as it is now: none unless it has been checked.
double points_now(const Progress& progress, const Lesson& lesson);

/// Prints the hints seen so far and one more, and then `more` if that was not the last.
void print_next_hint(const Course& course, const Lesson& lesson, std::string_view more);

}  // namespace warplab::cli
