// Copies and memsets. The two forms of each do the same work, and differ in what they wait for.
#include <fmt/core.h>

#include <cstring>

#include "model/text.hpp"
#include "runtime/host_buffers.hpp"
#include "runtime/missing.hpp"
#include "runtime/registry.hpp"
#include "runtime/streams.hpp"

using namespace warplab;
using namespace warplab::runtime;
using std::size_t;

namespace {

/// One end of a copy: rows that start `pitch` bytes apart, in planes of `plane_rows` rows.
struct Rows {
  Address start = 0;
  std::uint64_t pitch = 0;
  std::uint64_t plane_rows = 0;

  /// Counts through the rows of a box, plane by plane.
  [[nodiscard]] Address row(cudaExtent box, std::uint64_t index) const {
    return start + (index / box.height * plane_rows + index % box.height) * pitch;
  }

  [[nodiscard]] Extent span(cudaExtent box) const {
    return {start, row(box, box.height * box.depth - 1) + box.width - start};
  }
};

/// What one end of a call lies in.
struct End {
  std::optional<MemoryKind> kind;  ///< Nothing for the host's pageable memory.
  bool on_device = false;          ///< The call treats it as the device's.

  [[nodiscard]] bool pageable() const { return !kind; }
  [[nodiscard]] bool in_host_memory() const { return !kind || kind == MemoryKind::pinned; }
};

Finding overrun(const char* role, Extent extent, Extent array, const std::string& name) {
  return {.kind = Kind::out_of_bounds,
          .message =
              fmt::format("the {} of this call is {} bytes from byte {} of {}, which has {} bytes",
                          role, grouped(extent.bytes), grouped(extent.address - array.address),
                          name, grouped(array.bytes)),
          .suggestion = "Sizes are in bytes, and an offset to a typed pointer is in elements."};
}

/// Gives nothing, after a report, if the end is out of bounds. `role` is "destination" or "source".
std::optional<End> check_end(Extent extent, bool must_be_on_device, const char* role,
                             const Queue& queue) {
  must_be_on_device = must_be_on_device || driver().is_device_address(extent.address);
  std::optional<Allocation> found = driver().find(extent.address);
  if (found && found->kind == MemoryKind::pinned && !found->extent.holds(extent.address, 1))
    found.reset();
  Finding fault;
  if (found) {
    if (found->extent.holds(extent.address, extent.bytes))
      return End{found->kind, must_be_on_device || found->kind != MemoryKind::pinned};
    fault = overrun(role, extent, found->extent, found->name);
  } else if (must_be_on_device || extent.address == 0) {
    fault = {
        .kind = Kind::out_of_bounds,
        .message = fmt::format("the {} of this call is in no live allocation on the device", role),
        .suggestion =
            "The destination comes first. Check the direction, and that the memory "
            "is still allocated."};
  } else {
    const std::optional<HostBuffer> buffer = host_buffer_at(extent.address);
    if (!buffer || buffer->extent.holds(extent.address, extent.bytes)) return End{};
    fault = overrun(role, extent, buffer->extent, buffer->name);
  }
  fault.stack = queue.stack;
  driver().report(std::move(fault));
  return std::nullopt;
}

/// When the host waits for a copy's stream, as the runtime's "API synchronization behavior" has it.
enum class Waits : std::uint8_t { never, before, after };

Waits host_waits(const End& to, const End& from, Queue::Mode mode) {
  if (mode == Queue::graph) return Waits::never;
  if (to.pageable() || (to.in_host_memory() && from.in_host_memory())) return Waits::after;
  if (mode == Queue::asynchronous) return Waits::never;
  if (to.kind != MemoryKind::device) return Waits::after;
  if (from.pageable()) return Waits::before;
  return from.kind == MemoryKind::device ? Waits::never : Waits::after;
}

void copy_row(Address target, const End& to, Address source, const End& from, size_t bytes) {
  if (from.kind && !from.on_device) driver().work_uses({source, bytes}, false);
  if (to.kind && !to.on_device) driver().work_uses({target, bytes}, true);
  if (to.on_device && from.on_device) {
    driver().copy(target, source, bytes);
  } else if (to.on_device) {
    driver().write(target, static_cast<const std::uint8_t*>(pointer_to(source)), bytes);
  } else if (from.on_device) {
    driver().read(static_cast<std::uint8_t*>(pointer_to(target)), source, bytes);
  } else {
    std::memmove(pointer_to(target), pointer_to(source), bytes);
  }
}

Work copying(Rows target, Rows source, cudaExtent box, cudaMemcpyKind kind) {
  return [=](const Queue& queue) {
    if (kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
    if (box.width == 0 || box.height == 0 || box.depth == 0) return cudaSuccess;
    if (box.width > target.pitch || box.width > source.pitch) return cudaErrorInvalidPitchValue;
    const bool both = kind == cudaMemcpyDeviceToDevice;
    const auto to =
        check_end(target.span(box), both || kind == cudaMemcpyHostToDevice, "destination", queue);
    if (!to) return cudaErrorInvalidValue;
    const auto from =
        check_end(source.span(box), both || kind == cudaMemcpyDeviceToHost, "source", queue);
    if (!from) return cudaErrorInvalidValue;
    if (from->on_device && !to->on_device) driver().expect_result(source.span(box));

    const Waits waits = host_waits(*to, *from, queue.mode);
    if (waits == Waits::before) queue.drain();
    queue.enqueue(waits == Waits::before ? Enqueue::staged_copy : Enqueue::copy);
    for (size_t row = 0; row < box.height * box.depth; ++row)
      copy_row(target.row(box, row), *to, source.row(box, row), *from, box.width);
    if (waits == Waits::after) queue.drain();
    return cudaSuccess;
  };
}

Work copying(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copying({address_of(to), bytes}, {address_of(from), bytes}, {bytes, 1, 1}, kind);
}

/// The host waits for a memset only if it can see the memory.
Work filling(Rows target, int value, cudaExtent box) {
  return [=](const Queue& queue) {
    if (box.width == 0 || box.height == 0 || box.depth == 0) return cudaSuccess;
    if (box.width > target.pitch) return cudaErrorInvalidValue;
    const auto to = check_end(target.span(box), true, "destination", queue);
    if (!to) return cudaErrorInvalidValue;
    queue.enqueue(Enqueue::memset);
    for (size_t plane = 0; plane < box.depth; ++plane) {
      driver().fill({{target.row(box, plane * box.height), box.width},
                     static_cast<std::uint8_t>(value),
                     box.height,
                     target.pitch,
                     queue.stack});
    }
    if (queue.mode == Queue::synchronous && to->kind != MemoryKind::device) queue.drain();
    return cudaSuccess;
  };
}

/// A place in a device variable, or null.
void* symbol_address(const void* symbol, size_t offset) {
  void* start = nullptr;
  if (cudaGetSymbolAddress(&start, symbol) == cudaErrorInvalidSymbol) {
    enter_always([] {
      driver().report(
          {.kind = Kind::out_of_bounds,
           .message = "the symbol of this call is not a `__device__` or `__constant__` variable",
           .suggestion = "Pass the variable itself: not its address, and not its name as a string.",
           .stack = call_stack()});
    });
  }
  return start == nullptr ? nullptr : pointer_to(address_of(start) + offset);
}

Rows rows_from(const cudaPitchedPtr& array, cudaPos at) {
  return {address_of(array.ptr) + (at.z * array.ysize + at.y) * array.pitch + at.x, array.pitch,
          array.ysize};
}

Work copying(const cudaMemcpy3DParms& copy) {
  if (copy.srcArray != nullptr || copy.dstArray != nullptr) missing_call("cudaArray");
  return copying(rows_from(copy.dstPtr, copy.dstPos), rows_from(copy.srcPtr, copy.srcPos),
                 copy.extent, copy.kind);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return on_default_stream(copying(to, from, bytes, kind));
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return on_stream(stream, copying(to, from, bytes, kind));
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  if (to_device != 0 || from_device != 0) return enter([] { return cudaErrorInvalidDevice; });
  return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  if (to_device != 0 || from_device != 0) return enter([] { return cudaErrorInvalidDevice; });
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return on_default_stream(copying({address_of(to), to_pitch}, {address_of(from), from_pitch},
                                   {width, height, 1}, kind));
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return on_stream(stream, copying({address_of(to), to_pitch}, {address_of(from), from_pitch},
                                   {width, height, 1}, kind));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return on_default_stream(copying(*copy));
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return on_stream(stream, copying(*copy));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  void* const to = symbol_address(symbol, offset);
  return to == nullptr ? last_error() : cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  void* const to = symbol_address(symbol, offset);
  return to == nullptr ? last_error() : cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  const void* const from = symbol_address(symbol, offset);
  return from == nullptr ? last_error() : cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  const void* const from = symbol_address(symbol, offset);
  return from == nullptr ? last_error() : cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return cudaMemset2D(to, bytes, value, bytes, 1);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return on_default_stream(filling({address_of(to), pitch}, value, {width, height, 1}));
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return on_stream(stream, filling({address_of(to), pitch}, value, {width, height, 1}));
}

cudaError_t cudaMemset3D(cudaPitchedPtr array, int value, cudaExtent extent) {
  return on_default_stream(filling(rows_from(array, {}), value, extent));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr array, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return on_stream(stream, filling(rows_from(array, {}), value, extent));
}
