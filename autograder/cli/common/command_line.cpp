#include "cli/common/command_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "cli/commands.hpp"
#include "course/building.hpp"
#include "model/json.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

int fail(const std::string& message, bool json) {
  if (json) {
    fmt::print("{}\n", dump({{"format", json_format}, {"error", message}}));
  } else {
    fmt::print(stderr, "warplab: {}\n", printable(message));
  }
  return exit_unable;
}

}  // namespace

int run_command_line(int count, char** given, void (*add_others)(CommandLine&)) {
  std::vector<std::string> words(given + 1, given + count);
  const auto dashes = std::ranges::find(words, "--");
  const bool for_program = !words.empty() && words.front() == "explain" && dashes != words.end();
  const std::vector<std::string> after_dashes(for_program ? dashes + 1 : words.end(), words.end());
  if (for_program) words.erase(dashes, words.end());
  const bool json = std::ranges::count(words, "--json") != 0;

  CommandLine line{
      CLI::App("A course on CUDA memory access. With no command, checks your next exercise.",
               "warplab"),
      after_dashes};
  line.app.require_subcommand(0, 1);
  line.app.set_version_flag("--version", WARPLAB_VERSION);
  add_check(line);
  try {
    if (add_others != nullptr) {
      add_others(line);
    } else if (!words.empty() && words.front() != "check" && words.front() != "--version") {
      replace_process(built_program("commands"), {given + 1, given + count});
    }
    clean_up_on_signals();
    // A write past `ulimit -f` then fails as on a full disk. Children would inherit SIG_IGN.
    std::signal(SIGXFSZ, [](int) {});
    std::ranges::reverse(words);  // As CLI11 wants them.
    line.app.parse(words);
    return line.action();
  } catch (const CLI::Success& help) {
    return line.app.exit(help);
  } catch (const CLI::ParseError& error) {
    return fail(fmt::format("{}. See ./warplab --help", error.what()), json);
  } catch (const std::exception& error) {
    return fail(error.what(), json);
  }
}

}  // namespace warplab::cli
