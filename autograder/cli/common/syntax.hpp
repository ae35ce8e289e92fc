#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "cli/common/assignment_choice.hpp"
#include "cli/common/commands.hpp"

/// The command line's syntax. Only cli_main.cpp and the syntax_*.cpp files know it.
namespace warplab::cli {

/// What the command line asks for. It gives the exit status.
using Action = std::function<int()>;

/// Adds a command, and gives it with the arguments that its options are to fill in.
template <typename Arguments>
std::pair<CLI::App&, Arguments&> add_command(CLI::App& app, Action& action, const std::string& name,
                                             const std::string& description,
                                             int (*run)(const Arguments&)) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App* command = app.add_subcommand(name, description);
  command->callback([&action, arguments, run] { action = [=] { return run(*arguments); }; });
  return {*command, *arguments};
}

inline void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON document and nothing else");
}

inline void add_device_option(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "auto uses a GPU if there is one; gpu requires one")
      ->check(CLI::IsMember({"auto", "sim", "gpu"}))
      ->capture_default_str();
}

inline void add_lessons(CLI::App& command, LessonArguments& arguments) {
  command.add_option("lessons", arguments.lessons, "Numbers or folder names");
  add_json_flag(command, arguments.json);
}

inline void add_run_options(CLI::App& command, RunArguments& arguments) {
  add_lessons(command, arguments);
  add_device_option(command, arguments.device);
  command.add_option("--seed", arguments.seed, "Repeat the run that had this seed")
      ->check(CLI::NonNegativeNumber);
}

inline CLI::Option* add_assignment_option(CLI::App& command, std::string& file) {
  return command.add_option("--assignment", file, "An assignment's file")->check(CLI::ExistingFile);
}

/// `[--lessons LIST | --assignment F]`, for chosen_coursework().
inline void add_assignment_options(CLI::App& command, AssignmentArguments& arguments) {
  command.add_option("--lessons", arguments.lessons, "Such as 1-4 or 1,3,7-9")
      ->excludes(add_assignment_option(command, arguments.assignment));
}

/// `--slurm`, which it gives, and the options that go to sbatch.
CLI::Option* add_slurm_options(CLI::App& command, SlurmArguments& slurm);

void add_student_commands(CLI::App& app, Action& action);
void add_authoring_commands(CLI::App& app, Action& action);
void add_class_commands(CLI::App& app, Action& action);

}  // namespace warplab::cli
