#include "harness/gpu_run.hpp"

#include <fmt/core.h>

#include <optional>

#include "device/garbage.hpp"
#include "device/timed_copy.hpp"

namespace warplab {
namespace {

constexpr int warm_up_calls = 3;
constexpr int elements_changed = 64;

GpuMemory copy_on_gpu(std::span<const std::uint8_t> bytes) {
  GpuMemory memory(bytes.size());
  GpuTools::upload(memory.address(), bytes);
  return memory;
}

/// Draws a few elements again. Only reading all of the input can tell it from what it was.
void change_a_little(Part& part, std::uint64_t seed) {
  for (int turn = 0; turn < elements_changed && part.bytes != 0; ++turn) {
    const std::uint64_t offset =
        noise(seed, turn) % (part.bytes / part.element_bytes) * part.element_bytes;
    part.draw({&part.host[offset], part.element_bytes}, noise(~seed, turn));
  }
}

}  // namespace

GpuRun::GpuRun(BackEnd<GpuDevice>& back_end, const Workload& workload, GpuTurn* turn)
    : device_(back_end.device), recorder_(back_end.recorder), workload_(workload), turn_(turn) {
  workload.place(device_, recorder_);
}

void GpuRun::on_host(const std::function<void()>& work) const {
  std::optional<GpuTurn::Away> away;
  if (turn_ != nullptr) away.emplace(*turn_);
  work();
}

void GpuRun::keep_reference(const Part& output, const Expected& expected) {
  first_.outputs.try_emplace(&output, copy_on_gpu(expected.bytes), expected.near);
}

void GpuRun::run_once() {
  on_host([&] {
    workload_.draw_inputs(~workload_.seed);
    workload_.for_each_part(false,
                            [](const Storage&, Part& part) { part.host.resize(part.bytes); });
  });
  workload_.load(device_);
  first_ = keep_inputs();
  recording_ = recorder_.call(workload_.words());
  replay(recording_.plan, device_);
  device_.finish();
  check_untouched(first_);
  workload_.read_outputs(device_);
}

GpuRun::Variant GpuRun::keep_inputs() const {
  Variant variant;
  workload_.for_each_part(true, [&](const Storage&, const Part& part) {
    variant.inputs.push_back(copy_on_gpu(part.host));
  });
  return variant;
}

void GpuRun::add_references(Variant& variant) const {
  workload_.for_each_part(false, [&](const Storage&, const Part& part) {
    if (variant.outputs.contains(&part)) return;
    Expected expected;
    on_host([&] { expected = part.reference(); });
    variant.outputs.try_emplace(&part, copy_on_gpu(expected.bytes), expected.near);
  });
}

std::vector<GpuRun::Variant> GpuRun::make_variants() {
  std::vector<Variant> variants;
  add_references(variants.emplace_back(std::move(first_)));
  workload_.for_each_part(
      true, [&](const Storage&, Part& part) { change_a_little(part, workload_.seed); });
  add_references(variants.emplace_back(keep_inputs()));
  on_host([&] { workload_.draw_inputs(workload_.seed + 1); });
  add_references(variants.emplace_back(keep_inputs()));
  return variants;
}

void GpuRun::check_untouched(const Variant& variant) const {
  const auto trespass = [](const std::string& what) {
    return Halt({Kind::wrong_output, {}, "a kernel changes " + what, "Write to the output only."});
  };
  auto original = variant.inputs.begin();
  workload_.for_each_part(true, [&](const Storage& storage, const Part& part) {
    if (!device_.tools().equals(storage.extent(part), original++->address()))
      throw trespass("the input in `" + storage.name + "`");
  });
  for (const auto& storage : workload_.storages) {
    for (const Extent& gap : storage->gaps()) {
      if (!device_.tools().is_garbage(gap, workload_.seed))
        throw trespass("a part of `" + storage->name + "` that is not the output");
    }
  }
}

void GpuRun::check_outputs(const Variant& variant) const {
  const GpuTools& tools = device_.tools();
  workload_.for_each_part(false, [&](const Storage& storage, const Part& part) {
    const auto& [expected, near] = variant.outputs.at(&part);
    if (near ? tools.is_near(storage.extent(part), expected.address(), workload_.seed)
             : tools.equals(storage.extent(part), expected.address()))
      return;
    throw Halt({Kind::wrong_output,
                {},
                fmt::format("`{}` is right after the first call, and wrong after a later one",
                            storage.name),
                "Each call must do all the work. Look for `static` or `__device__` state that an "
                "earlier call left behind."});
  });
}

Measurement GpuRun::time(double threshold) {
  const std::vector<Variant> variants = make_variants();
  const std::uint64_t moved =
      workload_.moved_bytes.value_or(workload_.bytes_of(true) + workload_.bytes_of(false));
  const GpuTools& tools = device_.tools();
  const GpuTurn::Alone alone(*turn_);  // First, so that those who wait hold no copy buffers.
  TimedCopy copy(tools, moved, workload_.seed);
  GpuStopwatch plan_watch;
  std::uint64_t calls = 0;

  const auto take_sample = [&] {
    const Variant& variant = variants[noise(workload_.seed, ++calls) % variants.size()];
    recording_ = recorder_.call(workload_.words());
    // From here on nothing waits, so the GPU is still busy when the plan's launches reach it.
    auto input = variant.inputs.begin();
    workload_.for_each_part(true, [&](const Storage& storage, const Part& part) {
      GpuTools::copy(storage.extent(part).address, input++->extent());
    });
    workload_.poison_writable(device_);
    tools.cool_cache();
    copy.run();
    tools.cool_cache();
    plan_watch.start();
    replay(recording_.plan, device_);
    plan_watch.stop();
    device_.finish();
    check_untouched(variant);
    check_outputs(variant);
    return Sample{plan_watch.seconds(), copy.seconds()};
  };
  for (int call = 0; call < warm_up_calls; ++call) take_sample();
  return measure(take_sample, moved, threshold, [&] { return tools.is_shared(); });
}

}  // namespace warplab
