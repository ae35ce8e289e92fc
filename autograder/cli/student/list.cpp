#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "cli/check/guidance.hpp"
#include "cli/common/choices.hpp"
#include "cli/common/syntax.hpp"
#include "course/assignment.hpp"
#include "course/parts.hpp"
#include "model/json.hpp"

namespace warplab::cli {
namespace {

struct ListArguments {
  bool json = false;
};

Json listed_lesson(const Course& course, const Lesson& lesson, const Progress& progress,
                   const Assignment& assignment) {
  constexpr std::array states{"not-started", "not-checked", "not-passed", "waits-for-gpu", "done"};
  const auto terms = assignment.terms.find(lesson.name);
  const Points worth = terms == assignment.terms.end() ? default_points : terms->second.points;
  const auto noted = progress.lessons.find(lesson.name);
  const SpeedSeries* timed = measured_now(progress, lesson);
  return {{"lesson", lesson.name},
          {"number", lesson.number},
          {"title", lesson.title},
          {"part", lesson.part},
          {"needs", lesson.needs},
          {"open", unmet_needs(course, progress, lesson).empty()},
          {"file", lesson.exercise()},
          {"state", states.at(static_cast<std::size_t>(progress.standing(lesson)))},
          {"points", points_now(progress, lesson)},
          {"max_points", total(worth)},
          {"hints_seen", noted == progress.lessons.end() ? 0 : noted->second.hints_seen},
          {"finished", progress.finished(lesson)},
          {"forecast", forecast_now(progress, lesson)},
          {"share", timed != nullptr ? Json(timed->latest.share) : Json()}};
}

int run_list(const ListArguments& arguments) {
  const Course course = open_course();
  warn_of_broken_lessons(course);
  const Assignment assignment = own_assignment(course);
  const Progress progress = read_progress(course.root);
  Json lessons = Json::array();
  double points = 0;
  double max_points = 0;
  int finished = 0;
  std::vector<int> waiting;
  for (const Lesson& lesson : course.lessons) {
    lessons.push_back(listed_lesson(course, lesson, progress, assignment));
    points += lessons.back().at("points").get<double>();
    max_points += lessons.back().at("max_points").get<double>();
    if (progress.finished(lesson)) ++finished;
    if (progress.standing(lesson) == Standing::waits_for_gpu) waiting.push_back(lesson.number);
  }
  if (arguments.json) {
    fmt::print("{}\n", dump({{"format", json_format},
                             {"points", points},
                             {"max_points", max_points},
                             {"lessons", lessons}},
                            2));
    return exit_success;
  }
  print_standings(course, progress);
  fmt::print("\nPassed: {} of {}, with {:g} of {:g} points.\n", finished, lessons.size(), points,
             max_points);
  if (std::ranges::any_of(course.lessons, [&](const Lesson& lesson) {
        return progress.is_held_by_forecast(lesson);
      }))
    fmt::print("A forecast is an estimate. To go on in spite of one: ./warplab skip LESSON\n");
  if (!waiting.empty()) {
    fmt::print(
        "The points for bandwidth need a GPU. On a machine with one, run:\n"
        "  ./warplab check {}\n",
        fmt::join(waiting, " "));
  }
  return exit_success;
}

}  // namespace

void add_list(CommandLine& line) {
  auto [command, arguments] = line.add("list", "Show where each lesson stands", run_list);
  add_json_flag(command, arguments.json);
}

}  // namespace warplab::cli
