// The program that has every command.
#include "cli/commands.hpp"
#include "cli/common/command_line.hpp"
#include "model/error.hpp"

namespace warplab::cli {
namespace {

/// These need the build system, so the launcher runs them. They are here for --help, and for a
/// bundle.
void add_launcher_commands(CommandLine& line) {
  const auto refuse = [&line] {
    line.action = []() -> int {
      throw Error("this command needs the sources: run it as ./warplab in a clone");
    };
  };
  line.app.add_subcommand("test", "Run the project's own tests")->allow_extras()->callback(refuse);
  line.app
      .add_subcommand("bundle", "Make a package for a GPU machine that has only nvcc and a driver")
      ->allow_extras()
      ->callback(refuse);
}

void add_others(CommandLine& line) {
  for (const auto add : {add_watch,        add_list,
                         add_read,         add_quiz,
                         add_hint,         add_skip,
                         add_pack,         add_reset,
                         add_completion,   add_explain,
                         add_cost,         add_verify,
                         add_calibrate,    add_bench,
                         add_docs,         add_doctor,
                         add_init,         add_new,
                         add_handout,      add_export,
                         add_grade_upload, add_grade,
                         add_grade_task,   add_serve,
                         add_serve_task,   add_launcher_commands})
    add(line);
}

}  // namespace
}  // namespace warplab::cli

int main(int count, char** words) {
  return warplab::cli::run_command_line(count, words, warplab::cli::add_others);
}
