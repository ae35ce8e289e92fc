#include "classroom/slurm/warplab_job.hpp"

#include <cstdlib>

#include "course/course.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

constexpr const char* inside_job_variable = "WARPLAB_IN_SLURM_JOB";

}  // namespace

bool goes_to_slurm(const SlurmRequest& slurm) {
  return slurm.wanted && std::getenv(inside_job_variable) == nullptr;
}

bool job_has_gpu(const SlurmRequest& slurm, const std::string& device) {
  if (device != "auto") return device == "gpu";
  return names_gpus(slurm.options) || slurm_has_gpus(slurm.options);
}

SlurmJob warplab_job(const std::filesystem::path& parent, const std::vector<std::string>& words,
                     const SlurmRequest& slurm, bool with_gpu) {
  SlurmJob job{parent / random_token(),
               {warplab_program()},
               {{"WARPLAB_COURSE", course_root()}, {inside_job_variable, "1"}},
               slurm.options};
  job.command.insert(job.command.end(), words.begin(), words.end());
  if (with_gpu && !names_gpus(slurm.options)) job.options.push_back(one_gpu_option(slurm.options));
  return job;
}

}  // namespace warplab
