#include "grading/explain.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <regex>
#include <set>

#include "cli/common/commands.hpp"
#include "cli/common/progress_line.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "report/explanation_page.hpp"
#include "report/explanation_text.hpp"

namespace warplab::cli {
namespace {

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

}  // namespace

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

}  // namespace warplab::cli
