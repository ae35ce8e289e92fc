#include "device/device.hpp"

namespace warplab {
namespace {

struct StepRunner {
  Device& device;
  bool concurrent;  ///< Work in one stream cannot race, so the device is spared the search.

  void operator()(const Launch& step) const { device.launch(step); }
  void operator()(const Fill& step) const { device.fill(step); }
  void operator()(const Upload& step) const { device.write(step.address, step.bytes); }
  void operator()(const DeviceCopy& step) const {
    device.copy(step.to, step.from.address, step.from.bytes);
  }
  void operator()(const SetAttribute& step) const { device.set_attribute(step); }
  void operator()(const Release& step) const { device.release(step.address); }
  void operator()(const Enqueue& step) const {
    if (concurrent) device.enqueue(step);
  }
  void operator()(const Sync& step) const {
    if (concurrent) device.synchronize(step);
  }
};

bool uses_several_streams(const Plan& plan) {
  const Enqueue* previous = nullptr;
  for (const Step& step : plan) {
    const auto* call = std::get_if<Enqueue>(&step);
    if (call == nullptr) continue;
    if (previous != nullptr && previous->stream.id != call->stream.id) return true;
    previous = call;
  }
  return false;
}

}  // namespace

void replay(const Plan& plan, Device& device) {
  const StepRunner runner{device, uses_several_streams(plan)};
  try {
    for (const Step& step : plan) std::visit(runner, step);
  } catch (...) {
    runner(Sync{Sync::host_waits_for_device});
    throw;
  }
  runner(Sync{Sync::host_waits_for_device});
}

}  // namespace warplab
