#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

/// Each command is one file, which holds its arguments, what it does, and its syntax.
namespace warplab::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failed = 1;  ///< A check failed.
inline constexpr int exit_unable = 2;  ///< warplab could not do the job.

/// With no command: shows the student's progress, and checks the first unfinished exercise.
int run_next();

struct CommandLine {
  CLI::App app;
  std::vector<std::string> after_dashes{};
  std::function<int()> action = run_next;  ///< The chosen command. It gives the exit status.

  /// Gives the new command, with the arguments that its options are to fill in.
  template <typename Arguments>
  std::pair<CLI::App&, Arguments&> add(const std::string& name, const std::string& description,
                                       int (*run)(const Arguments&)) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App* command = app.add_subcommand(name, description);
    command->callback([this, arguments, run] { action = [=] { return run(*arguments); }; });
    return {*command, *arguments};
  }
};

// check/
void add_check(CommandLine& line);

// student/
void add_watch(CommandLine& line);
void add_list(CommandLine& line);
void add_read(CommandLine& line);
void add_quiz(CommandLine& line);
void add_hint(CommandLine& line);
void add_skip(CommandLine& line);
void add_reset(CommandLine& line);
void add_pack(CommandLine& line);
void add_explain(CommandLine& line);
void add_cost(CommandLine& line);
void add_docs(CommandLine& line);
void add_completion(CommandLine& line);
void add_serve(CommandLine& line);
void add_serve_task(CommandLine& line);

// instructor/
void add_handout(CommandLine& line);
void add_grade(CommandLine& line);
void add_grade_task(CommandLine& line);
void add_export(CommandLine& line);
void add_grade_upload(CommandLine& line);

// author/
void add_new(CommandLine& line);
void add_verify(CommandLine& line);
void add_calibrate(CommandLine& line);
void add_bench(CommandLine& line);

// setup/
void add_doctor(CommandLine& line);
void add_init(CommandLine& line);

}  // namespace warplab::cli
