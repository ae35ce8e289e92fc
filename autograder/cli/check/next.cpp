#include <fmt/core.h>

#include <algorithm>

#include "cli/check/checking.hpp"
#include "cli/check/guidance.hpp"
#include "cli/commands.hpp"
#include "cli/common/choices.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

void print_next_steps(const Course& course, const Lesson& lesson) {
  const Progress progress = read_progress(course.root);
  const bool newcomer = std::ranges::none_of(course.lessons, [&](const Lesson& other) {
    return progress.standing(other) >= Standing::waits_for_gpu;
  });
  if (newcomer && std::filesystem::exists(course.root / "lessons" / "introduction.md"))
    fmt::print("New to CUDA? Start with ./warplab read intro\n\n");
  if (progress.standing(lesson) == Standing::not_started)
    fmt::print("This exercise fails until you write it.\n");
  fmt::print("Read  ./warplab read {}\nEdit  {}\nRun   ./warplab watch, which checks each save\n",
             lesson.number, short_path(lesson.exercise()));
  if (progress.is_held_by_forecast(lesson))
    fmt::print("Or    ./warplab skip {}, to go on all the same\n", lesson.number);
}

}  // namespace

int run_next() {
  const Course course = open_course();
  const std::optional<std::string> gpu = chosen_gpu("auto");
  const bool can_time = can_time_marks(course, gpu);
  print_standings(course, read_progress(course.root));
  fmt::print("\n");
  for (const Lesson& lesson : course.lessons) {
    if (!needs_check(read_progress(course.root), lesson, can_time)) continue;
    const LessonResult result =
        check_and_note(lesson, lesson.exercise(), check_options({}), gpu, Audience::person);
    print_result(lesson, result);
    fmt::print("\n");
    const bool held = read_progress(course.root).is_held_by_forecast(lesson);
    if (passes(result) && !held) continue;
    if (passes(result)) fmt::print("It passes, but by the forecast it is too slow.\n");
    print_next_steps(course, lesson);
    return exit_status_of({result}, false);
  }
  fmt::print("Every exercise passes. You have finished the course.\n");
  return exit_success;
}

}  // namespace warplab::cli
