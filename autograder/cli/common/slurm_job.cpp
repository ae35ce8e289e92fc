#include "cli/common/slurm_job.hpp"

#include <fmt/core.h>

#include "cli/common/progress_line.hpp"
#include "course/course.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::cli {

CLI::Option* add_slurm_options(CLI::App& command, SlurmRequest& slurm) {
  CLI::Option* wanted =
      command.add_flag("--slurm", slurm.wanted, "Run as a Slurm job, and wait")->group("Slurm");
  for (const std::string option :
       {"--partition", "--account", "--constraint", "--gres", "--time"}) {
    const auto pass_on = [&slurm, option](const std::string& value) {
      slurm.options.push_back(fmt::format("{}={}", option, value));
    };
    command.add_option_function<std::string>(option, pass_on, "As for sbatch")
        ->needs(wanted)
        ->group("Slurm");
  }
  command.add_option("--sbatch", "Any other, such as --sbatch=--qos=short")
      ->each([&slurm](const std::string& option) { slurm.options.push_back(option); })
      ->take_all()
      ->needs(wanted)
      ->group("Slurm");
  return wanted;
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

int run_as_slurm_job(const SlurmRequest& slurm, const std::string& device, JobMemory memory) {
  std::vector<std::string> words = split(read_file("/proc/self/cmdline"), '\0');
  words.erase(words.begin());
  words.pop_back();  // The last word ends in a zero too.
  return relay_job(warplab_job(state_folder(course_root()) / "slurm", words, slurm,
                               job_has_gpu(slurm, device), memory));
}

}  // namespace warplab::cli
