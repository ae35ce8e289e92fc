#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "classroom/slurm/slurm.hpp"
#include "cli/common/commands.hpp"

/// What `--slurm` means for each command that has it.
namespace warplab::cli {

/// Whether the command is to be submitted: it has `--slurm`, and is not that job itself.
bool goes_to_slurm(const SlurmArguments& slurm);

/// Whether a job is to have a GPU. With `auto`, it has if the cluster has any.
bool job_has_gpu(const SlurmArguments& slurm, const std::string& device);

/// A job that runs this warplab on this course with `words`, in a new folder under `parent`.
SlurmJob warplab_job(const std::filesystem::path& parent, const std::vector<std::string>& words,
                     const SlurmArguments& slurm, bool with_gpu);

/// Runs a job, says how it stands meanwhile, passes its output on, and gives its exit status.
int relay_job(const SlurmJob& job);

/// Does that with our own command line.
int run_as_slurm_job(const SlurmArguments& slurm, const std::string& device);

}  // namespace warplab::cli
