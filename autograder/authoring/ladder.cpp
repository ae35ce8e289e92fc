#include "authoring/ladder.hpp"

#include <cmath>
#include <regex>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/file_lock.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {

Shares ladder_shares(const std::string& printed, double peak_gflops) {
  static const std::regex figure(R"((\S+) +(\d+\.\d+) of .*)");
  static const std::regex rate(R"((\S+) +(\d+\.\d+) TFLOP/s)");
  Shares shares;
  for (const std::string& line : split(printed, '\n')) {
    std::smatch match;
    if (std::regex_match(line, match, figure)) {
      shares[match[1]] = std::stod(match[2]);
    } else if (peak_gflops > 0 && std::regex_match(line, match, rate)) {
      shares[match[1]] = std::round(std::stod(match[2]) * 1e6 / peak_gflops) / 1000;
    }
  }
  return shares;
}

Shares time_ladder(const Lesson& lesson, const Speeds& speeds, const std::string& gpu_lock) {
  const std::string example = lesson.folder() / "example.cu";
  if (read_file(example).find("ladder::time") == std::string::npos) return {};
  const ScratchFolder folder;
  const auto step = [&](std::vector<std::string> arguments) {
    const Outcome outcome = run({std::move(arguments), folder.path()}, std::chrono::minutes(5));
    if (!outcome.exit.succeeded())
      throw Error("cannot time {}: {}", example, trimmed(outcome.output));
    return outcome.output;
  };
  // nvcc passes its arguments through a shell, so the path reaches it inside a file.
  write_file(folder / "unit.cu", fmt::format("#include \"{}\"\n", example));
  const Architecture own = lesson.architecture_for();
  const std::string target = own.specific
                                 ? fmt::format("-gencode=arch=compute_{0},code=sm_{0}", own.name())
                                 : "-arch=native";
  step({toolchain().nvcc, "-ccbin", toolchain().cxx, "-std=c++17", "-O2", target, "unit.cu", "-o",
        "example"});
  const FileLock lock(gpu_lock);
  lock.hold(FileLock::Mode::exclusive);
  return ladder_shares(step({folder / "example", "--time"}), speeds.peak_gflops(lesson.yardstick));
}

}  // namespace warplab
