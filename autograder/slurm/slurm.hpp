#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

/// Runs commands as Slurm jobs, and waits for them. Ctrl-C cancels the job, and is an Error.
namespace warplab {

struct SlurmJob {
  /// A new folder with a name of its own, which the nodes can reach. It gets the script and logs.
  std::filesystem::path folder;
  std::vector<std::string> command;
  std::map<std::string, std::string> environment{};
  std::vector<std::string> options{};  ///< For sbatch, a word each.
};

/// Hears now and then how a job stands, such as "job 17 is pending (Resources)".
using SlurmListener = std::function<void(const std::string&)>;

struct SlurmOutcome {
  int code = 0;
  std::string output;
  std::string errors;
};

/// Throws an Error if the job is refused, or is stopped before its command ends.
SlurmOutcome run_on_slurm(const SlurmJob& job, const SlurmListener& listener);

/// Runs the command `tasks` times, which is at most most_array_tasks(). Tasks may fail unnoticed.
void run_slurm_array(const SlurmJob& job, std::size_t tasks, const SlurmListener& listener);

/// What this cluster allows.
std::size_t most_array_tasks();

/// The last line of each log in a job's folder that has one, with no line twice.
std::vector<std::string> slurm_complaints(const std::filesystem::path& folder);

/// If the job's submitter was killed, cancels the job and waits for it to go. Says whether it did.
bool cancel_abandoned_job(const std::filesystem::path& folder);

/// Whether sbatch's options, or its variables, already say which GPUs to ask for.
bool names_gpus(const std::vector<std::string>& options);

/// An option to follow those, which asks for a GPU beside any other resource that they name.
std::string one_gpu_option(const std::vector<std::string>& options);

/// Whether the partition that the options name has GPUs, or with none named, any partition.
bool slurm_has_gpus(const std::vector<std::string>& options);

/// Whether sbatch's options, or its variables, already say how much memory to ask for.
bool names_memory(const std::vector<std::string>& options);

/// What they ask for with `--cpus-per-task`, or else 1.
int cores_asked_for(const std::vector<std::string>& options);

/// The memory of the largest node in the partition that the options name, or in any. A cluster that
/// keeps no count of memory gives each node 1 MiB.
std::uint64_t largest_node_bytes(const std::vector<std::string>& options);

}  // namespace warplab
