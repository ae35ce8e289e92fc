#include "cli/common/slurm_job.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "cli/common/progress_line.hpp"
#include "course/course.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/toolchain.hpp"

namespace warplab::cli {
namespace {

constexpr const char* inside_job_variable = "WARPLAB_IN_SLURM_JOB";

}  // namespace

bool goes_to_slurm(const SlurmArguments& slurm) {
  return slurm.wanted && std::getenv(inside_job_variable) == nullptr;
}

bool job_has_gpu(const SlurmArguments& slurm, const std::string& device) {
  if (device != "auto") return device == "gpu";
  return names_gpus(slurm.options) || slurm_has_gpus(slurm.options);
}

SlurmJob warplab_job(const std::filesystem::path& parent, const std::vector<std::string>& words,
                     const SlurmArguments& slurm, bool with_gpu) {
  SlurmJob job{parent / random_token(),
               {warplab_program()},
               {{"WARPLAB_COURSE", course_root()}, {inside_job_variable, "1"}},
               slurm.options};
  job.command.insert(job.command.end(), words.begin(), words.end());
  if (with_gpu && !names_gpus(slurm.options)) job.options.push_back(one_gpu_option(slurm.options));
  return job;
}

int relay_job(const SlurmJob& job) {
  ProgressLine progress;
  const SlurmOutcome outcome =
      run_on_slurm(job, [&](const std::string& standing) { progress.show("Slurm " + standing); });
  progress.clear();
  fmt::print(stderr, "{}", outcome.errors);
  fmt::print("{}", outcome.output);
  std::filesystem::remove_all(job.folder);
  return outcome.code;
}

int run_as_slurm_job(const SlurmArguments& slurm, const std::string& device) {
  std::vector<std::string> words = split(read_file("/proc/self/cmdline"), '\0');
  words.erase(words.begin());
  words.pop_back();  // The last word ends in a zero too.
  return relay_job(
      warplab_job(state_folder(course_root()) / "slurm", words, slurm, job_has_gpu(slurm, device)));
}

}  // namespace warplab::cli
