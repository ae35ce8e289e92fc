// One check for `serve`, here or on a node of the cluster. It tells of its stages in files.
#include "classroom/downloads/server_state.hpp"
#include "classroom/verdicts/record.hpp"
#include "cli/check/checking.hpp"
#include "cli/check/remote_check.hpp"
#include "cli/common/slurm_job.hpp"
#include "cli/common/syntax.hpp"
#include "cli/common/thresholds.hpp"
#include "cli/common/warning.hpp"
#include "course/stored.hpp"
#include "grading/assigned.hpp"
#include "process/file_lock.hpp"

namespace warplab::cli {
namespace {

struct ServeTaskArguments {
  std::string folder;
  std::string assignment;
  std::string device = "auto";
  int threads = 0;
  std::uint64_t memory_bytes = 0;
  int seconds = 0;
  bool needs_sandbox = false;
  SlurmRequest slurm;
};

int send_attempt_to_slurm(const ServeTaskArguments& arguments, const Lesson& lesson, bool use_gpu) {
  const std::filesystem::path jobs = std::filesystem::path(arguments.folder) / "slurm";
  std::error_code none;
  for (const auto& earlier : std::filesystem::directory_iterator(jobs, none))
    cancel_abandoned_job(earlier);
  std::vector<std::string> words{"serve-task", arguments.folder,
                                 "--device",   arguments.device,
                                 "--seconds",  std::to_string(arguments.seconds)};
  if (arguments.needs_sandbox) words.emplace_back("--needs-sandbox");
  if (!arguments.assignment.empty())
    words.insert(words.end(), {"--assignment", arguments.assignment});
  return relay_job(warplab_job(jobs, words, arguments.slurm,
                               use_gpu && job_has_gpu(arguments.slurm, arguments.device),
                               {memory_to_check(std::vector{lesson})}));
}

CheckListener listener_for_server(const AttemptFolder& folder, const Lesson& lesson) {
  return {
      [&](const LessonResult& result) {
        write_stored(folder.small_stage(), server_state_format,
                     Json{{"result", without_paths(result, lesson)}});
      },
      [&](double done, const std::string& size) {
        write_stored(folder.progress(), server_state_format, Json{{"done", done}, {"size", size}});
      }};
}

/// The error of a file that was edited meanwhile could name a hidden size, so only the log gets it.
Coursework served_coursework(const std::string& assignment) {
  try {
    return coursework_to_check({.assignment = assignment});
  } catch (const Error& error) {
    fmt::print(stderr, "{}\n", printable(error.what()));
    throw Error("the server cannot read its assignment. Your answer is kept. Tell your instructor");
  }
}

int run_serve_task(const ServeTaskArguments& arguments) {
  const AttemptFolder folder{arguments.folder};
  const SentAnswer answer = folder.read_answer();
  const auto [course, assignment] = served_coursework(arguments.assignment);
  const Lesson& lesson = course.lesson(answer.lesson);
  if (arguments.slurm.wanted) return send_attempt_to_slurm(arguments, lesson, answer.use_gpu);

  const CheckListener listener = listener_for_server(folder, lesson);
  listener.on_progress(0, "");
  const std::optional<std::string> gpu = chosen_gpu(answer.use_gpu ? arguments.device : "sim");
  const StagedAnswer copy(lesson, answer.source, answer.own_files);
  const CheckOptions options{.use_gpu = answer.use_gpu && arguments.device != "sim",
                             .seed = answer.seed,
                             .quick = answer.quick,
                             .sandbox = best_sandbox(),
                             .threads = arguments.threads,
                             .memory_bytes = arguments.memory_bytes,
                             .patience = std::chrono::seconds(arguments.seconds),
                             .own_files = copy.own_files,
                             .only_size = answer.only_size};
  if (arguments.needs_sandbox && options.sandbox == Sandbox::none)
    throw Error("the machine that was to check this allows no sandbox");
  if (gpu && !options_for(assignment, lesson, options).threshold && answer.only_size.empty()) {
    const FileLock once("warplab-serve-calibration.lock");
    once.hold(FileLock::Mode::exclusive);
    calibrate_if_needed(lesson, *gpu);
  }
  const LessonResult result =
      without_paths(check_on_terms(assignment, lesson, copy.file, options, gpu, listener), lesson);
  if (!answer.fingerprint.empty() && arguments.assignment.empty()) {
    try_to("save your progress", [&] {
      note_progress(lesson, answer.fingerprint,
                    with_local_paths(result, lesson.exercise(), answer.own_files));
    });
  }
  store_durably(folder.result(), {{"result", result}});
  return exit_success;
}

}  // namespace

void add_serve_task(CommandLine& line) {
  auto [command, arguments] = line.add("serve-task", "", run_serve_task);
  command.group("");
  command.add_option("folder", arguments.folder)->required();
  add_assignment_option(command, arguments.assignment);
  add_device_option(command, arguments.device);
  command.add_option("--threads", arguments.threads);
  command.add_option("--memory", arguments.memory_bytes);
  command.add_option("--seconds", arguments.seconds)->required();
  command.add_flag("--needs-sandbox", arguments.needs_sandbox);
  add_slurm_options(command, arguments.slurm);
}

}  // namespace warplab::cli
