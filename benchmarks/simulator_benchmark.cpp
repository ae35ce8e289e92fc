// The simulator's speed and memory with every check on, beside Oclgrind's race check.
//
// Each time is processor time, the system's included, so that a loaded machine gives much the
// same figures. No time includes compiling.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>

#include <cstring>
#include <fstream>
#include <numeric>

#include "analysis/costs/costs.hpp"
#include "analysis/fault_checks.hpp"
#include "analysis/writers.hpp"
#include "device/simulated_device.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/compiler.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

constexpr std::uint32_t tile_side = 32;
constexpr Dim3 tile_block{tile_side, 8};
constexpr std::uint32_t byte_block = 256;

/// `who` is RUSAGE_SELF or RUSAGE_CHILDREN.
double processor_seconds(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

void restart_peak_memory() {
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;
}

double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024 / 1e6;
}

const Program& kernels() {
  static const ScratchFolder folder;
  static const Program program =
      compile({{WARPLAB_SOURCE_DIR "/benchmarks/simulator_kernels.cu"}}, folder.path());
  return program;
}

/// Times a kernel that takes an input and an output, on a fresh device each time, and checks that
/// it gives `expected(input, index)` at each index. The peak memory includes the host's input.
template <typename T, typename Expected>
void simulate(benchmark::State& state, Launch launch, std::size_t count, Expected expected) {
  const std::uint64_t bytes = count * sizeof(T);
  std::vector<T> input(count);
  std::iota(input.begin(), input.end(), T{});
  restart_peak_memory();
  while (state.KeepRunning()) {
    SimulatedDevice device(kernels(), default_machine(), default_machine());
    FaultChecks checks(device.memory());
    Costs costs(kernels());
    Writers writers;  // `check` adds this one to those of `explain`.
    std::vector<sim::Observer*>& observers = device.environment().observers = checks.observers();
    observers.insert(observers.end(), {&costs, &writers});
    const std::array arrays{device.allocate(bytes, "in", 0), device.allocate(bytes, "out", 0)};
    launch.arguments.resize(sizeof arrays);
    std::memcpy(launch.arguments.data(), arrays.data(), sizeof arrays);
    device.write(arrays[0], {reinterpret_cast<const std::uint8_t*>(input.data()), bytes});

    const double start = processor_seconds(RUSAGE_SELF);
    device.launch(launch);
    checks.unknown_values.on_host_read(device.locate({arrays[1], bytes}));
    state.SetIterationTime(processor_seconds(RUSAGE_SELF) - start);

    const auto* output = reinterpret_cast<const T*>(device.locate({arrays[1], bytes}).region.data);
    std::size_t right = 0;
    while (right < count && output[right] == expected(input, right)) ++right;
    if (right < count || checks.log.size() != 0)
      return state.SkipWithError("the simulator gave a wrong result or a false alarm");
  }
  state.counters["threads"] = static_cast<double>(launch.grid.count() * launch.block.count());
  state.counters["device_MB"] = static_cast<double>(2 * bytes) / 1e6;
  state.counters["peak_MB"] = peak_megabytes();
}

void simulator_transpose(benchmark::State& state) {
  const auto rows = static_cast<std::uint32_t>(state.range(0));
  const auto columns = static_cast<std::uint32_t>(state.range(1));
  simulate<float>(state, {{0, "transpose"}, {columns / tile_side, rows / tile_side}, tile_block},
                  std::size_t{rows} * columns, [&](const std::vector<float>& in, std::size_t at) {
                    return in[at % rows * columns + at / rows];
                  });
}

/// As in the large stage: on some threads, with no observer. It reports warp instructions a second.
void unwatched_transpose(benchmark::State& state) {
  constexpr std::uint32_t side = 8192;
  constexpr std::uint64_t bytes = std::uint64_t{side} * side * sizeof(float);
  SimulatedDevice device(kernels(), default_machine(), default_machine());
  sim::Environment& environment = device.environment();
  environment.watched_ops = 0;
  environment.threads = static_cast<int>(state.range(0));
  const std::array arrays{device.allocate(bytes, "in", 0), device.allocate(bytes, "out", 0)};
  for (const Address array : arrays) device.poison({array, bytes}, array);
  Launch launch{
      {0, "transpose"}, {side / tile_side, side / tile_side}, tile_block, 0, Bytes(sizeof arrays)};
  std::memcpy(launch.arguments.data(), arrays.data(), sizeof arrays);
  while (state.KeepRunning()) device.launch(launch);
  state.counters["warp_ops"] = {static_cast<double>(environment.counts.ops),
                                benchmark::Counter::kIsRate};
}

void simulator_bytes(benchmark::State& state) {
  const auto count = static_cast<std::uint32_t>(state.range(0));
  simulate<std::uint8_t>(
      state, {{0, "invert_bytes"}, {count / byte_block}, {byte_block}}, count,
      [](const Bytes& in, std::size_t at) { return static_cast<std::uint8_t>(~in[at]); });
}

/// Runs a square transpose over the first `side` rows and columns of arrays of `bytes` each.
double oclgrind_seconds(std::int64_t side, std::int64_t bytes) {
  const std::string oclgrind = find_on_path("oclgrind-kernel");
  const ScratchFolder folder;
  write_file(folder / "kernel.cl",
             read_file(WARPLAB_SOURCE_DIR "/benchmarks/simulator_transpose.cl"));
  write_file(folder / "run.sim",
             fmt::format("kernel.cl\ntranspose\n{0} {1} 1\n{2} {3} 1\n"
                         "<size={4} fill=1>\n<size={4} fill=0>\n",
                         side, side / tile_side * tile_block.y, tile_block.x, tile_block.y, bytes));
  const double start = processor_seconds(RUSAGE_CHILDREN);
  const Outcome outcome =
      run({{oclgrind, "--data-races", "--num-threads", "1", "run.sim"}, folder.path()},
          std::chrono::minutes(10));
  if (!outcome.exit.succeeded() || !trimmed(outcome.output).empty())
    throw Error("Oclgrind failed: {}", outcome.output);
  return processor_seconds(RUSAGE_CHILDREN) - start;
}

/// A run of one block stands for compiling and setting up, and its time is taken off.
void oclgrind_transpose(benchmark::State& state) {
  const std::int64_t side = state.range(0);
  const std::int64_t bytes = side * side * std::int64_t{sizeof(float)};
  try {
    while (state.KeepRunning())
      state.SetIterationTime(oclgrind_seconds(side, bytes) - oclgrind_seconds(tile_side, bytes));
  } catch (const Error& error) {
    state.SkipWithError(error.what());
  }
}

void in_milliseconds(benchmark::internal::Benchmark* timed) {
  timed->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(simulator_transpose)->Args({1024, 1024})->Args({1024, 10240})->Apply(in_milliseconds);
BENCHMARK(unwatched_transpose)
    ->RangeMultiplier(2)
    ->Range(1, 16)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(simulator_bytes)->Arg(4 << 20)->Arg(40 << 20)->Apply(in_milliseconds);
BENCHMARK(oclgrind_transpose)->Arg(1024)->Iterations(1)->Repetitions(1)->Apply(in_milliseconds);

}  // namespace
}  // namespace warplab

BENCHMARK_MAIN();
