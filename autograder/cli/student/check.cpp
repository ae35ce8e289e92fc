#include "cli/common/assignment_choice.hpp"
#include "cli/common/checking.hpp"
#include "cli/common/choices.hpp"
#include "cli/common/slurm_job.hpp"
#include "model/error.hpp"
#include "model/json.hpp"

namespace warplab::cli {
namespace {

std::vector<Lesson> lessons_to_check(const Course& course, const CheckArguments& arguments) {
  if (!arguments.file.empty() && arguments.lessons.size() > 1)
    throw Error("--file goes with one lesson");
  if (arguments.all || !arguments.lessons.empty()) return chosen_lessons(course, arguments.lessons);
  if (arguments.file.empty()) return {current_lesson(course)};
  for (const Lesson& lesson : course.lessons) {
    if (std::filesystem::path(arguments.file).stem() == lesson.name) return {lesson};
  }
  throw Error("say which lesson the file answers, as in: check {} --file {}",
              course.lessons.front().number, arguments.file);
}

}  // namespace

int run_check(const CheckArguments& arguments) {
  const bool assigned = !arguments.assignment.empty();
  const auto [course, assignment] = chosen_coursework({.assignment = arguments.assignment});
  const std::vector<Lesson> lessons =
      lessons_to_check(assigned ? Course{course.root, assignment.lessons} : course, arguments);
  if (goes_to_slurm(arguments.slurm)) return run_as_slurm_job(arguments.slurm, arguments.device);
  const std::optional<std::string> gpu = chosen_gpu(arguments.device);
  const CheckOptions options = check_options(arguments);
  std::vector<LessonResult> results;
  for (const Lesson& lesson : lessons) {
    const std::filesystem::path file =
        !arguments.file.empty() ? std::filesystem::absolute(arguments.file).lexically_normal()
        : arguments.solutions   ? lesson.solution()
                                : lesson.exercise();
    results.push_back(assigned ? check_against(assignment, lesson, file, options, gpu)
                               : check_and_note(lesson, file, options, gpu));
    if (arguments.json) continue;
    if (results.size() > 1) fmt::print("\n");
    print_result(lesson, results.back());
  }
  if (arguments.json) {
    fmt::print(
        "{}\n",
        dump({{"format", json_format}, {"gpu", gpu ? Json(*gpu) : Json()}, {"lessons", results}},
             2));
  }
  return exit_status_of(results, arguments.device == "gpu");
}

}  // namespace warplab::cli
