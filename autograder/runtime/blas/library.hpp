#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "runtime/entry.hpp"
#include "runtime/refusal.hpp"

/// What our cuBLAS and cuBLASLt share. The toolkit may lack their headers, so the few numbers that
/// cross their interface are stated where they are used.
namespace warplab::runtime::blas {

// NOLINTBEGIN(performance-enum-size): each is passed as an int.
enum class Status : int {
  success = 0,
  not_initialized = 1,
  invalid_value = 7,
  mapping_error = 11,
  execution_failed = 13,
  not_supported = 15,
};

enum class Form : int { plain, transposed, conjugate };

enum class Compute : int {
  f16 = 64,
  f16_pedantic = 65,
  f32 = 68,
  f64 = 70,
  f64_pedantic = 71,
  i32 = 72,
  i32_pedantic = 73,
  f64_emulated = 79,
};
// NOLINTEND(performance-enum-size)

/// The type that sums are kept in, and that alpha and beta have.
cudaDataType type_of(Compute compute);

using Refusal = Refused<Status::invalid_value>;

struct Handle {
  cudaStream_t stream = nullptr;
  int pointer_mode = 0;  ///< 1 if alpha and beta are on the device.
  int math_mode = 0;
  int atomics_mode = 0;
};

Status create_handle(const char* call, void** handle);
Status destroy_handle(const char* call, const void* handle);

/// Throws a Refusal for one that is not live.
Handle& state_of(const void* handle);

}  // namespace warplab::runtime::blas
