#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "grading/workers.hpp"
#include "slurm/warplab_job.hpp"

/// What `--slurm` means for each command that has it.
namespace warplab::cli {

/// `--slurm`, which it gives, and the options that go to sbatch.
CLI::Option* add_slurm_options(CLI::App& command, SlurmRequest& slurm);

/// Runs a job, says how it stands meanwhile, passes its output on, and gives its exit status.
int relay_job(const SlurmJob& job);

/// Does that with our own command line.
int run_as_slurm_job(const SlurmRequest& slurm, const std::string& device, JobMemory memory);

}  // namespace warplab::cli
