#include "grading/ladder.hpp"

#include <regex>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/file_lock.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {

Shares ladder_shares(const std::string& printed) {
  static const std::regex figure(R"((\S+) +(\d+\.\d+) of .*)");
  Shares shares;
  for (const std::string& line : split(printed, '\n')) {
    if (std::smatch match; std::regex_match(line, match, figure))
      shares[match[1]] = std::stod(match[2]);
  }
  return shares;
}

Shares time_ladder(const Lesson& lesson, const std::string& gpu_lock) {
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
  step({toolchain().nvcc, "-ccbin", toolchain().cxx, "-std=c++17", "-O2", "-arch=native", "unit.cu",
        "-o", "example"});
  const FileLock lock(gpu_lock);
  lock.hold(FileLock::Mode::exclusive);
  return ladder_shares(step({folder / "example", "--time"}));
}

}  // namespace warplab
