#include "cli/check/checking.hpp"
#include "cli/check/page_file.hpp"
#include "cli/check/remote_check.hpp"
#include "cli/check/running_check.hpp"
#include "cli/common/choices.hpp"
#include "cli/common/slurm_job.hpp"
#include "cli/common/syntax.hpp"
#include "course/building.hpp"
#include "course/gpus.hpp"
#include "course/own_files.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "report/check_page.hpp"

namespace warplab::cli {
namespace {

struct CheckArguments : RunArguments {
  bool all = false;
  bool solutions = false;
  bool quick = false;
  bool for_watch = false;
  std::string file;
  std::string html_file;
  std::optional<std::string> size;
  std::string gpu;
  std::string assignment;
  std::optional<std::string> remote;
  SlurmRequest slurm;
};

std::vector<Lesson> lessons_to_check(const Course& course, const CheckArguments& arguments) {
  if (!arguments.file.empty() && arguments.lessons.size() > 1)
    throw Error("--file goes with one lesson");
  if (arguments.size && arguments.lessons.size() > 1) throw Error("--size goes with one lesson");
  if (arguments.all || !arguments.lessons.empty()) return chosen_lessons(course, arguments.lessons);
  if (arguments.file.empty()) return {current_lesson(course)};
  for (const Lesson& lesson : course.lessons) {
    if (std::filesystem::path(arguments.file).stem() == lesson.name) return {lesson};
  }
  throw Error("say which lesson the file answers, as in: check {} --file {}",
              course.lessons.front().number, arguments.file);
}

std::filesystem::path file_to_check(const Lesson& lesson, const CheckArguments& arguments) {
  if (!arguments.file.empty()) return std::filesystem::absolute(arguments.file).lexically_normal();
  return arguments.solutions ? lesson.solution() : lesson.exercise();
}

PageFile page_file(const std::vector<Lesson>& lessons, const CheckArguments& arguments) {
  std::vector<std::filesystem::path> sources;
  if (arguments.html_file.empty()) return {"", sources};
  for (const Lesson& lesson : lessons) {
    const std::filesystem::path file = file_to_check(lesson, arguments);
    sources.insert(sources.end(), {file, lesson.exercise()});
    const Includes includes = includes_on_disk(lesson, file);
    for (const auto& own : includes.files) sources.push_back(file.parent_path() / own.first);
    for (const std::string& own : includes.left_out) sources.push_back(file.parent_path() / own);
  }
  return {arguments.html_file, sources};
}

int run_check(const CheckArguments& arguments) {
  const bool assigned = !arguments.assignment.empty();
  const auto [course, assignment] = coursework_to_check({.assignment = arguments.assignment});
  const std::vector<Lesson> lessons =
      lessons_to_check(assigned ? Course{course.root, assignment.lessons} : course, arguments);
  PageFile page = page_file(lessons, arguments);
  const Size only_size = arguments.size ? size_named(lessons.front(), *arguments.size) : Size{};
  if (goes_to_slurm(arguments.slurm)) {
    require_suites(lessons);
    return run_as_slurm_job(arguments.slurm, arguments.device, {memory_to_check(lessons)});
  }
  std::optional<std::string> gpu = arguments.remote ? std::nullopt : chosen_gpu(arguments.device);
  CheckOptions options = check_options(arguments);
  options.quick = arguments.quick;
  options.only_size = only_size;
  if (!arguments.gpu.empty()) options.forecast_gpu = gpu_named(course.root, arguments.gpu);
  const Audience audience = arguments.for_watch ? Audience::watch
                            : arguments.json    ? Audience::script
                                                : Audience::person;
  std::vector<LessonResult> results;
  std::vector<std::string> headings;
  for (const Lesson& lesson : lessons) {
    const std::filesystem::path file = file_to_check(lesson, arguments);
    // So that an instructor can see that hidden sizes are ones that the task allows.
    if (assigned && arguments.solutions)
      options.hidden_sizes = assignment.terms.at(lesson.name).hidden_sizes;
    if (arguments.remote) {
      results.push_back(check_remotely(*arguments.remote, lesson, file, options, audience));
      if (results.back().gpu) gpu = results.back().gpu;
    } else {
      results.push_back(assigned ? check_against(assignment, lesson, file, options, gpu, audience)
                                 : check_and_note(lesson, file, options, gpu, audience));
    }
    headings.push_back(lesson_heading(lesson));
    // The page comes first, since a closed pipe ends the process at the next print.
    page.write([&] { return check_page(results, headings); });
    if (audience == Audience::watch) tell_watch(results.back());
    if (audience != Audience::person) continue;
    print_result(lesson, results.back());
    if (results.size() < lessons.size()) fmt::print("\n");
  }
  if (arguments.json) {
    fmt::print(
        "{}\n",
        dump({{"format", json_format}, {"gpu", gpu ? Json(*gpu) : Json()}, {"lessons", results}},
             2));
  }
  return page.finish(exit_status_of(results, arguments.device == "gpu"));
}

}  // namespace

void add_check(CommandLine& line) {
  auto [command, arguments] = line.add("check", "Run the five checks on an exercise", run_check);
  add_run_options(command, arguments);
  CLI::Option* all = command.add_flag("--all", arguments.all, "Every lesson")->excludes("lessons");
  CLI::Option* solutions =
      command.add_flag("--solutions", arguments.solutions, "Check the reference solution");
  command.add_option("--file", arguments.file, "Check this file")
      ->excludes(all)
      ->excludes(solutions)
      ->check(CLI::ExistingFile);
  add_quick_flag(command, arguments.quick);
  add_gpu_option(command, arguments.gpu);
  command.add_option("--html", arguments.html_file,
                     "Also write a page: pictures, and the source shaded by cost");
  command.add_option("--size", arguments.size, "Run only this size, such as 1000 or 33x65")
      ->excludes(all)
      ->excludes("--quick");
  command.add_flag("--for-watch", arguments.for_watch)->group("");
  add_assignment_option(command, arguments.assignment);
  add_slurm_options(command, arguments.slurm);
  command
      .add_option("--remote", arguments.remote,
                  "Have it checked by the server that gave you this link")
      ->type_name("LINK")
      ->excludes(solutions)
      ->excludes("--gpu")
      ->excludes("--assignment")
      ->excludes("--slurm");
}

}  // namespace warplab::cli
