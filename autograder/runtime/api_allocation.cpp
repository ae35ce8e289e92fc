// Getting and freeing memory.
#include <fmt/core.h>

#include <set>

#include "runtime/channel.hpp"
#include "runtime/registry.hpp"
#include "runtime/streams.hpp"

using namespace warplab;
using namespace warplab::runtime;

namespace {

constexpr std::uint64_t pitch_alignment = 512;

cudaError_t allocate(void** pointer, std::size_t bytes, MemoryKind kind) {
  return enter([&] {
    if (pointer == nullptr) return cudaErrorInvalidValue;
    *pointer = bytes == 0 ? nullptr : pointer_to(driver().allocate(bytes, kind));
    return bytes != 0 && *pointer == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
  });
}

/// The live allocations that were made in a stream.
std::set<Address>& pooled() {
  static auto& all = *new std::set<Address>;  // Outlives the program's destructors.
  return all;
}

/// Without a stream, freeing waits for the whole device. For memory from a pool it waits for
/// nothing, as if it were in a stream of its own.
void order_release(Extent memory, const Queue* queue) {
  const bool from_pool = pooled().erase(memory.address) != 0;
  if (queue != nullptr) return queue->enqueue(Enqueue::release, memory);
  if (!from_pool) return driver().synchronize({Sync::host_waits_for_device});
  const Queue alone{.stream = {new_handle(), false}, .stack = call_stack()};
  alone.enqueue(Enqueue::release, memory);
  alone.drain();
}

cudaError_t release(void* pointer, bool pinned, const Queue* queue = nullptr) {
  return enter([&] {
    if (pointer == nullptr) return cudaSuccess;
    const std::optional<Allocation> found = driver().find(address_of(pointer));
    if (found && found->extent.address == address_of(pointer) &&
        (found->kind == MemoryKind::pinned) == pinned) {
      order_release(found->extent, queue);
      driver().release(address_of(pointer));
      return cudaSuccess;
    }
    driver().report(
        {.kind = Kind::out_of_bounds,
         .message =
             fmt::format("this frees a pointer that is not the start of a live allocation {}",
                         pinned ? "of pinned memory" : "on the device"),
         .suggestion =
             "Free each pointer once, as it was given, with the call that matches its allocation.",
         .stack = call_stack()});
    return cudaErrorInvalidValue;
  });
}

template <typename T, typename Part>
cudaError_t describe_symbol(T* result, const void* symbol, Part part) {
  return enter([&] {
    if (registered(symbol) == nullptr) return cudaErrorInvalidSymbol;
    *result = part(driver().variable(*registered(symbol)));
    return cudaSuccess;
  });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, MemoryKind::device);
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  refuse_capture(stream, "cudaMallocAsync in a graph");
  return on_stream(stream, [=](const Queue& queue) {
    const cudaError_t error = allocate(pointer, bytes, MemoryKind::device);
    if (error != cudaSuccess || bytes == 0) return error;
    pooled().insert(address_of(*pointer));
    queue.enqueue(Enqueue::allocation, {address_of(*pointer), bytes});
    return cudaSuccess;
  });
}

/// Pools only make allocating faster, so one empty handle stands for the device's own.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  if (device != 0) return cudaSetDevice(device);
  return answer(pool, [] { return static_cast<cudaMemPool_t>(pointer_to(1)); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return cudaDeviceGetDefaultMemPool(pool, device);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t /*pool*/,
                                    cudaStream_t stream) {
  return cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate(pointer, bytes, MemoryKind::managed);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, MemoryKind::pinned);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  return allocate(pointer, bytes, MemoryKind::pinned);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  *pitch = round_up(width, pitch_alignment);
  return allocate(pointer, *pitch * height, MemoryKind::device);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* array, cudaExtent extent) {
  array->xsize = extent.width;
  array->ysize = extent.height;
  return cudaMallocPitch(&array->ptr, &array->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaFree(void* pointer) {
  return release(pointer, false);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  refuse_capture(stream, "cudaFreeAsync in a graph");
  return on_stream(stream, [=](const Queue& queue) { return release(pointer, false, &queue); });
}

cudaError_t cudaFreeHost(void* pointer) {
  return release(pointer, true);
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  return enter([&] {
    const std::optional<Allocation> found = driver().find(address_of(pointer));
    if (found && found->extent.holds(address_of(pointer), 1))
      return cudaErrorHostMemoryAlreadyRegistered;
    driver().pin({address_of(pointer), bytes});
    return cudaSuccess;
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return release(pointer, true);
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
  return enter([&] {
    *device = host;
    return driver().find(address_of(host)) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return answer(attributes, [&] {
    cudaPointerAttributes known{};
    void* const same = pointer_to(address_of(pointer));
    const std::optional<Allocation> found = driver().find(address_of(pointer));
    known.type = !found                              ? cudaMemoryTypeUnregistered
                 : found->kind == MemoryKind::device ? cudaMemoryTypeDevice
                 : found->kind == MemoryKind::pinned ? cudaMemoryTypeHost
                                                     : cudaMemoryTypeManaged;
    known.device = found ? 0 : cudaInvalidDeviceId;
    known.devicePointer = found ? same : nullptr;
    known.hostPointer = known.type == cudaMemoryTypeDevice ? nullptr : same;
    return known;
  });
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return enter([&] {
    *free = driver().free_bytes();
    *total = driver().properties().memory_bytes;
    return cudaSuccess;
  });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return describe_symbol(pointer, symbol, [](Extent extent) { return pointer_to(extent.address); });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return describe_symbol(bytes, symbol, [](Extent extent) { return extent.bytes; });
}
