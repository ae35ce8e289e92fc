// The syntax of the commands that grade a class.
#include <fmt/core.h>

#include "cli/common/syntax.hpp"
#include "cli/instructor/grade.hpp"

namespace warplab::cli {
namespace {

void add_grade(CLI::App& app, Action& action) {
  auto [command, arguments] =
      add_command(app, action, "grade", "Grade a class, and write marks and feedback", run_grade);
  command
      .add_option("submissions", arguments.submissions,
                  "A platform's download, or a folder per student")
      ->required()
      ->check(CLI::ExistingPath.description(""));
  command.add_option("--out", arguments.out, "A new folder, or an earlier run's")->required();
  add_assignment_options(command, arguments);
  CLI::Option* gradebook =
      command.add_option("--gradebook", arguments.gradebook, "Fill a copy of this export")
          ->check(CLI::ExistingFile);
  command.add_option("--column", arguments.column, "Its column, by name or Canvas's id")
      ->needs(gradebook);
  command
      .add_option("--count-unmeasured", arguments.count_unmeasured,
                  "How unmeasured points count in a mark")
      ->check(CLI::IsMember({"zero", "full", "scale"}));
  command.add_option("--student", arguments.student,
                     "Replay the checks of the student with this id");
  command.add_option("--jobs", arguments.jobs, "Files at a time; by default, one for each core")
      ->check(CLI::Range(1, 1024).description(""));
  add_device_option(command, arguments.device);
  command.add_flag("--no-sandbox", arguments.no_sandbox, "Let students' code do all that you can");
  add_json_flag(command, arguments.json);
  CLI::Option* slurm = add_slurm_options(command, arguments.slurm);
  command.add_option("--tasks", arguments.tasks, "The size of the job array")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->needs(slurm)
      ->group("Slurm");
}

void add_grade_task(CLI::App& app, Action& action) {
  auto [command, arguments] =
      add_command(app, action, "grade-task", "What grade --slurm runs on a node", run_grade_task);
  command.group("");
  command.add_option("folder", arguments.folder)->required()->check(CLI::ExistingDirectory);
  command.add_option("--plan", arguments.plan);
  command.add_flag("--use-gpu", arguments.use_gpu);
  command.add_flag("--no-sandbox", arguments.no_sandbox);
}

}  // namespace

CLI::Option* add_slurm_options(CLI::App& command, SlurmArguments& slurm) {
  CLI::Option* wanted =
      command.add_flag("--slurm", slurm.wanted, "Run as a Slurm job, and wait")->group("Slurm");
  for (const std::string option :
       {"--partition", "--account", "--constraint", "--gres", "--time"}) {
    const auto pass_on = [&slurm, option](const std::string& value) {
      slurm.options.push_back(fmt::format("{}={}", option, value));
    };
    command.add_option_function<std::string>(option, pass_on, "As for sbatch")
        ->needs(wanted)
        ->group("Slurm");
  }
  command.add_option("--sbatch", "Any other, such as --sbatch=--qos=short")
      ->each([&slurm](const std::string& option) { slurm.options.push_back(option); })
      ->take_all()
      ->needs(wanted)
      ->group("Slurm");
  return wanted;
}

void add_class_commands(CLI::App& app, Action& action) {
  add_grade(app, action);
  add_grade_task(app, action);
}

}  // namespace warplab::cli
