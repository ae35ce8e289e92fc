#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "slurm/slurm.hpp"

namespace warplab {

/// What `--slurm` and its options ask for.
struct SlurmRequest {
  bool wanted = false;
  std::vector<std::string> options;  ///< For sbatch, a word each.
};

/// What a job's checks take.
struct JobMemory {
  std::uint64_t bytes_each = 0;
  bool one_for_each_core = false;  ///< Otherwise it runs one at a time.
};

/// For sbatch: enough for that many checks, or for as many as a node holds. Nothing if it does not
/// hold one, since Slurm would refuse the job.
std::optional<std::string> memory_option(std::uint64_t bytes_each, int checks,
                                         std::uint64_t node_bytes);

/// Whether the command is to be submitted: it has `--slurm`, and is not that job itself.
bool goes_to_slurm(const SlurmRequest& slurm);

/// Whether a job is to have a GPU. With `auto`, it has if the cluster has any.
bool job_has_gpu(const SlurmRequest& slurm, const std::string& device);

/// A job that runs this warplab on this course with `words`, in a new folder under `parent`.
SlurmJob warplab_job(const std::filesystem::path& parent, const std::vector<std::string>& words,
                     const SlurmRequest& slurm, bool with_gpu, JobMemory memory);

}  // namespace warplab
