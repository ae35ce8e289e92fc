#include "cli/common/thresholds.hpp"

#include "cli/common/warning.hpp"
#include "course/building.hpp"
#include "course/gpus.hpp"
#include "device/probes.hpp"
#include "grading/calibration.hpp"
#include "model/file.hpp"
#include "process/file_lock.hpp"
#include "process/machine_code.hpp"
#include "process/toolchain.hpp"

namespace warplab::cli {
namespace {

bool is_recent(const std::filesystem::path& file) {
  return exists(file) && std::filesystem::file_time_type::clock::now() - last_write_time(file) <
                             std::chrono::days(1);
}

}  // namespace

Machine probed_gpu() {
  Machine gpu = gpu_properties();
  const FileLock turn(gpu_lock_name());
  turn.hold(FileLock::Mode::exclusive);
  gpu.speeds =
      measure_speeds(library_folder(), [](const std::string& ptx_file, Architecture architecture) {
        return assemble(ptx_file, architecture);
      });
  return gpu;
}

void calibrate_if_needed(const Lesson& lesson, const std::string& gpu, bool insists) {
  const std::optional<LessonProfile> profile = find_profile(lesson, gpu);
  if ((profile && !profile->is_outdated()) || !std::filesystem::exists(lesson.solution())) return;
  if (why_not_on(lesson, gpu_properties())) return;
  if (shipped_thresholds(lesson).contains(gpu)) {  // That file is the instructor's to change.
    fmt::print(stderr,
               "warplab: lesson {0}'s threshold for the {1} was set by an earlier way of timing, "
               "and may be a few percent too strict. Run: ./warplab calibrate {0}\n",
               lesson.number, gpu);
    return;
  }
  const std::filesystem::path own = profile_file(lesson.root, gpu, true);
  const std::filesystem::path failure =
      own.parent_path() / fmt::format("{}.{}.failed", own.stem().string(), lesson.name);
  if (!insists && is_recent(failure)) {
    fmt::print(stderr,
               "warplab: timing lesson {0}'s solutions failed within the last day. To try again, "
               "run: ./warplab calibrate {0}\n",
               lesson.number);
    return;
  }
  optimise_simulator();  // The probes are built with it.
  fmt::print(stderr, "Timing the solutions of lesson {} on the {}, once, to set its threshold.\n",
             lesson.number, gpu);
  try_to("calibrate", [&] {
    LessonProfile measured;
    try {
      measured = calibrate(lesson, false, gpu_properties().architecture);
    } catch (const Error& error) {
      create_directories(failure.parent_path());
      write_file(failure, error.what());
      throw;
    }
    store_calibration(own, gpu_properties(), {{lesson.name, measured}});
    const std::optional<Speeds> speeds = target_machine(lesson.root, gpu).speeds;
    if (!speeds || speeds->peak_gflops(lesson.yardstick) == 0)
      store_calibration(own, probed_gpu(), {});
  });
}

}  // namespace warplab::cli
