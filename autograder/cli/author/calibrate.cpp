#include <fmt/core.h>

#include <set>

#include "authoring/ladder.hpp"
#include "cli/common/choices.hpp"
#include "cli/common/progress_line.hpp"
#include "cli/common/slurm_job.hpp"
#include "cli/common/syntax.hpp"
#include "cli/common/thresholds.hpp"
#include "course/building.hpp"
#include "course/gpus.hpp"
#include "device/gpu.hpp"
#include "grading/calibration.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "model/text.hpp"

namespace warplab::cli {
namespace {

struct CalibrateArguments : LessonArguments {
  SlurmRequest slurm;
  bool only_speeds = false;
};

void print_figures(const Lesson& lesson, const LessonProfile& figures) {
  const auto row = [](double share, std::string_view role, std::string_view detail) {
    fmt::print("  {:.3f}  {:20}{}\n", share, role, detail);
  };
  fmt::print("{}, of {}\n", lesson.name, description(lesson.yardstick));
  if (figures.tuned != 0) row(figures.tuned, "tuned", "the mark to beat");
  for (const auto& [step, share] : figures.tuned_without) row(share, "tuned, without", step);
  row(figures.reference, "reference",
      lesson.yardstick == Yardstick::copy
          ? grouped(static_cast<std::uint64_t>(figures.reference_gb_per_s)) + " GB/s"
          : "");
  for (const auto& [file, share] : figures.others) row(share, "other answer", file);
  row(figures.threshold, "threshold", "");
  for (const auto& [file, share] : figures.slow) row(share, "too slow", file);
  for (const auto& [file, share] : figures.left_to_budget) row(share, "left to the budget", file);
  for (const auto& [kernel, share] : figures.ladder) row(share, "example", kernel);
}

void print_speeds(const Machine& gpu) {
  const Speeds& speeds = *gpu.speeds;
  fmt::print("The {} copies {:.0f} GB/s, makes {:.0f} GFLOP/s, and waits {:.0f} ns for a load.\n",
             gpu.name, speeds.copy_gb_per_s, speeds.gflops, speeds.reading_latency.front().mean_ns);
}

LessonProfile timed_lesson(const Lesson& lesson, const Machine& gpu) {
  ProgressLine progress;
  progress.show("timing the answers to " + lesson.name);
  LessonProfile figures = calibrate(lesson, true, gpu.architecture);
  figures.ladder = time_ladder(lesson, *gpu.speeds, gpu_lock_name());
  return figures;
}

int run_calibrate(const CalibrateArguments& arguments) {
  const Course course = open_course();
  const std::vector<Lesson> lessons =
      arguments.only_speeds ? std::vector<Lesson>() : chosen_lessons(course, arguments.lessons);
  require_suites(lessons);
  if (goes_to_slurm(arguments.slurm))
    return run_as_slurm_job(arguments.slurm, "gpu", {memory_to_check(lessons), true});
  const std::string gpu = chosen_gpu("gpu").value_or("");
  std::set<std::filesystem::path> files;  // A private lesson's figures stay in its own folder.
  const Machine machine = probed_gpu();
  store_calibration(*files.insert(profile_file(course.root, gpu, false)).first, machine, {});
  if (!arguments.json) print_speeds(machine);
  if (!arguments.json && !lessons.empty()) fmt::print("Shares on the {}\n", gpu);
  std::string failures;
  for (const Lesson& lesson : lessons) {
    if (const auto reason = why_not_on(lesson, machine)) {
      if (!arguments.json) fmt::print("{} is left out: {}\n", lesson.name, *reason);
      continue;
    }
    LessonProfile figures;
    try {
      figures = timed_lesson(lesson, machine);
    } catch (const Error& error) {  // The other lessons are still worth their time on the GPU.
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.what());
      continue;
    }
    const std::filesystem::path file = profile_file(lesson.root, gpu, false);
    files.insert(file);
    store_calibration(file, machine, {{lesson.name, figures}});
    if (!arguments.json) print_figures(lesson, figures);
  }
  Json together = Json::object();
  for (const std::filesystem::path& file : files) {
    together.update(Json::parse(read_file(file)), true);
    if (!arguments.json) fmt::print("Wrote {}\n", short_path(file));
  }
  if (!failures.empty()) throw Error("{}", failures);
  if (arguments.json) fmt::print("{}\n", dump(together, 2));
  return exit_success;
}

}  // namespace

void add_calibrate(CommandLine& line) {
  auto [command, arguments] =
      line.add("calibrate", "Measure this GPU's speeds and thresholds, and write its profile",
               run_calibrate);
  add_lessons(command, arguments);
  command.add_flag("--speeds", arguments.only_speeds,
                   "Only the speeds that the forecast needs. The thresholds stay as they are");
  add_slurm_options(command, arguments.slurm);
}

}  // namespace warplab::cli
