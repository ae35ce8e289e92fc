// Launches, and what a program can ask or set about a kernel.
#include <fmt/core.h>

#include <cstring>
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
  if (std::optional<Finding> fault = launch_fault(launch, kernel)) {
    driver().report(std::move(*fault));
    const bool only_shared =
        launch.shared_bytes > static_cast<std::uint64_t>(kernel.max_dynamic_shared);
    return CUDART_VERSION >= 13000 || only_shared ? cudaErrorInvalidValue
                                                  : cudaErrorInvalidConfiguration;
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

cudaError_t launch_kernel(const void* function, dim3 grid, dim3 block, void** arguments,
                          std::size_t shared_bytes, cudaStream_t stream, bool cooperative) {
  return with_kernel(function, [&](const Symbol& kernel) {
    Launch launch{kernel,
                  {grid.x, grid.y, grid.z},
                  {block.x, block.y, block.z},
                  shared_bytes,
                  {},
                  cooperative,
                  chevron_stack.empty() ? call_stack() : std::exchange(chevron_stack, {})};
    const KernelProperties properties = driver().describe(kernel);
    if (const cudaError_t error = refusal(launch, properties)) return error;
    for (const Extent& parameter : properties.parameters) {
      launch.arguments.resize(parameter.address + parameter.bytes);
      std::memcpy(&launch.arguments[parameter.address], *arguments++, parameter.bytes);
    }
    return on_stream(
        stream, [launch](const Queue& queue) { return run_launch(launch, queue); }, launch.stack);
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
  return launch_kernel(handle, grid, block, arguments, shared_bytes, stream, false);
}

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t stream) {
  return launch_kernel(function, grid, block, arguments, shared_bytes, stream, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, std::size_t shared_bytes,
                                        cudaStream_t stream) {
  return launch_kernel(function, grid, block, arguments, shared_bytes, stream, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  bool cooperative = false;
  for (unsigned index = 0; index < config->numAttrs; ++index) {
    const cudaLaunchAttribute& attribute = config->attrs[index];
    cooperative = cooperative || (attribute.id == cudaLaunchAttributeCooperative &&
                                  attribute.val.cooperative != 0);
    if (attribute.id == cudaLaunchAttributeClusterDimension)
      missing_call("cudaLaunchAttributeClusterDimension");
  }
  return launch_kernel(function, config->gridDim, config->blockDim, arguments,
                       config->dynamicSmemBytes, config->stream, cooperative);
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
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  return with_kernel(function, [&](const Symbol& kernel) {
    const bool sizes_shared = attribute == cudaFuncAttributeMaxDynamicSharedMemorySize;
    if (!sizes_shared && attribute != cudaFuncAttributePreferredSharedMemoryCarveout)
      missing_call("this cudaFuncAttribute");
    const int most = sizes_shared ? driver().properties().shared_per_block -
                                        driver().describe(kernel).static_shared
                                  : 100;
    if (value < (sizes_shared ? 0 : -1) || value > most) return cudaErrorInvalidValue;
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
