#include "explain/explain.hpp"

#include <algorithm>

#include "cli/check/page_file.hpp"
#include "cli/common/progress_line.hpp"
#include "cli/common/syntax.hpp"
#include "course/building.hpp"
#include "course/gpus.hpp"
#include "explain/explanation_page.hpp"
#include "explain/explanation_text.hpp"
#include "model/json.hpp"
#include "process/toolchain.hpp"

namespace warplab::cli {
namespace {

struct ExplainArguments {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;
  std::string architecture;
  std::vector<std::string> program_arguments;
  Launches launches;
  std::uint64_t memory_mib = default_explain_mib;
  std::uint64_t instructions = 0;
  std::string html_file;
  std::string gpu;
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

Machine explained_gpu(const std::string& asked) {
  const std::filesystem::path root = course_root();
  if (!asked.empty()) return target_machine(root, gpu_named(root, asked));
  const std::string assigned = own_assignment(open_course()).gpu;
  return target_machine(root, assigned.empty() ? default_gpu(root, chosen_gpu("auto")) : assigned);
}

int run_explain(const ExplainArguments& arguments) {
  ProgressLine progress;
  bool mid_line = false;
  ExplainOptions options{{{arguments.files.begin(), arguments.files.end()},
                          {arguments.include_folders.begin(), arguments.include_folders.end()},
                          arguments.defines},
                         arguments.program_arguments,
                         arguments.memory_mib,
                         arguments.instructions};
  options.gpu = explained_gpu(arguments.gpu);
  options.build.architecture = arguments.architecture.empty()
                                   ? architecture_for(options.gpu.architecture)
                                   : architecture_named(arguments.architecture);
  options.launches = arguments.launches;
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
  PageFile page(arguments.html_file, options.build.sources);
  optimise_simulator();
  progress.show("compiling");
  const Explanation explanation = explain(options);
  // The page comes first, since a closed pipe ends the process at the next print.
  page.write([&] { return explanation_page(explanation, options.build.sources); });
  progress.clear();
  if (arguments.json) {
    fmt::print("{}\n", dump(explanation, 2));
  } else {
    fmt::print("{}{}", mid_line ? "\n" : "", explanation_text(explanation, Style::of(stdout)));
  }
  return page.finish(exit_status(explanation));
}

}  // namespace

void add_explain(CommandLine& line) {
  auto [command, arguments] =
      line.add("explain", "Run any CUDA program or kernel on the simulator", run_explain);
  arguments.program_arguments = line.after_dashes;
  command.footer(
      "Words after -- go to the program. A file of kernels needs no main:\n"
      "  warplab explain scale.cu --launch 'scale<<<4, 256>>>(in, out, 1000)' \\\n"
      "    --buffer 'float in[1000] = i' --buffer 'float out[1000]' --print out");
  command.add_option("files", arguments.files, "The program's sources")
      ->required()
      ->check(CLI::ExistingFile);
  // With types of their own, shells offer no files for these.
  const auto add_code = [&app = command](const char* flag, const char* type,
                                         std::vector<std::string>& texts, const char* description) {
    return app.add_option(flag, texts, description)->type_name(type)->allow_extra_args(false);
  };
  CLI::Option* const launch =
      add_code("--launch", "CALL", arguments.launches.calls,
               "A launch or a call to run in place of main; several run in turn");
  add_code(
      "--buffer", "ARRAY", arguments.launches.buffers,
      "An array on the device: TYPE NAME[SIZE] = random, zeros, uninitialized, or a formula of i")
      ->needs(launch);
  add_code("--print", "NAME[:COUNT]", arguments.launches.printed,
           "Show a buffer's first elements after the launches")
      ->needs(launch);
  command.add_option("-I", arguments.include_folders, "A folder to search for headers")
      ->allow_extra_args(false);
  command.add_option("-D", arguments.defines, "A macro: NAME or NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--arch", arguments.architecture,
                     "The PTX architecture, if not the GPU's own");
  command.add_option("--memory", arguments.memory_mib, "The device's memory in MiB")
      ->capture_default_str()
      ->check(CLI::Range(1, 1 << 20));
  command
      .add_option("--instructions", arguments.instructions,
                  "What one block may run before it counts as endless")
      ->check(CLI::PositiveNumber);
  command.add_option("--html", arguments.html_file,
                     "Also write a page: pictures, and the source shaded by cost");
  add_gpu_option(command, arguments.gpu);
  add_json_flag(command, arguments.json);
}

}  // namespace warplab::cli
