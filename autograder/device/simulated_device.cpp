#include "device/simulated_device.hpp"

#include <algorithm>
#include <cstring>

#include "device/garbage.hpp"
#include "device/launch_rules.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/parallel.hpp"
#include "model/text.hpp"
#include "ptx/reader.hpp"

namespace warplab {

SimulatedDevice::SimulatedDevice(Program program, const Machine& shown, const Machine& target,
                                 Extent heap)
    : program_(std::move(program)),
      shown_(shown.running(program_.architecture)),
      target_(target),
      memory_(heap) {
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
  if (memory_.bytes_in_use() > shown_.memory_bytes) {
    throw Halt({.kind = Kind::limit,
                .message = fmt::format(
                    "the `__device__` variables take {} bytes, and the simulator has {}",
                    grouped(memory_.bytes_in_use()), grouped(shown_.memory_bytes))});
  }
}

const sim::Kernel& SimulatedDevice::kernel(const Symbol& symbol) {
  const sim::Kernel* found = modules_.at(symbol.module).kernel(symbol.name);
  if (found == nullptr) throw Error("the program has no kernel {}", symbol.name);
  return *found;
}

KernelProperties SimulatedDevice::describe(const Symbol& symbol) {
  const sim::Kernel& decoded = kernel(symbol);
  const KernelResources used = program_.modules.at(symbol.module).kernels.at(symbol.name);
  const int static_shared = static_cast<int>(decoded.shared.static_bytes);
  int max_threads = shown_.most_threads(used.registers);
  if (decoded.entry->max_threads != 0)
    max_threads = std::min(max_threads, static_cast<int>(decoded.entry->max_threads));
  const auto limit =
      dynamic_shared_limits_.try_emplace(symbol, default_shared_per_block - static_shared).first;
  return with_cluster_rules({decoded.parameters, static_shared, used.registers, used.stack_bytes,
                             max_threads, limit->second, program_.architecture.number, std::nullopt,
                             shown_.max_cluster_blocks(allows_large_clusters_[symbol])},
                            *decoded.entry);
}

void SimulatedDevice::set_attribute(const SetAttribute& setting) {
  if (setting.attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    dynamic_shared_limits_[setting.kernel] = setting.value;
  } else if (setting.attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
    allows_large_clusters_[setting.kernel] = setting.value != 0;
  }
}

int SimulatedDevice::resident_blocks(const Symbol& symbol, int threads,
                                     std::uint64_t shared_bytes) {
  return shown_.occupancy(describe(symbol), threads, shared_bytes).blocks;
}

int SimulatedDevice::resident_clusters(const Launch& launch) {
  return shown_.resident_clusters(
      static_cast<int>(launch.cluster.count()),
      resident_blocks(launch.kernel, static_cast<int>(launch.block.count()), launch.shared_bytes));
}

std::optional<Extent> SimulatedDevice::variable(const Symbol& symbol) {
  const sim::Region* region = modules_.at(symbol.module).variable(symbol.name);
  return region == nullptr ? std::nullopt : std::optional(region->extent);
}

Address SimulatedDevice::allocate(std::uint64_t bytes, const std::string& name, int misalignment) {
  return memory_.allocate(bytes, name, misalignment).extent.address;
}

sim::Span SimulatedDevice::locate(Extent extent) {
  sim::Region* region = memory_.find(extent.address);
  if (region == nullptr || !region->extent.holds(extent.address, extent.bytes)) {
    throw Error("{} bytes at {:#x} are not in an allocation", extent.bytes, extent.address);
  }
  return {*region, extent.address - region->extent.address, extent.bytes};
}

void SimulatedDevice::release(Address address) {
  sim::Region& region = locate({address, 0}).region;
  environment_.notify(&sim::Observer::on_release, region);
  memory_.release(region);
}

void SimulatedDevice::write(Address address, std::span<const std::uint8_t> bytes) {
  const sim::Span target = locate({address, bytes.size()});
  std::ranges::copy(bytes, target.data().begin());
  environment_.notify(&sim::Observer::on_host_write, target);
}

void SimulatedDevice::read(Address address, std::span<std::uint8_t> bytes) {
  const sim::Span source = locate({address, bytes.size()});
  std::ranges::copy(source.data(), bytes.begin());
  environment_.notify(&sim::Observer::on_host_read, source);
}

void SimulatedDevice::copy(Address to, Address from, std::uint64_t bytes) {
  const sim::Span target = locate({to, bytes});
  const sim::Span source = locate({from, bytes});
  std::memmove(target.data().data(), source.data().data(), bytes);
  environment_.notify(&sim::Observer::on_host_copy, target, source);
}

void SimulatedDevice::fill(const Fill& fill) {
  for (std::uint64_t row = 0; row < fill.rows; ++row) {
    const sim::Span target = locate({fill.row.address + row * fill.pitch, fill.row.bytes});
    std::ranges::fill(target.data(), fill.value);
    environment_.notify(&sim::Observer::on_host_write, target);
  }
}

void SimulatedDevice::poison(Extent extent, std::uint64_t seed) {
  const std::span<std::uint8_t> bytes = locate(extent).data();
  for_each_piece(extent.bytes, 2 << 20, [&](std::uint64_t start, std::uint64_t count) {
    fill_with_garbage(&bytes[start], count, extent.address + start, seed);
  });
}

void SimulatedDevice::launch(const Launch& launch) {
  const KernelProperties needs = describe(launch.kernel);
  if (const auto fault = size_fault(launch, needs)) throw Halt(*fault);
  if (const auto fault = cluster_fault(launch, needs)) throw Halt(*fault);
  const int each =
      target_.occupancy(needs, static_cast<int>(launch.block.count()), launch.shared_bytes).blocks;
  const auto resident = static_cast<std::uint64_t>(std::max(each, 1)) * target_.multiprocessors;
  sim::Grid grid{kernel(launch.kernel), launch, shown_.multiprocessors, resident};
  if (const std::uint64_t most = environment_.excerpt_blocks;
      most != 0 && launch.grid.count() > most)
    grid.excerpt = grid.spread_clusters(most);
  sim::run(grid, environment_);
}

}  // namespace warplab
