#include "harness/gpu_run.hpp"

#include <fmt/format.h>

#include <deque>

#include "device/garbage.hpp"
#include "device/timed_yardstick.hpp"
#include "harness/gpu_reference.hpp"
#include "harness/references.hpp"
#include "harness/wrong/wrong_output.hpp"
#include "process/machine_code.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

constexpr int warm_up_calls = 3;
constexpr int elements_changed = 64;

/// Timing keeps three sets of inputs and references, and two buffers to copy between.
constexpr std::uint64_t timing_memory_factor = 6;
constexpr double least_part_of_timed_size = 1.0 / 8;

/// Draws a few elements again. Only reading all of the input can tell it from what it was.
void change_a_little(Part& part, std::uint64_t seed) {
  for (int turn = 0; turn < elements_changed && part.bytes != 0; ++turn) {
    const std::uint64_t index = noise(seed, turn) % part.count();
    part.draw({&part.host[index * part.element_bytes()], part.element_bytes()}, noise(~seed, turn),
              index);
  }
}

class GpuRun {
 public:
  GpuRun(Gpu& gpu, const Workload& workload, CaseResult& result)
      : gpu_(gpu), device_(gpu.device), workload_(workload), result_(result) {}

  void run_once() {
    on_host([&] {
      workload_.for_each_part(true, [](const Storage&, Part& part) { part.draw_on_host(); });
    });
    Variant& first = keep_inputs();
    workload_.poison_gaps(device_);
    const Plan plan = prepare_call(first);
    result_.largest_launch = largest_launch_of(plan);
    start(plan);
    device_.finish();
    check_untouched(first);
    bool has_work = false;
    workload_.for_each_part(false, [&](const Storage& storage, const Part& part) {
      Bytes bytes;
      on_host([&] { bytes.resize(part.bytes); });
      device_.read(storage.extent(part).address, bytes);
      Expected expected;
      on_host([&] {
        const Actual actual{storage, part, bytes, workload_.seed};
        expected = reference_for(storage, part, &actual);
        if (!result_.wrong)
          result_.wrong =
              wrong_output(actual.cut_to(expected), expected, workload_, {result_.largest_launch});
      });
      has_work = has_work || !expected.asks_for_nothing();
      if (result_.which.timed) first.outputs.try_emplace(&part, part, expected);
    });
    if (has_work && workload_.bytes_of(true) != 0 && gpu_.recorder)
      result_.faults = gpu_.recorder->faults();
  }

  /// Times further calls beside their yardstick. Each gets one of three sets of inputs and a
  /// poisoned output, and is checked on the GPU, outside the timed span.
  Measurement time(double threshold) {
    add_variant([&](Part& part) { change_a_little(part, workload_.seed); });
    add_variant([](Part& part) {
      ++part.seed;
      part.draw_on_host();
    });
    const TaskWork work = workload_.work();
    const GpuTools& tools = device_.tools();
    const GpuTurn::Alone alone(gpu_.turn);  // First, so that those who wait hold no copy buffers.
    const std::unique_ptr<TimedYardstick> yardstick = yardstick_for(work);
    GpuStopwatch plan_watch;
    std::uint64_t calls = 0;

    const auto take_sample = [&](double delay) {
      const Variant& variant = variants_[noise(workload_.seed, ++calls) % variants_.size()];
      const Plan plan = prepare_call(variant);
      // From here on nothing waits, so the GPU is still busy when the plan's launches reach it.
      if (delay > 0) tools.linger(delay);
      tools.cool_cache();
      yardstick->run();
      tools.cool_cache();
      plan_watch.start();
      start(plan);
      plan_watch.stop();
      device_.finish();
      check_untouched(variant);
      check_outputs(variant);
      return Sample{plan_watch.seconds(), yardstick->seconds()};
    };
    for (int call = 0; call < warm_up_calls; ++call) take_sample(0);
    Measurement timing =
        measure(take_sample, work.bytes, threshold, [&] { return tools.watch_clock(); });
    timing.bandwidth.yardstick = work.yardstick;
    timing.bandwidth.tflop_per_s =
        static_cast<double>(work.flops) / timing.bandwidth.milliseconds / 1e9;
    return timing;
  }

 private:
  /// Inputs, and the outputs that go with them, kept on the GPU.
  struct Variant {
    std::map<const Part*, GpuMemory> inputs;
    std::map<const Part*, GpuReference> outputs;
  };

  [[nodiscard]] std::unique_ptr<TimedYardstick> yardstick_for(const TaskWork& work) const {
    if (work.yardstick == Yardstick::copy)
      return std::make_unique<TimedCopy>(device_.tools(), work.bytes, workload_.seed);
    return std::make_unique<TimedPeak>(library_folder(), gpu_.assembler, work);
  }

  [[nodiscard]] Expected reference_for(const Storage& storage, const Part& part,
                                       const Actual* actual) const {
    return result_.which.large && is_worth_sampling(part, workload_)
               ? sampled_reference(storage, part, workload_, actual)
               : whole_reference(storage, part);
  }

  void start(const Plan& plan) const {
    gpu_.recorder ? replay(plan, device_) : gpu_.native(workload_.words().data());
  }

  /// Others may time meanwhile. A small case is over before it could hold anyone up.
  void on_host(const std::function<void()>& work) const {
    std::optional<GpuTurn::Away> away;
    if (result_.which.large) away.emplace(gpu_.turn);
    work();
  }

  Variant& keep_inputs() {
    Variant& variant = variants_.emplace_back();
    workload_.for_each_part(true, [&](const Storage&, const Part& part) {
      variant.inputs.try_emplace(&part, copy_on_gpu(part.host));
    });
    return variant;
  }

  void add_variant(const std::function<void(Part&)>& change) {
    on_host(
        [&] { workload_.for_each_part(true, [&](const Storage&, Part& part) { change(part); }); });
    Variant& variant = keep_inputs();
    workload_.for_each_part(false, [&](const Storage& storage, const Part& part) {
      Expected expected;
      on_host([&] { expected = reference_for(storage, part, nullptr); });
      variant.outputs.try_emplace(&part, part, expected);
    });
  }

  /// Records a call, and puts its inputs and the garbage in place.
  Plan prepare_call(const Variant& variant) {
    gpu_.printed = {};
    Plan plan = gpu_.recorder ? gpu_.recorder->call(workload_.words()).plan : Plan();
    workload_.for_each_part(true, [&](const Storage& storage, const Part& part) {
      GpuTools::copy(storage.extent(part).address, variant.inputs.at(&part).extent());
    });
    workload_.poison_writable(device_);
    return plan;
  }

  void check_untouched(const Variant& variant) const {
    const auto changed = [](const std::string& what) {
      return Halt(
          {Kind::wrong_output, {}, "a kernel changes " + what, "Write to the output only."});
    };
    workload_.for_each_part(true, [&](const Storage& storage, const Part& part) {
      if (!part.is_overwritten &&
          !device_.tools().equals(storage.extent(part), variant.inputs.at(&part).address()))
        throw changed("the input in `" + storage.name + "`");
    });
    for (const auto& storage : workload_.storages) {
      for (const Extent& gap : storage->gaps()) {
        if (!device_.tools().is_garbage(gap, workload_.seed))
          throw changed("a part of `" + storage->name + "` that is not the output");
      }
    }
  }

  void check_outputs(const Variant& variant) const {
    workload_.for_each_part(false, [&](const Storage& storage, const Part& part) {
      const Address before = part.before != nullptr ? variant.inputs.at(part.before).address() : 0;
      if (variant.outputs.at(&part).is_held(device_.tools(), storage.extent(part).address, before,
                                            workload_.seed))
        return;
      throw Halt({Kind::wrong_output,
                  {},
                  fmt::format("`{}` is right after the first call, and wrong after a later one",
                              storage.name),
                  "Each call must do all the work. Look for `static` or `__device__` state that an "
                  "earlier call left behind."});
    });
  }

  Gpu& gpu_;
  GpuDevice& device_;
  const Workload& workload_;
  CaseResult& result_;
  Placement placement_{workload_, device_, gpu_.recorder.get()};
  std::deque<Variant> variants_;
};

}  // namespace

Gpu::Gpu(const Program& program, const Permissions& permissions, bool is_native)
    : assembler(
          [sandbox = permissions.sandbox](const std::string& ptx_file, Architecture architecture) {
            return assemble(ptx_file, architecture, sandbox);
          }),
      device(program, assembler, library_folder() / "gpu_tools.ptx") {
  if (is_native) {
    native = load_native_answer(program.executable);
  } else {
    recorder = std::make_unique<Recorder>(program, device, printed, true, permissions);
  }
}

double scale_on_gpu(const Lesson& lesson, const Threshold& threshold) {
  const auto needed = static_cast<double>(timing_memory_factor * lesson.timed_mib << 20);
  double scale = threshold.scale.value_or(1);
  while (scale * needed > static_cast<double>(gpu_free_bytes())) {
    if (threshold.scale || scale <= least_part_of_timed_size) {
      throw Error("the GPU has only {} MiB free, and timing needs {:.0f}{}", gpu_free_bytes() >> 20,
                  scale * needed / (1 << 20),
                  threshold.scale && threshold.share != 0
                      ? " at the size that the threshold was set at"
                      : "");
    }
    scale /= 2;
  }
  return scale;
}

CaseResult run_on_gpu(Gpu& gpu, const Case& which, const Workload& workload, double threshold) {
  CaseResult result{which};
  try {
    GpuRun run(gpu, workload, result);
    run.run_once();
    if (which.timed && !result.wrong && result.faults.empty()) result.timing = run.time(threshold);
  } catch (const Halt& halt) {
    const Kind kind = halt.finding.kind;
    (which.large && (kind == Kind::limit || kind == Kind::timeout) ? result.waste : result.halt) =
        halt.finding;
  }
  return result;
}

}  // namespace warplab
