// The command line's syntax.
#include <fmt/core.h>

#include <algorithm>

#include "cli/common/syntax.hpp"
#include "cli/student/docs.hpp"
#include "grading/explain.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

void add_check(CLI::App& app, Action& action) {
  auto [command, arguments] =
      add_command(app, action, "check", "Run the five checks on an exercise", run_check);
  add_run_options(command, arguments);
  CLI::Option* all = command.add_flag("--all", arguments.all, "Every lesson")->excludes("lessons");
  CLI::Option* solutions =
      command.add_flag("--solutions", arguments.solutions, "Check the reference solution");
  command.add_option("--file", arguments.file, "Check this file")
      ->excludes(all)
      ->excludes(solutions)
      ->check(CLI::ExistingFile);
  add_assignment_option(command, arguments.assignment);
  add_slurm_options(command, arguments.slurm);
}

void add_course_commands(CLI::App& app, Action& action) {
  const auto verify =
      add_command(app, action, "verify",
                  "Prove that solutions pass, stubs fail and mistakes are caught", run_verify);
  add_run_options(verify.first, verify.second);
  const auto calibrate =
      add_command(app, action, "calibrate", "Measure this GPU's thresholds, and write its profile",
                  run_calibrate);
  add_lessons(calibrate.first, calibrate.second);
  add_slurm_options(calibrate.first, calibrate.second.slurm);
  const auto bench =
      add_command(app, action, "bench", "Time the solutions beside cudaMemcpy and CUB", run_bench);
  add_lessons(bench.first, bench.second);
  bench.first.add_option("--chart", bench.second.chart, "Also write a chart, as an SVG file");
  bench.first
      .add_option("--scale", bench.second.scales, "Multiples of the graded size, such as 0.5,1")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1.0 / 64, 64.0));
  add_slurm_options(bench.first, bench.second.slurm);
  const auto docs = add_command(app, action, "docs",
                                "Make the site: lessons, explorer, manual and reference", run_docs);
  docs.first.add_option("--out", docs.second.folder, "Its folder; by default build/site");
  const auto doctor =
      add_command(app, action, "doctor", "Say what this machine can do", run_doctor);
  add_json_flag(doctor.first, doctor.second.json);
}

/// These need the build system, so the launcher runs them. They are here for --help, and for a
/// bundle.
void add_launcher_commands(CLI::App& app, Action& action) {
  const auto refuse = [&action] {
    action = []() -> int {
      throw Error("this command needs the sources: run it as ./warplab in a clone");
    };
  };
  app.add_subcommand("test", "Run the project's own tests")->allow_extras()->callback(refuse);
  app.add_subcommand("bundle", "Make a package for a GPU machine that has only nvcc and a driver")
      ->allow_extras()
      ->callback(refuse);
}

void add_explain(CLI::App& app, Action& action, const std::vector<std::string>& after_dashes) {
  auto [command, arguments] =
      add_command(app, action, "explain", "Run any CUDA program on the simulator", run_explain);
  arguments.program_arguments = after_dashes;
  arguments.memory_mib = default_explain_mib;
  command.footer("Words after -- go to the program.");
  command.add_option("files", arguments.files, "The program's sources")
      ->required()
      ->check(CLI::ExistingFile);
  command.add_option("-I", arguments.include_folders, "A folder to search for headers")
      ->allow_extra_args(false);
  command.add_option("-D", arguments.defines, "A macro: NAME or NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--arch", arguments.architecture, "The PTX architecture")
      ->capture_default_str();
  command.add_option("--memory", arguments.memory_mib, "The device's memory in MiB")
      ->capture_default_str()
      ->check(CLI::Range(1, 1 << 20));
  command
      .add_option("--instructions", arguments.instructions,
                  "What one block may run before it counts as endless")
      ->check(CLI::PositiveNumber);
  command.add_option("--html", arguments.html_file,
                     "Also write a page with the source shaded by cost");
  add_json_flag(command, arguments.json);
}

void add_cost(CLI::App& app, Action& action) {
  auto [command, arguments] = add_command(
      app, action, "cost", "Count the sectors and wavefronts of one warp's request", run_cost);
  command.add_option("--width", arguments.width, "Bytes for each lane")
      ->required()
      ->check(CLI::IsMember({1, 2, 4, 8, 16}));
  command
      .add_option("--offsets", arguments.offsets,
                  "Each lane's byte offset, with commas; - for an idle lane")
      ->required();
  command.add_flag("--store", arguments.store, "A store, not a load");
  add_json_flag(command, arguments.json);
}

int fail(const std::string& message, bool json) {
  if (json) {
    fmt::print("{}\n", dump({{"format", json_format}, {"error", message}}));
  } else {
    fmt::print(stderr, "warplab: {}\n", printable(message));
  }
  return exit_unable;
}

int run_command_line(std::vector<std::string> words) {
  const auto dashes = std::ranges::find(words, "--");
  const bool for_program = !words.empty() && words.front() == "explain" && dashes != words.end();
  const std::vector<std::string> after_dashes(for_program ? dashes + 1 : words.end(), words.end());
  if (for_program) words.erase(dashes, words.end());
  const bool json = std::ranges::count(words, "--json") != 0;

  CLI::App app("A course on CUDA memory access. With no command, checks your next exercise.",
               "warplab");
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", WARPLAB_VERSION);
  Action action = run_next;
  add_check(app, action);
  add_student_commands(app, action);
  add_explain(app, action, after_dashes);
  add_cost(app, action);
  add_course_commands(app, action);
  add_authoring_commands(app, action);
  add_class_commands(app, action);
  add_launcher_commands(app, action);
  try {
    std::ranges::reverse(words);  // As CLI11 wants them.
    app.parse(words);
    return action();
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return fail(fmt::format("{}. See ./warplab --help", error.what()), json);
  } catch (const std::exception& error) {
    return fail(error.what(), json);
  }
}

}  // namespace
}  // namespace warplab::cli

int main(int count, char** words) {
  return warplab::cli::run_command_line({words + 1, words + count});
}
