#include "grading/calibration.hpp"

#include <algorithm>
#include <atomic>

#include "course/annotations.hpp"
#include "course/course.hpp"
#include "course/tuning_steps.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/parallel.hpp"
#include "model/steadiness.hpp"
#include "process/file_lock.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

constexpr int timing_attempts = 3;  // While the samples are unsteady.

}  // namespace

Architecture answers_architecture(Architecture gpu_architecture) {
  return std::min(gpu_architecture, course_architecture);
}

Bandwidth time_answer(const Lesson& lesson, const std::filesystem::path& file,
                      CheckOptions options) {
  options.threshold = 0;
  LessonResult result;
  for (int attempt = 0; attempt < timing_attempts; ++attempt) {
    result = check(lesson, file, options);
    if (!result.bandwidth) break;
    if (result.bandwidth->spread <= steady_spread) return *result.bandwidth;
  }
  std::string reason =
      result.bandwidth ? "the GPU is busy with other work" : result[Check::bandwidth].summary;
  for (const Check check : {Check::bandwidth, Check::safe, Check::correct, Check::compiles}) {
    if (result[check].status == Status::fail) reason = result[check].findings.front().message;
  }
  throw Error("cannot time {}: {}", file.string(), reason);
}

LessonProfile calibrate(const Lesson& lesson, bool mistakes, Architecture gpu_architecture) {
  std::atomic<double> scale = 0;
  const auto timed = [&](const std::filesystem::path& file) {
    const Bandwidth own = time_answer(
        lesson, file, {.quick = true, .architecture = answers_architecture(gpu_architecture)});
    if (const double last = scale.exchange(own.scale); last != 0 && last != own.scale)
      throw Error("cannot time {}: the GPU's free memory has changed meanwhile", file.string());
    return own;
  };
  Bandwidth reference;
  Shares others;
  Shares slow;
  std::vector<std::function<void()>> jobs{[&] { reference = timed(lesson.solution()); }};
  const auto add_job = [&](const std::filesystem::path& file, Shares& shares) {
    jobs.emplace_back(
        [&timed, file, &share = shares[file.filename()]] { share = timed(file).share; });
  };
  for (const auto& file : answers(lesson, "other")) add_job(file, others);
  for (const auto& file : answers(lesson, "mistakes")) {
    if (mistakes && expected_finding(file).check >= Check::efficient) add_job(file, slow);
  }
  double tuned = 0;
  if (mistakes && std::filesystem::exists(tuned_solution(lesson)))
    jobs.emplace_back([&] { tuned = timed(tuned_solution(lesson)).share; });
  const ScratchFolder folder;
  Shares without;
  for (const auto& [step, source] : mistakes ? tuned_without_steps(lesson) : Sources{}) {
    const std::filesystem::path file = folder / fmt::format("tuned-{}.cu", without.size());
    write_file(file, source);
    jobs.emplace_back([&timed, file, &share = without[step]] { share = timed(file).share; });
  }
  run_in_parallel(jobs);  // The suites compile side by side, and take turns on the GPU.
  LessonProfile figures =
      lesson_profile(reference.share, reference.gb_per_s, others, slow, tuned, without);
  figures.scale = scale;
  return figures;
}

void store_calibration(const std::filesystem::path& file, const Machine& gpu,
                       const std::map<std::string, LessonProfile>& lessons) {
  const FileLock turn(fmt::format("warplab-profile-{}.lock", getuid()));
  turn.hold(FileLock::Mode::exclusive);  // Another lesson may be calibrated at the same time.
  Profile profile = read_profile(file);
  profile.gpu = gpu.name;
  if (gpu.speeds || !profile.machine) profile.machine = gpu;
  if (!lessons.empty() || profile.nvcc.empty()) profile.nvcc = toolchain().version;
  for (const auto& [name, figures] : lessons) profile.lessons[name] = figures;
  write_profile(file, profile);
}

}  // namespace warplab
