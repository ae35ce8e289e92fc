// The student's wait: a whole `check` on the simulator, beside one plain `nvcc -c` of the same
// file.
#include <benchmark/benchmark.h>

#include "course/course.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

constexpr std::chrono::seconds patience{600};

double seconds_to_run(const Command& command, benchmark::State& state) {
  const auto start = std::chrono::steady_clock::now();
  if (!run(command, patience).exit.succeeded()) state.SkipWithError("a command has failed");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The suite's own peak, which leaves out the compiler that it runs.
double suite_megabytes(const Lesson& lesson) {
  const Outcome outcome = run(
      {{library_folder() / (lesson.name + "-suite"), "--device=sim", "--file", lesson.solution()}},
      patience);
  return std::stod(split(trimmed(outcome.output), ' ').back()) * 1024 / 1e6;
}

void check_beside_nvcc(benchmark::State& state, const Lesson& lesson) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder / "answer.cu";
  double compiling = 0;
  double checking = 0;
  while (state.KeepRunning()) {
    write_file(file,
               read_file(lesson.solution()) + "// Edited at " + std::to_string(checking) + '\n');
    compiling += seconds_to_run(
        {{toolchain().nvcc, "-c", "-I", lesson.folder(), file, "-o", folder / "answer.o"}}, state);
    const double seconds = seconds_to_run(
        {{warplab_program(), "check", lesson.name, "--device=sim", "--file", file}}, state);
    checking += seconds;
    state.SetIterationTime(seconds);
  }
  state.counters["nvcc_s"] = {compiling, benchmark::Counter::kAvgIterations};
  state.counters["ratio"] = checking / compiling;
  state.counters["grader_mb"] = suite_megabytes(lesson);
}

}  // namespace
}  // namespace warplab

int main(int count, char** words) {
  for (const warplab::Lesson& lesson : warplab::open_course().lessons) {
    benchmark::RegisterBenchmark(("check/" + lesson.name).c_str(), warplab::check_beside_nvcc,
                                 lesson)
        ->Iterations(5)
        ->UseManualTime()
        ->Unit(benchmark::kSecond);
  }
  benchmark::Initialize(&count, words);
  benchmark::RunSpecifiedBenchmarks();
}
