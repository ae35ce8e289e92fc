// Launches, and what a program can ask or set about a kernel.
#include <fmt/core.h>

#include <cstring>
#include <span>
#include <vector>

#include "device/launch_rules.hpp"
#include "runtime/channel.hpp"
#include "runtime/missing.hpp"
#include "runtime/registry.hpp"
#include "runtime/streams.hpp"

using namespace warplab;
using namespace warplab::runtime;

namespace {

/// What stands between `<<<` and `>>>`, and where.
struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
  CallStack stack;
};

thread_local std::vector<Configuration> configurations;
thread_local CallStack chevron_stack;

template <typename Body>
cudaError_t with_kernel(const void* function, Body body) {
  return enter([&] {
    const Symbol* kernel = registered(function);
    return kernel == nullptr ? cudaErrorInvalidDeviceFunction : body(*kernel);
  });
}

cudaError_t refusal(const Launch& launch, const KernelProperties& kernel) {
  if (const std::optional<Finding> fault = size_fault(launch, kernel)) {
    driver().report(*fault);
    const bool only_shared =
        launch.shared_bytes > static_cast<std::uint64_t>(kernel.max_dynamic_shared);
    return CUDART_VERSION >= 13000 || only_shared ? cudaErrorInvalidValue
                                                  : cudaErrorInvalidConfiguration;
  }
  if (const std::optional<Finding> fault = cluster_fault(launch, kernel)) {
    driver().report(*fault);
    return cudaErrorInvalidClusterSize;
  }
  if (!launch.cooperative) return cudaSuccess;
  const std::uint64_t fitting =
      static_cast<std::uint64_t>(driver().properties().multiprocessors) *
      driver().resident_blocks(launch.kernel, static_cast<int>(launch.block.count()),
                               launch.shared_bytes);
  if (launch.grid.count() <= fitting) return cudaSuccess;
  driver().report({.kind = Kind::launch,
                   .message = fmt::format(
                       "a cooperative launch has {} blocks, and only {} fit on this device at once",
                       launch.grid.count(), fitting),
                   .suggestion = "Size the grid with an occupancy query.",
                   .stack = launch.stack});
  return cudaErrorCooperativeLaunchTooLarge;
}

/// A kernel's fault is for a later call to return.
cudaError_t run_launch(const Launch& launch, const Queue& queue) {
  queue.enqueue(Enqueue::launch);
  if (const std::optional<Kind> fault = driver().launch(launch)) {
    break_device(*fault == Kind::misaligned ? cudaErrorMisalignedAddress
                 : *fault == Kind::crash    ? cudaErrorAssert
                                            : cudaErrorIllegalAddress);
  }
  return cudaSuccess;
}

/// The launch that a configuration asks for, without its arguments.
Launch launch_of(const Symbol& kernel, const KernelProperties& properties,
                 const cudaLaunchConfig_t& config) {
  const auto shape = [](const auto& sides) { return Dim3{sides.x, sides.y, sides.z}; };
  Launch launch{
      .kernel = kernel,
      .grid = shape(config.gridDim),
      .block = shape(config.blockDim),
      .shared_bytes = config.dynamicSmemBytes,
      .cluster = properties.cluster.value_or(properties.needs_cluster ? Dim3{0, 0, 0} : Dim3{})};
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative)
      launch.cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension &&
        shape(attribute.val.clusterDim) != Dim3{0, 0, 0})
      launch.cluster = shape(attribute.val.clusterDim);
  }
  return launch;
}

cudaError_t launch_kernel(const void* function, const cudaLaunchConfig_t& config,
                          void** arguments) {
  return with_kernel(function, [&](const Symbol& kernel) {
    const KernelProperties properties = driver().describe(kernel);
    Launch launch = launch_of(kernel, properties, config);
    launch.stack = chevron_stack.empty() ? call_stack() : std::exchange(chevron_stack, {});
    if (const cudaError_t error = refusal(launch, properties)) return error;
    for (const Extent& parameter : properties.parameters) {
      launch.arguments.resize(parameter.address + parameter.bytes);
      std::memcpy(&launch.arguments[parameter.address], *arguments++, parameter.bytes);
    }
    return on_stream(
        config.stream, [launch](const Queue& queue) { return run_launch(launch, queue); },
        launch.stack);
  });
}

/// The least and the most that an attribute may be set to.
std::pair<int, int> range_of(cudaFuncAttribute attribute, const Symbol& kernel) {
  const Machine device = driver().properties();
  const bool has_clusters = device.architecture.largest_cluster() > 1;
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      return {0, device.shared_per_block - driver().describe(kernel).static_shared};
    case cudaFuncAttributePreferredSharedMemoryCarveout: return {-1, 100};
    case cudaFuncAttributeNonPortableClusterSizeAllowed: return {0, has_clusters ? 1 : -1};
    case cudaFuncAttributeClusterSchedulingPolicyPreference:
      return {0, has_clusters ? int{cudaClusterSchedulingPolicyLoadBalancing} : -1};
    default: missing_call("this cudaFuncAttribute");
  }
}

/// For a question about the clusters of a launch.
template <typename Body>
cudaError_t about_clusters(int* result, const void* function, const cudaLaunchConfig_t* config,
                           Body body) {
  return with_kernel(function, [&](const Symbol& kernel) {
    if (result == nullptr || config == nullptr) return cudaErrorInvalidValue;
    const KernelProperties properties = driver().describe(kernel);
    if (properties.max_cluster_blocks == 1) return cudaErrorNotSupported;
    return body(launch_of(kernel, properties, *config), properties);
  });
}

}  // namespace

WARPLAB_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                                    cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream, call_stack()});
  return 0;
}

WARPLAB_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block,
                                                      std::size_t* shared_bytes,
                                                      cudaStream_t* stream) {
  if (configurations.empty()) return cudaErrorMissingConfiguration;
  *grid = configurations.back().grid;
  *block = configurations.back().block;
  *shared_bytes = configurations.back().shared_bytes;
  *stream = configurations.back().stream;
  chevron_stack = std::move(configurations.back().stack);
  configurations.pop_back();
  return cudaSuccess;
}

// Since CUDA 13, `<<<>>>` goes through these two. Our handle is the host function's address.
WARPLAB_EXPORT cudaError_t __cudaGetKernel(const void** handle, const void* function) {
  *handle = function;
  return cudaSuccess;
}

WARPLAB_EXPORT cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block,
                                              void** arguments, std::size_t shared_bytes,
                                              cudaStream_t stream) {
  return launch_kernel(handle, {grid, block, shared_bytes, stream}, arguments);
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(function, {grid, block, shared_bytes, stream}, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared_bytes,
                                        cudaStream_t stream) {
  cudaLaunchAttribute together{cudaLaunchAttributeCooperative};
  together.val.cooperative = 1;
  return launch_kernel(function, {grid, block, shared_bytes, stream, &together, 1}, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  if (config == nullptr) return enter([] { return cudaErrorInvalidValue; });
  return launch_kernel(function, *config, arguments);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  return with_kernel(function, [&](const Symbol& kernel) {
    const KernelProperties known = driver().describe(kernel);
    const Machine device = driver().properties();
    *attributes = {};
    attributes->sharedSizeBytes = known.static_shared;
    attributes->localSizeBytes = known.local_bytes;
    attributes->maxThreadsPerBlock = known.max_threads;
    attributes->numRegs = known.registers;
    attributes->ptxVersion = known.architecture;
    attributes->binaryVersion = device.architecture.number;
    attributes->maxDynamicSharedSizeBytes = known.max_dynamic_shared;
    attributes->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    attributes->clusterDimMustBeSet = known.needs_cluster;
    if (known.cluster) {
      attributes->requiredClusterWidth = static_cast<int>(known.cluster->x);
      attributes->requiredClusterHeight = static_cast<int>(known.cluster->y);
      attributes->requiredClusterDepth = static_cast<int>(known.cluster->z);
    }
    attributes->nonPortableClusterSizeAllowed = known.max_cluster_blocks > portable_cluster_blocks;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return with_kernel(function, [&](const Symbol& kernel) {
    const auto [least, most] = range_of(attribute, kernel);
    if (value < least || value > most) return cudaErrorInvalidValue;
    driver().set_attribute({kernel, attribute, value});
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function,
                                                          int threads, std::size_t shared_bytes) {
  return with_kernel(function, [&](const Symbol& kernel) {
    *blocks = driver().resident_blocks(kernel, threads, shared_bytes);
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* function, int threads, std::size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes, const void* function,
                                                      int blocks, int threads) {
  return with_kernel(function, [&](const Symbol& kernel) {
    const auto fits = [&](int shared) {
      return driver().resident_blocks(kernel, threads, shared) >= blocks;
    };
    if (blocks <= 0 || !fits(0)) return cudaErrorInvalidValue;
    int most = 0;
    for (int step = 1 << 20; step > 0; step /= 2) {
      if (most + step <= driver().describe(kernel).max_dynamic_shared && fits(most + step))
        most += step;
    }
    *bytes = most;
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function,
                                           const cudaLaunchConfig_t* config) {
  return about_clusters(clusters, function, config,
                        [&](const Launch& launch, const KernelProperties& kernel) {
                          if (cluster_fault(launch, kernel)) return cudaErrorInvalidClusterSize;
                          *clusters = driver().resident_clusters(launch);
                          return cudaSuccess;
                        });
}

/// As on a GPU, and against the manual, `__cluster_dims__` plays no part.
cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* function,
                                                 const cudaLaunchConfig_t* config) {
  return about_clusters(
      blocks, function, config, [&](Launch launch, const KernelProperties& kernel) {
        const int bound =
            kernel.cluster_bound != 0 ? kernel.cluster_bound : kernel.max_cluster_blocks;
        const int most = std::min(bound, kernel.max_cluster_blocks);
        launch.grid = launch.cluster =
            kernel.cluster.value_or(Dim3{static_cast<std::uint32_t>(most)});
        *blocks = driver().resident_clusters(launch) == 0 ? 0 : most;
        return cudaSuccess;
      });
}
