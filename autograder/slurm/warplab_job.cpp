#include "slurm/warplab_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "course/course.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

constexpr const char* inside_job_variable = "WARPLAB_IN_SLURM_JOB";

/// For warplab itself and for the GPU's driver, which a check does not count.
constexpr std::uint64_t spare_bytes_of_a_check = 512 << 20;

}  // namespace

std::optional<std::string> memory_option(std::uint64_t bytes_each, int checks,
                                         std::uint64_t node_bytes) {
  const std::uint64_t each = bytes_each + spare_bytes_of_a_check;
  const std::uint64_t fitting = std::min<std::uint64_t>(checks, node_bytes / each);
  if (fitting == 0) return std::nullopt;
  return fmt::format("--mem={}M", fitting * each >> 20);
}

bool goes_to_slurm(const SlurmRequest& slurm) {
  return slurm.wanted && std::getenv(inside_job_variable) == nullptr;
}

bool job_has_gpu(const SlurmRequest& slurm, const std::string& device) {
  if (device != "auto") return device == "gpu";
  return names_gpus(slurm.options) || slurm_has_gpus(slurm.options);
}

SlurmJob warplab_job(const std::filesystem::path& parent, const std::vector<std::string>& words,
                     const SlurmRequest& slurm, bool with_gpu, JobMemory memory) {
  SlurmJob job{parent / random_token(),
               {warplab_program()},
               {{"WARPLAB_COURSE", course_root()}, {inside_job_variable, "1"}},
               slurm.options};
  job.command.insert(job.command.end(), words.begin(), words.end());
  if (with_gpu && !names_gpus(slurm.options)) job.options.push_back(one_gpu_option(slurm.options));
  if (names_memory(slurm.options)) return job;
  const int checks = memory.one_for_each_core ? cores_asked_for(slurm.options) : 1;
  if (const auto option =
          memory_option(memory.bytes_each, checks, largest_node_bytes(slurm.options)))
    job.options.push_back(*option);
  return job;
}

}  // namespace warplab
