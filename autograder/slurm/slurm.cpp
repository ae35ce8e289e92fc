#include "slurm/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <regex>
#include <set>
#include <thread>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/shell_word.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

using SlurmClock = std::chrono::steady_clock;

constexpr std::chrono::seconds controller_patience{300};
constexpr std::chrono::milliseconds shortest_poll{250};
constexpr std::chrono::milliseconds longest_poll{15'000};

volatile std::sig_atomic_t slurm_wait_interrupted = 0;

/// While this exists, Ctrl-C and `kill` only set a flag.
class InterruptWatch {
 public:
  InterruptWatch() {
    for (const int signal : {SIGINT, SIGTERM})
      before_[signal] = std::signal(signal, [](int) { slurm_wait_interrupted = 1; });
  }
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch() {
    for (const auto& [signal, handler] : before_) std::signal(signal, handler);
  }

 private:
  std::map<int, void (*)(int)> before_;
};

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return word.starts_with(start); });
}

bool is_set(const char* variable) {
  return std::getenv(variable) != nullptr;
}

/// What sbatch takes for `--gres`: the last such option, or else the variable.
std::string generic_resources(const std::vector<std::string>& options) {
  constexpr std::string_view flag = "--gres=";
  const char* usual = std::getenv("SBATCH_GRES");
  std::string resources = usual != nullptr ? usual : "";
  for (const std::string& option : options) {
    if (option.starts_with(flag)) resources = option.substr(flag.size());
  }
  return resources;
}

/// Its output. The user's defaults for squeue and its like could hide our job, so they are left
/// out.
std::string slurm_tool(const std::string& tool, const std::vector<std::string>& words) {
  Command command{{find_on_path("env")}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (starts_with_any(*entry, {"SQUEUE_", "SCANCEL_", "SINFO_", "SBATCH_WAIT="}))
      command.arguments.push_back("--unset=" + split(*entry, '=').front());
  }
  command.arguments.push_back(find_on_path(tool));
  command.arguments.insert(command.arguments.end(), words.begin(), words.end());
  const Outcome outcome = run(command, controller_patience);
  if (!outcome.exit.succeeded())
    throw Error("{} has failed: {}", tool,
                outcome.exit.timed_out ? "no answer" : trimmed(outcome.output));
  return outcome.output;
}

/// One of sinfo's fields, a line for each kind of node that the options allow.
std::string of_each_node(const std::string& field, const std::vector<std::string>& options) {
  std::vector<std::string> words{"--noheader", "--exact", "--format=" + field};
  for (const std::string& option : options) {
    if (starts_with_any(option, {"--partition=", "--clusters="})) words.push_back(option);
  }
  return slurm_tool("sinfo", words);
}

/// It is there while the job may be in the queue, and holds the name of its cluster, if that is not
/// the local one.
std::filesystem::path queued_mark(const std::filesystem::path& folder) {
  return folder / "queued";
}

/// A job is known by its script's name. That is settled before it is submitted, whatever sbatch's
/// options are, and unlike a job's number it is never used again.
std::string script_name(const std::filesystem::path& folder) {
  return fmt::format("warplab-{}.sh", folder.filename().string());
}

std::vector<std::string> on_own_cluster(const std::filesystem::path& folder,
                                        std::vector<std::string> words) {
  if (const std::string cluster = read_file(queued_mark(folder)); !cluster.empty())
    words.insert(words.begin(), "--clusters=" + cluster);
  return words;
}

struct QueueEntry {
  std::string id;
  std::string state;
  std::string reason;
};

std::vector<QueueEntry> queue_entries(const std::filesystem::path& folder) {
  const std::string listed = slurm_tool(
      "squeue", on_own_cluster(folder, {"--all", "--noheader", fmt::format("--user={}", getuid()),
                                        "--format=%F|%T|%r|%o"}));
  std::vector<QueueEntry> entries;
  for (const std::string& line : split(listed, '\n')) {
    const std::vector<std::string> fields = split(line, '|');
    if (fields.size() > 3 && line.find(script_name(folder)) != std::string::npos)
      entries.push_back({fields[0], fields[1], fields[2]});
  }
  return entries;
}

std::string standing_of(const std::vector<QueueEntry>& entries) {
  const auto running = std::ranges::count(entries, "RUNNING", &QueueEntry::state);
  const QueueEntry& first = entries.front();
  if (running > 1) return fmt::format("job {} has {} tasks running", first.id, running);
  if (running == 0 && first.state == "PENDING")
    return fmt::format("job {} is pending ({})", first.id, first.reason);
  return fmt::format("job {} is running", first.id);
}

bool cancel_job(const std::filesystem::path& folder) {
  const Deadline deadline = after(controller_patience);
  std::vector<QueueEntry> entries = queue_entries(folder);
  const bool found = !entries.empty();
  if (found) slurm_tool("scancel", on_own_cluster(folder, {"--quiet", entries.front().id}));
  while (!entries.empty()) {
    if (SlurmClock::now() > deadline)
      throw Error("Slurm job {} was cancelled, but has not ended. Try later", entries.front().id);
    std::this_thread::sleep_for(2 * shortest_poll);
    entries = queue_entries(folder);
  }
  std::filesystem::remove(queued_mark(folder));
  return found;
}

/// sbatch reads % in a log's path as the start of a pattern, and has no way to say a backslash.
std::string log_option(const std::filesystem::path& folder) {
  if (folder.string().find_first_of("\\\n") != std::string::npos)
    throw Error("Slurm cannot take a path with a backslash or a line break: {}", folder.string());
  return "--output=" + std::regex_replace(folder.string(), std::regex("%"), "%%") + "/%j.log";
}

void submit(const SlurmJob& job, const std::string& last_line, const std::string& own_option) {
  std::vector<std::string> words{"--job-name=warplab", "--nodes=1", "--ntasks=1",
                                 "--open-mode=append", log_option(job.folder)};
  for (const std::string& option : job.options) {
    if (!option.starts_with('-'))
      throw Error("'{}' is not an option of sbatch. Write one like --sbatch=--time=30", option);
    if (option == "--wait" || starts_with_any(option, {"--array", "-a", "--wrap", "-W"}))
      throw Error("warplab arranges the job and waits for it, so {} cannot be given", option);
    words.push_back(option);
  }
  if (!own_option.empty()) words.push_back(own_option);
  const std::filesystem::path script = job.folder / script_name(job.folder);
  words.insert(words.end(), {"--parsable", script});

  std::string text = fmt::format("#!/bin/sh\ncd {} || exit\n",
                                 shell_word(std::filesystem::current_path().string()));
  for (const auto& [name, value] : job.environment)
    text += fmt::format("export {}={}\n", name, shell_word(value));
  std::filesystem::create_directories(job.folder);
  write_file(script, text + last_line + '\n');
  find_on_path("sbatch");  // With none, no job can have been queued.
  write_file(queued_mark(job.folder), "");
  const std::string answer = slurm_tool("sbatch", words);
  for (const std::string& line : split(answer, '\n')) {
    std::smatch match;
    if (std::regex_match(line, match, std::regex(R"(\d+(?:;(\S+))?)")))
      return write_file(queued_mark(job.folder), match.str(1));
  }
  throw Error("sbatch has queued no job: {}", trimmed(answer));
}

/// Asks less often as time goes by, and outlasts a controller that is busy or restarting.
void await_job(const std::filesystem::path& folder, const SlurmListener& listener) {
  const SlurmClock::time_point start = SlurmClock::now();
  SlurmClock::time_point answered = start;
  while (slurm_wait_interrupted == 0) {
    try {
      const std::vector<QueueEntry> entries = queue_entries(folder);
      if (entries.empty()) return;
      answered = SlurmClock::now();
      listener(standing_of(entries));
    } catch (const Error&) {
      if (SlurmClock::now() - answered > controller_patience) throw;
    }
    const auto waited =
        std::chrono::duration_cast<std::chrono::milliseconds>(SlurmClock::now() - start);
    const Deadline next = after(std::clamp(waited / 10, shortest_poll, longest_poll));
    while (slurm_wait_interrupted == 0 && SlurmClock::now() < next)
      std::this_thread::sleep_for(shortest_poll);
  }
}

void submit_and_wait(const SlurmJob& job, const std::string& last_line,
                     const std::string& own_option, const SlurmListener& listener) {
  {
    const InterruptWatch watch;
    submit(job, last_line, own_option);
    await_job(job.folder, listener);
  }
  if (slurm_wait_interrupted != 0) {
    cancel_job(job.folder);
    throw Error("stopped, and the Slurm job is cancelled");
  }
  std::filesystem::remove(queued_mark(job.folder));
}

std::string shell_command(const SlurmJob& job) {
  std::string text;
  for (const std::string& word : job.command) text += (text.empty() ? "" : " ") + shell_word(word);
  return text;
}

}  // namespace

SlurmOutcome run_on_slurm(const SlurmJob& job, const SlurmListener& listener) {
  const auto own = [&](const char* name) { return (job.folder / name).string(); };
  // A status from 128 up means that a signal ended the command.
  submit_and_wait(
      job,
      fmt::format("{} >{} 2>{}\ncode=$?\n[ $code -lt 128 ] && echo $code >{}", shell_command(job),
                  shell_word(own("output")), shell_word(own("errors")), shell_word(own("status"))),
      "", listener);
  const std::string status = std::filesystem::exists(own("status")) ? read_file(own("status")) : "";
  if (status.empty()) {
    const std::vector<std::string> complaints = slurm_complaints(job.folder);
    throw Error("the Slurm job ended early: {}",
                !complaints.empty() ? complaints.front()
                                    : fmt::format("it was cancelled, or its node cannot reach {}",
                                                  job.folder.string()));
  }
  return {std::stoi(status), read_file(own("output")), read_file(own("errors"))};
}

void run_slurm_array(const SlurmJob& job, std::size_t tasks, const SlurmListener& listener) {
  submit_and_wait(job, "exec " + shell_command(job),
                  tasks > 1 ? fmt::format("--array=0-{}", tasks - 1) : "", listener);
}

std::size_t most_array_tasks() {
  const std::string config = slurm_tool("scontrol", {"show", "config"});
  std::size_t limit = 1001;  // Slurm's default.
  const std::regex setting(R"((?:MaxArraySize *= *|max_array_tasks=)(\d{1,9}))");
  for (std::sregex_iterator match(config.begin(), config.end(), setting), end; match != end;
       ++match)
    limit = std::min<std::size_t>(limit, std::stoul(match->str(1)));
  return std::max<std::size_t>(limit, 1);  // One task needs no array.
}

std::vector<std::string> slurm_complaints(const std::filesystem::path& folder) {
  std::set<std::string> lines;
  for (const std::filesystem::path& log : std::filesystem::directory_iterator(folder)) {
    if (log.extension() == ".log") lines.insert(split(trimmed(read_file(log)), '\n').back());
  }
  lines.erase("");
  return {lines.begin(), lines.end()};
}

bool cancel_abandoned_job(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(queued_mark(folder))) return false;
  try {
    find_on_path("squeue");
  } catch (const Error&) {
    return false;  // The folder has been taken to a machine without Slurm.
  }
  return cancel_job(folder);
}

bool names_gpus(const std::vector<std::string>& options) {
  const auto names_them = [](const std::string& option) {
    return starts_with_any(option, {"--gpus", "-G", "--tres-per-task=gres"});
  };
  const std::string resources = generic_resources(options);
  // A shard, or a part under MPS, is a piece of a GPU.
  const auto asks_for = [&](const char* kind) { return resources.find(kind) != std::string::npos; };
  return std::ranges::any_of(std::array{"gpu", "shard", "mps"}, asks_for) ||
         std::ranges::any_of(options, names_them) ||
         std::ranges::any_of(
             std::array{"SBATCH_GPUS", "SBATCH_GPUS_PER_NODE", "SBATCH_GPUS_PER_TASK"}, is_set);
}

std::string one_gpu_option(const std::vector<std::string>& options) {
  const std::string others = generic_resources(options);
  return "--gres=" + others + (others.empty() ? "" : ",") + "gpu:1";
}

bool slurm_has_gpus(const std::vector<std::string>& options) {
  return of_each_node("%G", options).find("gpu:") != std::string::npos;
}

bool names_memory(const std::vector<std::string>& options) {
  const auto names_it = [](const std::string& option) {
    return starts_with_any(option, {"--mem=", "--mem-per-"});
  };
  return std::ranges::any_of(options, names_it) ||
         std::ranges::any_of(
             std::array{"SBATCH_MEM_PER_NODE", "SBATCH_MEM_PER_CPU", "SBATCH_MEM_PER_GPU"}, is_set);
}

int cores_asked_for(const std::vector<std::string>& options) {
  int cores = 1;
  for (const std::string& option : options) {
    std::smatch match;
    if (std::regex_match(option, match, std::regex(R"((?:--cpus-per-task=|-c)([1-9]\d{0,5}))")))
      cores = std::stoi(match.str(1));
  }
  return cores;
}

std::uint64_t largest_node_bytes(const std::vector<std::string>& options) {
  std::uint64_t mib = 0;
  for (const std::string& line : split(of_each_node("%m", options), '\n'))
    mib = std::max<std::uint64_t>(mib, std::strtoull(line.c_str(), nullptr, 10));
  return mib << 20;
}

}  // namespace warplab
