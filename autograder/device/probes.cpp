#include "device/probes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "device/probe_sums.hpp"
#include "device/timed_yardstick.hpp"

namespace warplab {
namespace {

constexpr int cell_bytes = 16;
constexpr int timings = 7;

/// Enough for the forecast, and few enough to read.
double four_digits(double value) {
  if (!std::isnormal(value)) return 0;
  const double unit = std::pow(10, 3 - std::floor(std::log10(std::abs(value))));
  return std::round(value * unit) / unit;
}

class Prober {
 public:
  Prober(const std::filesystem::path& folder, const Assembler& assemble)
      : tools_(folder / "gpu_tools.ptx", assemble), module_(folder / "probes.ptx", assemble) {
    if (gpu_.architecture >= course_architecture)
      tensor_module_.emplace(folder / mma_kernel(gpu_).file, assemble);
    for (const char* kernel : {"nothing", "stream"}) {
      require_success(cuda_driver().cuFuncSetAttribute(
                          module_.kernel(kernel), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                          gpu_.shared_per_block),
                      "set a kernel's attribute");
    }
  }

  Speeds run() {
    time_launches();
    time_arithmetic();
    time_cache();
    time_memory();
    time_further_launches();
    time_memcpy();  // Last, since the driver goes on clearing its buffers once they are freed.
    if (tools_.watch_clock().shows_another_program())
      throw Error("the GPU is busy with other work");
    return speeds_;
  }

 private:
  struct Shape {
    std::uint64_t blocks = 1;
    int threads = probe_threads;
    int shared_bytes = 0;
    const GpuModule* module = nullptr;  // If it is not that of probes.cu.
  };

  template <typename... Args>
  void launch(const char* kernel, Shape shape, Args... args) const {
    const GpuModule& module = shape.module != nullptr ? *shape.module : module_;
    std::array<void*, sizeof...(Args) + 1> pointers{&args...};
    require_success(
        cuda_driver().cuLaunchKernel(module.kernel(kernel), shape.blocks, 1, 1, shape.threads, 1, 1,
                                     shape.shared_bytes, nullptr, pointers.data(), nullptr),
        "launch a kernel");
  }

  /// The median. The work before keeps the GPU busy until the host has asked for all of it.
  double nanoseconds(const std::function<void()>& work, bool warm = false) {
    std::array<double, timings> times{};
    for (double& time : times) {
      tools_.cool_cache();
      tools_.cool_cache();
      if (warm) work();
      GpuTools::upload(sums_.address(), std::array<std::uint8_t, sizeof(ProbeSums)>{});
      watch_.start();
      work();
      watch_.stop();
      await_gpu();
      time = watch_.seconds() * 1e9;
    }
    std::ranges::sort(times);
    return times[timings / 2];
  }

  /// Without the time to launch it.
  template <typename... Args>
  double kernel_ns(bool warm, const char* kernel, Shape shape, Args... args) {
    return std::max(nanoseconds([&] { launch(kernel, shape, args...); }, warm) - speeds_.launch_ns,
                    1.0);
  }

  [[nodiscard]] ProbeSums sums() const {
    ProbeSums sums;
    require_success(cuda_driver().cuMemcpyDtoH(&sums, sums_.address(), sizeof sums),
                    "copy to the host");
    sums.count = std::max(sums.count, 1ULL);
    return sums;
  }

  [[nodiscard]] std::uint64_t full_grid() const {
    return std::uint64_t{1} * gpu_.multiprocessors * gpu_.threads_per_multiprocessor /
           probe_threads;
  }

  void time_launches() {
    constexpr int turns = 256;
    speeds_.launch_ns = four_digits(nanoseconds([&] { launch("nothing", {}); }));
    const std::uint64_t blocks = std::uint64_t{turns} * gpu_.multiprocessors;
    speeds_.block_start_ns =
        four_digits(kernel_ns(false, "nothing", {blocks, warp_size}) / static_cast<double>(blocks));
    speeds_.block_gap_ns = four_digits(
        kernel_ns(false, "nothing", {blocks, warp_size, gpu_.shared_per_block}) / turns);
  }

  void time_arithmetic() {
    const int steps = 16 * gpu_.multiprocessors;
    const auto gflops = [&](const PeakKernel& kernel, const GpuModule& module) {
      return four_digits(kernel.flops_each_step * steps /
                         kernel_ns(true, kernel.name, {.blocks = kernel.blocks, .module = &module},
                                   kernel.factor, steps, sums_.address()));
    };
    speeds_.gflops = gflops(peak_kernel(Yardstick::float_peak, gpu_), module_);
    speeds_.double_gflops = gflops(peak_kernel(Yardstick::double_peak, gpu_), module_);
    if (!tensor_module_) return;
    speeds_.tensor_gflops = gflops(peak_kernel(Yardstick::tensor_peak, gpu_), *tensor_module_);
    speeds_.mma_gflops = gflops(mma_kernel(gpu_), *tensor_module_);
  }

  void time_cache() {
    const auto words =
        static_cast<std::uint32_t>(std::bit_floor<std::uint64_t>(gpu_.l2_bytes) / 16);
    require_success(cuda_driver().cuMemsetD8Async(out_.address, 0, out_.bytes, nullptr),
                    "clear memory");
    const int steps = 4 * gpu_.multiprocessors;
    const Shape one_each{static_cast<std::uint64_t>(gpu_.multiprocessors), 1};
    const double alone = kernel_ns(true, "chase_loads", {1, 1}, out_.address, words / 32, 8 * steps,
                                   sums_.address());
    speeds_.clock_ghz = four_digits(static_cast<double>(sums().cycles) / alone);
    const auto chase = [&](const char* kernel) {
      kernel_ns(true, kernel, one_each, out_.address, words / 32, steps, sums_.address());
      const ProbeSums own = sums();
      return four_digits(static_cast<double>(own.cycles) / static_cast<double>(own.count) /
                         speeds_.clock_ghz);
    };
    speeds_.l2_latency_ns = chase("chase_loads");
    speeds_.atomic_latency_ns = chase("chase_atomics");
    speeds_.fence_ns = chase("chase_fences");

    const double warps_each = gpu_.threads_per_multiprocessor / static_cast<double>(warp_size);
    const auto each_of_32 = [&](std::uint32_t stride, int stores) {
      return four_digits(kernel_ns(true, "ask_l2", {full_grid()}, out_.address, words - 1, stride,
                                   steps / 4, stores) /
                         (warps_each * steps / 4 * warp_size));
    };
    constexpr std::uint32_t sector = sector_bytes / 4;
    constexpr std::uint32_t line = cache_line_bytes / 4;
    speeds_.l2_loads = {each_of_32(sector, 0), each_of_32(line, 0)};
    speeds_.l2_stores = {each_of_32(sector, 1), each_of_32(line, 1)};
    speeds_.atomic_ns =
        four_digits(kernel_ns(true, "add_to_one_word", one_each, out_.address, steps) /
                    (steps * gpu_.multiprocessors));
  }

  double memcpy_ns(std::uint64_t moved) {
    TimedCopy copy(tools_, moved, 1);
    std::array<double, std::size_t{4} * timings> times{};
    for (double& time : times) {
      tools_.cool_cache();
      copy.run();
      await_gpu();
      time = copy.seconds() * 1e9;
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

  void time_memcpy() {
    const std::uint64_t moved = 2 * in_.bytes;
    const double whole = memcpy_ns(moved);
    const double half = memcpy_ns(moved / 2);
    speeds_.memcpy_ns = four_digits(std::clamp(2 * half - whole, 0.0, half / 2));
    speeds_.memcpy_gb_per_s = four_digits(static_cast<double>(moved) / (whole - speeds_.memcpy_ns));
  }

  struct Stream {
    bool reads = true;
    bool writes = true;
    int read_run = 0;  // Bytes. 0 for all in order.
    int write_run = 0;
    int threads = probe_threads;
    int blocks_each = 0;  // The most that a multiprocessor may hold. 0 for no limit.
  };

  double gb_per_s(Stream stream) {
    const std::uint64_t cells = in_.bytes / cell_bytes;
    const int bits = std::countr_zero(cells);
    const auto run_bits = [&](unsigned run) {
      return run == 0 ? bits : std::min(bits, std::countr_zero(run / cell_bytes));
    };
    const int shared = stream.blocks_each == 0
                           ? 0
                           : gpu_.shared_per_multiprocessor / stream.blocks_each / 256 * 256 -
                                 gpu_.reserved_shared;
    const double ns = kernel_ns(
        false, "stream",
        {cells / stream.threads, stream.threads, std::clamp(shared, 0, gpu_.shared_per_block)},
        stream.reads ? in_.address : 0, stream.writes ? out_.address : 0, bits,
        run_bits(stream.read_run), run_bits(stream.write_run), sums_.address());
    return four_digits(static_cast<double>(cells * cell_bytes) *
                       (stream.reads && stream.writes ? 2 : 1) / ns);
  }

  /// With more and more warps on each multiprocessor.
  std::vector<LoadedLatency> latency_curve(bool writes) {
    std::vector<LoadedLatency> curve;
    const auto add = [&](int threads, int blocks_each) {
      const double rate =
          gb_per_s({.writes = writes, .threads = threads, .blocks_each = blocks_each});
      const ProbeSums own = sums();
      const double mean = static_cast<double>(own.cycles) / static_cast<double>(own.count);
      const double square = static_cast<double>(own.squares) / static_cast<double>(own.count);
      if (!curve.empty() && rate <= curve.back().gb_per_s) return;
      curve.push_back({rate, four_digits(mean / speeds_.clock_ghz),
                       four_digits(std::sqrt(square - mean * mean) / speeds_.clock_ghz)});
    };
    add(warp_size, 1);
    for (int blocks = 1; blocks < gpu_.threads_per_multiprocessor / probe_threads; ++blocks)
      add(probe_threads, blocks);
    add(probe_threads, 0);
    return curve;
  }

  void time_memory() {
    constexpr int long_run = 4096;
    tools_.poison(memory_.extent(), 1);
    const std::uint64_t cells = in_.bytes / cell_bytes;
    const auto moved = static_cast<double>(2 * in_.bytes);
    speeds_.read_gb_per_s =
        four_digits(moved / kernel_ns(false, "read_four", {cells / 2 / probe_threads}, in_.address,
                                      sums_.address()));
    speeds_.write_gb_per_s = gb_per_s({.reads = false});
    speeds_.copy_gb_per_s = gb_per_s({});
    speeds_.unordered_copy_gb_per_s = gb_per_s({.write_run = long_run});
    for (std::size_t at = 0; at < scattered_run_bytes.size(); ++at) {
      const int run = scattered_run_bytes[at];
      speeds_.scattered_reads[at] =
          four_digits(speeds_.copy_gb_per_s / gb_per_s({.read_run = run}));
      speeds_.scattered_writes[at] =
          four_digits(speeds_.copy_gb_per_s / gb_per_s({.write_run = run}));
    }
    speeds_.drifting_copy_gb_per_s =
        four_digits(moved / kernel_ns(false, "stride_through", {full_grid()}, in_.address,
                                      out_.address, static_cast<std::uint32_t>(cells)));
    constexpr std::uint32_t period = 8;
    const double with_gaps =
        kernel_ns(false, "leave_gaps", {cells / probe_threads}, in_.address, out_.address, period);
    speeds_.part_sector_ns = four_digits(std::max(0.0, with_gaps - moved / speeds_.copy_gb_per_s) /
                                         (static_cast<double>(cells) / (2 * period)));
    speeds_.reading_latency = latency_curve(false);
    speeds_.copying_latency = latency_curve(true);
  }

  /// A launch also fetches its code and the addresses of new pages, and waits for its last store.
  void time_further_launches() {
    constexpr int count = 16;
    const std::uint64_t step = in_.bytes / count;
    const std::uint64_t cells = std::min<std::uint64_t>(
        step / cell_bytes, std::uint64_t{probe_threads} * gpu_.multiprocessors);
    const auto launches = [&](int turns) {
      return nanoseconds([&] {
        for (int turn = 0; turn < turns; ++turn) {
          launch("stride_through", {static_cast<std::uint64_t>(gpu_.multiprocessors)},
                 in_.address + turn * step, out_.address + turn * step,
                 static_cast<std::uint32_t>(cells));
        }
      });
    };
    const double work = speeds_.block_gap_ns + speeds_.copying_latency.front().mean_ns +
                        static_cast<double>(2 * cells * cell_bytes) / speeds_.copy_gb_per_s;
    speeds_.next_launch_ns =
        four_digits(std::max(0.0, (launches(count) - launches(1)) / (count - 1) - work));
  }

  Machine gpu_ = gpu_properties();
  GpuTools tools_;
  GpuModule module_;
  std::optional<GpuModule> tensor_module_;
  GpuMemory memory_{2 * std::bit_ceil(std::uint64_t{4} * gpu_.l2_bytes)};
  Extent in_{memory_.address(), memory_.extent().bytes / 2};
  Extent out_{in_.address + in_.bytes, in_.bytes};
  GpuMemory sums_{sizeof(ProbeSums)};
  GpuStopwatch watch_;
  Speeds speeds_;
};

}  // namespace

Speeds measure_speeds(const std::filesystem::path& folder, const Assembler& assemble) {
  // The suites that follow may need the GPU to themselves.
  struct Opened {
    Opened() { open_gpu(); }
    Opened(const Opened&) = delete;
    ~Opened() { close_gpu(); }
  } const opened;
  return Prober(folder, assemble).run();
}

}  // namespace warplab
