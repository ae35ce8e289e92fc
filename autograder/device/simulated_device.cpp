#include "device/simulated_device.hpp"

#include <algorithm>
#include <cstring>

#include "device/garbage.hpp"
#include "device/launch_rules.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "ptx/reader.hpp"
#include "simulator/machine.hpp"

namespace warplab {
namespace {

/// Registers go to a warp in units of 256.
int registers_per_warp(int per_thread) {
  return static_cast<int>(round_up(std::max(per_thread, 1), 8)) * warp_size;
}

}  // namespace

SimulatedDevice::SimulatedDevice(Program program, std::uint64_t memory_bytes)
    : program_(std::move(program)), memory_bytes_(memory_bytes) {
  for (const CompiledModule& module : program_.modules) {
    try {
      modules_.emplace_back(ptx::read(read_file(module.ptx_file)), memory_,
                            [&](const std::string& file) { return program_.is_own(file); });
    } catch (const ptx::SyntaxError& error) {
      throw Halt(
          {.kind = Kind::unsupported,
           .message = fmt::format("the simulator cannot read nvcc's output: {}", error.what())});
    }
  }
  if (memory_.bytes_in_use() > memory_bytes_) {
    throw Halt({.kind = Kind::limit,
                .message = fmt::format(
                    "the `__device__` variables take {} bytes, and the simulator has {}",
                    grouped(memory_.bytes_in_use()), grouped(memory_bytes_))});
  }
  restart_analysis();
}

void SimulatedDevice::restart_analysis() {
  faults_ = {};
  spills_.clear();
  bounds_ = std::make_unique<Bounds>(memory_, faults_);
  costs_.restart();
  technique_watch_.restart();
  environment_.observers = {&order_,       &races_,       &unknown_values_,
                            &sync_misuse_, bounds_.get(), &costs_};
}

void SimulatedDevice::watch_techniques() {
  environment_.observers.push_back(&technique_watch_);
}

DeviceProperties SimulatedDevice::properties() const {
  return {.name = "warplab simulator",
          .major = program_.architecture / 10,
          .minor = program_.architecture % 10,
          .multiprocessors = sim::multiprocessors,
          .threads_per_multiprocessor = sim::threads_per_multiprocessor,
          .blocks_per_multiprocessor = sim::blocks_per_multiprocessor,
          .shared_per_multiprocessor = sim::shared_per_multiprocessor,
          .shared_per_block_optin = sim::shared_per_multiprocessor,
          .l2_bytes = 1 << 20,
          .memory_bytes = memory_bytes_};
}

const sim::Kernel& SimulatedDevice::kernel(const Symbol& symbol) {
  const sim::Kernel* found = modules_.at(symbol.module).kernel(symbol.name);
  if (found == nullptr) throw Error("the program has no kernel {}", symbol.name);
  return *found;
}

bool SimulatedDevice::may_abort(const Symbol& symbol) {
  return std::ranges::any_of(kernel(symbol).ops, [](const sim::Op& op) {
    return op.action == sim::Action::trap ||
           (op.action == sim::Action::service && op.service == sim::Service::assertion);
  });
}

KernelResources SimulatedDevice::resources(const Symbol& symbol) const {
  return program_.modules.at(symbol.module).kernels.at(symbol.name);
}

KernelProperties SimulatedDevice::describe(const Symbol& symbol) {
  const sim::Kernel& decoded = kernel(symbol);
  const KernelResources used = resources(symbol);
  const int static_shared = static_cast<int>(decoded.shared.static_bytes);
  int max_threads =
      std::min(max_block_threads, registers_per_multiprocessor /
                                      registers_per_warp(used.registers) / 4 * 4 * warp_size);
  if (decoded.entry->max_threads != 0)
    max_threads = std::min(max_threads, static_cast<int>(decoded.entry->max_threads));
  const auto limit =
      dynamic_shared_limits_.try_emplace(symbol, default_shared_per_block - static_shared).first;
  return {decoded.parameters, static_shared, used.registers,       used.stack_bytes,
          max_threads,        limit->second, program_.architecture};
}

void SimulatedDevice::set_attribute(const SetAttribute& setting) {
  if (setting.attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    dynamic_shared_limits_[setting.kernel] = setting.value;
  }
}

int SimulatedDevice::resident_blocks(const Symbol& symbol, int threads,
                                     std::uint64_t shared_bytes) {
  const KernelProperties needs = describe(symbol);
  if (threads <= 0 || threads > needs.max_threads || shared_bytes > sim::shared_per_multiprocessor)
    return 0;
  const int warps = (threads + warp_size - 1) / warp_size;
  const int shared = static_cast<int>(round_up(needs.static_shared + shared_bytes, 256));
  return std::min({sim::blocks_per_multiprocessor,
                   sim::threads_per_multiprocessor / (warps * warp_size),
                   registers_per_multiprocessor / (warps * registers_per_warp(needs.registers)),
                   sim::shared_per_multiprocessor / std::max(shared, 1)});
}

std::optional<Extent> SimulatedDevice::variable(const Symbol& symbol) {
  const sim::Region* region = modules_.at(symbol.module).variable(symbol.name);
  return region == nullptr ? std::nullopt : std::optional(region->extent);
}

Address SimulatedDevice::allocate(std::uint64_t bytes, const std::string& name, int misalignment) {
  return memory_.allocate(bytes, name, misalignment).extent.address;
}

std::pair<sim::Region&, std::uint64_t> SimulatedDevice::locate(Extent extent) {
  sim::Region* region = memory_.find(extent.address);
  if (region == nullptr || !region->extent.holds(extent.address, extent.bytes)) {
    throw Error("{} bytes at {:#x} are not in an allocation", extent.bytes, extent.address);
  }
  return {*region, extent.address - region->extent.address};
}

void SimulatedDevice::release(Address address) {
  sim::Region& region = locate({address, 0}).first;
  environment_.notify(&sim::Observer::on_release, region);
  memory_.release(region);
}

void SimulatedDevice::write(Address address, std::span<const std::uint8_t> bytes) {
  const auto [region, offset] = locate({address, bytes.size()});
  std::ranges::copy(bytes, region.data + offset);
  unknown_values_.written(region, offset, bytes.size());
}

void SimulatedDevice::read(Address address, std::span<std::uint8_t> bytes) {
  const auto [region, offset] = locate({address, bytes.size()});
  check_result({address, bytes.size()});
  std::copy_n(region.data + offset, bytes.size(), bytes.begin());
}

void SimulatedDevice::check_result(Extent extent) {
  const auto [region, offset] = locate(extent);
  unknown_values_.check_output(region, offset, extent.bytes);
}

void SimulatedDevice::copy(Address to, Address from, std::uint64_t bytes) {
  const auto [target, to_offset] = locate({to, bytes});
  const auto [source, from_offset] = locate({from, bytes});
  std::memmove(target.data + to_offset, source.data + from_offset, bytes);
  unknown_values_.copied(target, to_offset, source, from_offset, bytes);
}

void SimulatedDevice::fill(const Fill& fill) {
  for (std::uint64_t row = 0; row < fill.rows; ++row) {
    const auto [region, offset] = locate({fill.row.address + row * fill.pitch, fill.row.bytes});
    std::memset(region.data + offset, fill.value, fill.row.bytes);
    unknown_values_.written(region, offset, fill.row.bytes);
  }
}

void SimulatedDevice::poison(Extent extent, std::uint64_t seed) {
  const auto [region, offset] = locate(extent);
  std::uint8_t* const bytes = region.data + offset;
  for (std::uint64_t at = 0; at < extent.bytes; ++at)
    bytes[at] = garbage_byte(seed, extent.address + at);
}

bool SimulatedDevice::untouched(Extent extent) {
  const auto [region, offset] = locate(extent);
  return !region.initialized && unknown_values_.bytes_of(region).untouched(offset, extent.bytes);
}

std::optional<Address> SimulatedDevice::first_unwritten(Extent extent) {
  const auto [region, offset] = locate(extent);
  const auto found = unknown_values_.bytes_of(region).find(offset, extent.bytes, false);
  return found ? std::optional(region.extent.address + *found) : std::nullopt;
}

void SimulatedDevice::launch(const Launch& launch) {
  if (auto fault = launch_fault(launch, describe(launch.kernel)))
    return faults_.add(std::move(*fault));
  const sim::Kernel& decoded = kernel(launch.kernel);
  if (const int spilled = resources(launch.kernel).spill_bytes; spilled > 0 && decoded.site->own) {
    add_finding(
        spills_,
        {.kind = Kind::local_memory,
         .where = decoded.site->where,
         .message = fmt::format("`{}` needs more registers than it may have, so each thread "
                                "spills {} bytes to local memory",
                                decoded.name, spilled),
         .suggestion = "Keep fewer values alive at once, or loosen its launch bounds.",
         .advice = true});
  }
  sim::run(decoded, launch, environment_);
}

}  // namespace warplab
