#include "grading/explain.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <regex>
#include <set>

#include "cli/common/progress_line.hpp"
#include "cli/common/syntax.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "report/explanation_page.hpp"
#include "report/explanation_text.hpp"

namespace warplab::cli {
namespace {

struct ExplainArguments {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;
  std::string architecture =
      "compute_80";  ///< Before it, `cp.async` is a plain copy with no races.
  std::vector<std::string> program_arguments;
  std::uint64_t memory_mib = default_explain_mib;
  std::uint64_t instructions = 0;
  std::string html_file;
  bool json = false;
};

int exit_status(const Explanation& explanation) {
  const auto any = [&](auto test) { return std::ranges::any_of(explanation.findings, test); };
  const auto gave_up = [](const Finding& finding) {
    return finding.kind == Kind::unsupported || finding.kind == Kind::limit;
  };
  if (any([&](const Finding& finding) { return !finding.advice && !gave_up(finding); }))
    return exit_failed;
  if (any(gave_up)) return exit_unable;
  return explanation.exit_code == 0 ? exit_success : exit_failed;
}

/// Headers are known only by their endings, which also catch `--html a.cu b.cu`.
void check_page_path(const std::filesystem::path& page, const Build& build) {
  const std::set<std::string> endings{".cu", ".cuh", ".c", ".cc", ".cpp", ".h", ".hpp", ".inl"};
  std::error_code missing;
  const auto is_page = [&](const auto& source) { return equivalent(source, page, missing); };
  if (std::ranges::any_of(build.sources, is_page) ||
      endings.contains(canonical(page, missing).extension())) {
    throw Error("--html would overwrite the source file {}. Name another, such as report.html",
                page.string());
  }
}

/// Gives what went wrong, if anything, since the report must still be printed.
std::optional<std::string> write_page(const std::filesystem::path& page,
                                      const Explanation& explanation, const Build& build) {
  try {
    if (exists(page) && !is_regular_file(page))
      throw Error("cannot write {}: it is not a plain file", page.string());
    write_file(weakly_canonical(page), explanation_page(explanation, build.sources));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return std::nullopt;
}

int run_explain(const ExplainArguments& arguments) {
  ProgressLine progress;
  bool mid_line = false;
  ExplainOptions options{{{arguments.files.begin(), arguments.files.end()},
                          {arguments.include_folders.begin(), arguments.include_folders.end()},
                          arguments.defines,
                          architecture_named(arguments.architecture)},
                         arguments.program_arguments,
                         arguments.memory_mib,
                         arguments.instructions};
  options.on_progress = [&](std::string_view text) {
    if (!mid_line) progress.show(text);
  };
  if (!arguments.json) {
    options.on_output = [&](std::string_view text) {
      progress.clear();
      fmt::print("{}", text);
      std::fflush(stdout);
      mid_line = !text.ends_with('\n');
    };
  }
  const bool wants_page = !arguments.html_file.empty();
  if (wants_page) check_page_path(arguments.html_file, options.build);
  progress.show("compiling");
  const Explanation explanation = explain(options);
  // The page comes first, since a closed pipe ends the process at the next print.
  const std::optional<std::string> problem =
      wants_page ? write_page(arguments.html_file, explanation, options.build) : std::nullopt;
  progress.clear();
  if (arguments.json) {
    fmt::print("{}\n", dump(explanation, 2));
  } else {
    fmt::print("{}{}", mid_line ? "\n" : "", explanation_text(explanation, Style::of(stdout)));
  }
  std::fflush(stdout);
  if (wants_page) {
    const std::string news = problem ? "warplab: " + *problem : "Wrote " + arguments.html_file;
    fmt::print(stderr, "\n{}\n", printable(news));
  }
  const int status = exit_status(explanation);
  return problem && status == exit_success ? exit_unable : status;
}

}  // namespace

void add_explain(CommandLine& line) {
  auto [command, arguments] =
      line.add("explain", "Run any CUDA program on the simulator", run_explain);
  arguments.program_arguments = line.after_dashes;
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

}  // namespace warplab::cli
