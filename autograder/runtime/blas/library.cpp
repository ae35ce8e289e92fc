#include "runtime/blas/library.hpp"

#include <fmt/core.h>

#include <map>

#include "runtime/streams.hpp"

namespace warplab::runtime::blas {
namespace {

std::map<const void*, Handle>& handles() {
  static auto& all = *new std::map<const void*, Handle>;  // Outlives the program's destructors.
  return all;
}

}  // namespace

cudaDataType type_of(Compute compute) {
  switch (compute) {
    case Compute::f16:
    case Compute::f16_pedantic: return CUDA_R_16F;
    case Compute::f64:
    case Compute::f64_pedantic:
    case Compute::f64_emulated: return CUDA_R_64F;
    case Compute::i32:
    case Compute::i32_pedantic: return CUDA_R_32I;
    default: return CUDA_R_32F;
  }
}

Status create_handle(const char* call, void** handle) {
  return Refusal::call(call, [&] {
    *handle = pointer_to(new_handle());
    handles()[*handle] = {};
    return Status::success;
  });
}

/// It waits for the device, as freeing its workspace does.
Status destroy_handle(const char* call, const void* handle) {
  return Refusal::call(call, [&] {
    if (handles().erase(handle) == 0) return Status::not_initialized;
    driver().synchronize({Sync::host_waits_for_device});
    return Status::success;
  });
}

Handle& state_of(const void* handle) {
  const auto found = handles().find(handle);
  if (found == handles().end()) {
    throw Refusal{"its handle is not a live one", "Make one with cublasCreate first.",
                  Status::not_initialized};
  }
  return found->second;
}

}  // namespace warplab::runtime::blas
