#include "server/serve.hpp"

#include "classroom/formats/digest.hpp"
#include "course/building.hpp"
#include "course/stub.hpp"
#include "grading/workers.hpp"
#include "model/allowance.hpp"
#include "model/text.hpp"
#include "process/file_lock.hpp"
#include "process/sandbox.hpp"
#include "server/limits.hpp"
#include "server/listener.hpp"

namespace warplab::server {
namespace {

namespace fs = std::filesystem;

constexpr int usual_slurm_jobs = 8;

/// A class's work does not go in .warplab, which people delete to build afresh.
ServerState chosen_state(const Settings& settings, const Course& course) {
  const fs::path folder = !settings.state.empty() ? fs::path(settings.state)
                          : settings.is_class()
                              ? fs::path(settings.assignment).replace_extension().concat("-state")
                              : state_folder(course.root) / "serve";
  ServerState state{fs::weakly_canonical(fs::absolute(folder))};
  if (state.exists()) return state;
  if (fs::exists(state.root) && !(fs::is_directory(state.root) && fs::is_empty(state.root)))
    throw Error("{} is not a server's state. Give --state a new or empty folder",
                state.root.string());
  fs::create_directories(state.root);
  fs::permissions(state.root, fs::perms::owner_all);
  return state;
}

Workers chosen_workers(const Settings& settings, const Assignment& assignment) {
  if (settings.on_slurm) return {settings.jobs != 0 ? settings.jobs : usual_slurm_jobs};
  if (!settings.is_class()) return {};
  return workers_that_fit(settings.jobs != 0 ? settings.jobs : granted_cores(), granted_cores(),
                          free_memory(), memory_to_check(assignment.lessons));
}

std::vector<std::string> task_options(const Settings& settings, const Workers& workers) {
  std::vector<std::string> words{"--device",  settings.device,
                                 "--threads", std::to_string(workers.threads),
                                 "--memory",  std::to_string(workers.memory_bytes),
                                 "--seconds", std::to_string(max_check_time.count())};
  if (!settings.assignment.empty())
    words.insert(words.end(), {"--assignment", fs::absolute(settings.assignment)});
  if (settings.needs_sandbox()) words.emplace_back("--needs-sandbox");
  if (settings.on_slurm) words.emplace_back("--slurm");
  for (const std::string& option : settings.sbatch_options) words.push_back("--sbatch=" + option);
  return words;
}

void print_link(const Settings& settings, const Links& links, const ServerState& state, int port) {
  if (settings.json) {
    fmt::print("{{\"format\": {}, \"link\": {}}}\n", json_format, dump(links.first_link()));
  } else if (settings.is_class()) {
    fmt::print(
        "Your own link, which shows the whole class:\n  {}\nThe links of the {} are in {}\nTo "
        "grade, give `grade` the folder {}\nCtrl-C stops the server.\n",
        links.first_link(), counted(static_cast<double>(links.students().size()), "student"),
        links.list_file().string(), state.root.string());
  } else {
    fmt::print("Open this in a browser. Ctrl-C stops the server.\n  {}\n", links.first_link());
  }
  std::fflush(stdout);
  if (!settings.proxy.empty())
    fmt::print(stderr, "The proxy is to pass requests on to port {}.\n", port);
}

}  // namespace

void serve(const Settings& settings) {
  const Coursework work = coursework_to_check({.assignment = settings.assignment});
  require_suites(work.assignment.lessons);
  if (settings.is_class()) {
    for (const Lesson& lesson : work.assignment.lessons) pristine_stub(lesson);
  }
  Listener listener(settings);
  if (settings.needs_sandbox() && !settings.on_slurm && best_sandbox() == Sandbox::none)
    throw Error(
        "other people's answers need a sandbox, and this machine allows neither bubblewrap nor "
        "Landlock. See docs/sandbox.md");

  const ServerState state = chosen_state(settings, work.course);
  const FileLock only_server("warplab-serve-" + sha256(state.root.string()).substr(0, 16) +
                             ".lock");
  if (!only_server.try_to_hold()) throw Error("another server is using {}", state.root.string());
  Links links(state, settings.roster, listener.address());
  const Workers workers = chosen_workers(settings, work.assignment);
  Checker checker(state, links.students(), settings.is_class(), task_options(settings, workers),
                  workers.count);
  Service service(work, state, settings, links, checker);
  print_link(settings, links, state, listener.port());
  listener.serve(links, service);
  throw Error("the server's socket has failed");
}

}  // namespace warplab::server
