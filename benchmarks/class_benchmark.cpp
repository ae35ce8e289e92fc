// A generated class through `grade`, beside a plain `nvcc -c` of the same files on the same cores.
// The first run is killed midway, and its time counts too.
#include <benchmark/benchmark.h>

#include <fstream>

#include "model/allowance.hpp"
#include "model/file.hpp"
#include "model/parallel.hpp"
#include "process/child.hpp"
#include "process/toolchain.hpp"
#include "support/generated_class.hpp"

namespace warplab {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t huge_archive_bytes = 300 << 20;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double seconds_of_plain_compiles(const std::vector<StudentKind>& kinds) {
  const ScratchFolder folder;
  const std::string headers = open_course().lesson("2").folder();
  std::vector<std::function<void()>> jobs;
  for (std::size_t at = 0; at < kinds.size(); ++at) {
    if (kinds[at].handed >= Handed::in_corrupt_zip) continue;  // There is no file to compile.
    const std::string file = folder / (student_id(at) + ".cu");
    write_file(file, student_source(kinds[at], at));
    jobs.emplace_back([&, file] {
      run({{toolchain().nvcc, "-c", "-I", headers, file}, folder.path()}, std::chrono::minutes(10));
    });
  }
  const Clock::time_point start = Clock::now();
  run_in_parallel(jobs);
  return seconds_since(start);
}

/// Runs `grade` until it ends, or has stored that many verdicts. Gives its own peak memory, which
/// leaves out the checks that it starts.
double megabytes_of_grading(const ScratchFolder& folder, std::size_t verdicts) {
  std::string said;
  Child grade(
      {{"/bin/sh", "-c", R"(echo $$; exec "$0" grade class.zip --out out --lessons 2 --device sim)",
        warplab_program()},
       folder.path()},
      [&](std::string_view text) { said += text; });
  double peak = 0;
  for (bool running = true; running && records_in(folder / "out") < verdicts;) {
    grade.receive(after(std::chrono::milliseconds(50)));
    if (said.empty()) continue;
    running = false;
    std::ifstream status(fmt::format("/proc/{}/status", std::stoi(said)));
    for (std::string line; std::getline(status, line);) {
      if (!line.starts_with("VmHWM:")) continue;
      peak = std::stod(line.substr(6)) * 1024 / 1e6;
      running = true;
    }
  }
  return peak;
}

void class_beside_nvcc(benchmark::State& state) {
  const std::vector<StudentKind> kinds = class_of(state.range());
  while (state.KeepRunning()) {
    const ScratchFolder folder;
    write_download(folder / "class.zip", kinds, huge_archive_bytes);
    const Clock::time_point start = Clock::now();
    const double killed = megabytes_of_grading(folder, kinds.size() / 2);
    const double resumed = megabytes_of_grading(folder, kinds.size() + 1);
    const double seconds = seconds_since(start);
    if (points_in(folder / "out/results.json") != points_due(kinds))
      state.SkipWithError("a mark is wrong");
    const double compiling = seconds_of_plain_compiles(kinds);
    state.SetIterationTime(seconds);
    state.counters.insert({{"cores", granted_cores()},
                           {"nvcc_s", compiling},
                           {"ratio", seconds / compiling},
                           {"grade_mb", std::max(killed, resumed)}});
  }
}

BENCHMARK(class_beside_nvcc)
    ->Arg(40)
    ->Arg(300)
    ->Iterations(1)
    ->UseManualTime()
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace warplab

BENCHMARK_MAIN();
