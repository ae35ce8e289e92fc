#include "explain/explain.hpp"

#include <fmt/core.h>

#include "course/gpus.hpp"
#include "explain/launch/blame.hpp"
#include "model/file.hpp"
#include "model/generated.hpp"
#include "model/json.hpp"
#include "process/child.hpp"
#include "process/host_failure.hpp"
#include "process/host_lines.hpp"
#include "process/machine_code.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

Explanation run_compiled(const Program& compiled, bool for_the_gpu, const ExplainOptions& options) {
  const ScratchFolder folder;
  const std::string settings = folder / "settings.json";
  Machine machine = options.gpu;
  Program program = compiled;
  std::string without_profile;
  try {
    if (!for_the_gpu) program = assembled_for(compiled, machine.architecture, Sandbox::none);
    require_speeds(machine);
    write_listings(program, Sandbox::none);
  } catch (const Error& error) {
    without_profile = fmt::format("The kernels have no profile: {}.", error.what());
    machine.speeds.reset();
  }
  machine.memory_bytes = options.memory_mib << 20;
  write_file(settings, dump({{"program", program},
                             {"machine", machine},
                             {"instructions", options.instructions},
                             {"log_requests", options.on_requests != nullptr}}));
  Command command{.arguments = {program.executable},
                  .environment = {{"WARPLAB_EXPLAIN", settings}},
                  .interactive = true};
  command.arguments.insert(command.arguments.end(), options.arguments.begin(),
                           options.arguments.end());

  std::string output;
  bool output_cut = false;
  Child child(command, [&](std::string_view text) {
    if (options.on_output) options.on_output(text);
    output_cut = output_cut || output.size() + text.size() > max_kept_output_bytes;
    output += text.substr(0, max_kept_output_bytes - output.size());
  });
  Explanation explanation;
  std::optional<Finding> last_words;
  Extent heap;
  bool heard = false;
  while (const auto line = child.receive(Deadline::max())) {
    heard = true;
    const Json message = Json::parse(*line, nullptr, false);
    const std::string topic = message.is_object() ? message.value("say", "") : "";
    if (topic == "explanation") explanation = message.at("explanation");
    if (topic == "requests" && options.on_requests) options.on_requests(message.at("record"));
    if (topic == "heap") heap = message.at("extent");
    if (topic == "progress" && options.on_progress)
      options.on_progress(message.at("text").get<std::string>());
    if (topic == "halt") last_words = message.at("finding").get<Finding>();
    if (topic == "signal") {
      last_words = host_crash(message.at("number"), heap.holds(message.at("address"), 1),
                              message.at("stack"));
    }
  }
  const Exit exit = child.wait(Deadline::max());
  if (!heard && !exit.succeeded()) require_programs_to_start(Sandbox::none);
  if (exit.signal != 0 && !last_words) last_words = host_crash(exit.signal, false, {});
  if (last_words) explanation.findings.push_back(*last_words);
  if (!without_profile.empty() && !explanation.lines.empty())
    explanation.notes.push_back(without_profile);
  if (output_cut)
    explanation.notes.push_back(
        fmt::format("Only the first {} MiB of the output are kept.", max_kept_output_bytes >> 20));
  explanation.exit_code = exit.signal != 0 ? 128 + exit.signal : exit.code;
  explanation.output = std::move(output);
  look_up_host_lines(explanation.findings, program);
  look_up_host_lines(explanation.lines, program);
  return explanation;
}

Explanation compile_and_run(Build build, const ExplainOptions& options) {
  const ScratchFolder folder;
  build.gpu = options.gpu.architecture;
  const Program program = compile(build, folder.path());
  return run_compiled(program, has_machine_code(program), options);
}

/// For an error in our `main` that no argument has caused. A file that leaves a brace open does
/// that, and alone it gets the error on a line of its own.
[[noreturn]] void blame_sources(const Build& alone, const Finding& rejection) {
  try {
    compile(alone, ScratchFolder().path());
  } catch (const UndefinedName&) {
  }
  throw Error("the file compiles, but not together with the code for --launch: {}",
              rejection.message);
}

Explanation explain_launches(const ExplainOptions& options) {
  Build build = options.build;
  build.given_main = main_for(options.launches);
  try {
    Explanation explanation = compile_and_run(build, options);
    blame_arguments(explanation, options.launches, build);
    return explanation;
  } catch (Halt& rejected) {
    blame_arguments(rejected.finding, options.launches, build);
    if (is_generated(rejected.finding.where.file)) blame_sources(options.build, rejected.finding);
    rejected.finding.detail = without_generated_code(rejected.finding.detail, options.launches);
    throw;
  }
}

}  // namespace

Explanation explain(const Program& program, const ExplainOptions& options) {
  return run_compiled(program, false, options);
}

Explanation explain(const ExplainOptions& options) {
  try {
    return options.launches.calls.empty() ? compile_and_run(options.build, options)
                                          : explain_launches(options);
  } catch (const UndefinedName& missing) {
    if (missing.name == "main") ask_for_launch(options.build);
    return {.exit_code = never_ran, .findings = {missing.finding}};
  } catch (const Halt& rejected) {
    return {.exit_code = never_ran, .findings = {rejected.finding}};
  }
}

}  // namespace warplab
