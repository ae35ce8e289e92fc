// cuBLAS's handles, its copies, and its products of real matrices.
#include <fmt/core.h>

#include "runtime/blas/product.hpp"
#include "runtime/missing.hpp"

// NOLINTBEGIN(readability-identifier-naming)
namespace warplab::runtime::blas {
namespace {

template <typename Use>
Status with_handle(const char* call, const void* handle, Use use) {
  return Refusal::call(call, [&] {
    use(state_of(handle));
    return Status::success;
  });
}

/// A matrix as a call names it.
struct Operand {
  const void* start = nullptr;
  cudaDataType type = CUDA_R_32F;
  int leading = 0;
  long long stride = 0;
};

struct Shape {
  Form a_form;
  Form b_form;
  int m;
  int n;
  int k;
  int batches = 1;
  bool listed = false;
};

Status gemm(const char* call, const void* handle, Shape shape, cudaDataType sums, const void* alpha,
            Operand a, Operand b, const void* beta, Operand c) {
  const auto matrix = [&](const char* name, Operand operand, int rows, int columns, Form form) {
    if (form < Form::plain || form > Form::conjugate)
      throw Refusal{fmt::format("the operation on {} is no cublasOperation_t", name)};
    return Matrix{name,        operand.start,   operand.type,        rows,
                  columns,     operand.leading, form != Form::plain, operand.stride,
                  shape.listed};
  };
  return Refusal::call(call, [&] {
    const Handle& state = state_of(handle);
    return enqueue_product({.call = call,
                            .a = matrix("A", a, shape.m, shape.k, shape.a_form),
                            .b = matrix("B", b, shape.k, shape.n, shape.b_form),
                            .c = matrix("C", c, shape.m, shape.n, Form::plain),
                            .batches = shape.batches,
                            .sums = sums,
                            .alpha = alpha,
                            .beta = beta,
                            .scales_on_device = state.pointer_mode != 0},
                           state.stream);
  });
}

/// A vector is a matrix with one element in each row.
Status gemv(const char* call, const void* handle, Form form, int m, int n, const void* alpha,
            Operand a, Operand x, const void* beta, Operand y) {
  if (x.leading < 0 || y.leading < 0) missing_call("a negative increment");
  if (form != Form::plain) std::swap(m, n);
  return Refusal::call(call, [&] {
    const Handle& state = state_of(handle);
    if (n == 0) return Status::success;
    return enqueue_product({.call = call,
                            .a = {"A", a.start, a.type, m, n, a.leading, form != Form::plain},
                            .b = {"x", x.start, x.type, n, 1, x.leading, true},
                            .c = {"y", y.start, y.type, m, 1, y.leading, true},
                            .sums = a.type,
                            .alpha = alpha,
                            .beta = beta,
                            .scales_on_device = state.pointer_mode != 0},
                           state.stream);
  });
}

Status copy_matrix(int rows, int columns, int each, const void* from, int from_leading, void* to,
                   int to_leading, cudaMemcpyKind kind) {
  if (rows < 0 || columns < 0 || each <= 0 || from_leading <= 0 || to_leading <= 0)
    return Status::invalid_value;
  const auto bytes = [&](std::size_t elements) { return elements * each; };
  return cudaMemcpy2D(to, bytes(to_leading), from, bytes(from_leading), bytes(rows), columns,
                      kind) == cudaSuccess
             ? Status::success
             : Status::mapping_error;
}

Status copy_vector(int count, int each, const void* from, int from_step, void* to, int to_step,
                   cudaMemcpyKind kind) {
  if (from_step == 1 && to_step == 1 && count > 0)
    return copy_matrix(count, 1, each, from, count, to, count, kind);
  return copy_matrix(1, count, each, from, from_step, to, to_step, kind);
}

}  // namespace

WARPLAB_EXPORT Status cublasCreate_v2(void** handle) {
  return create_handle("cublasCreate", handle);
}

WARPLAB_EXPORT Status cublasDestroy_v2(void* handle) {
  return destroy_handle("cublasDestroy", handle);
}

#define WARPLAB_BLAS_SETTING(name, version, field)                                               \
  WARPLAB_EXPORT Status cublasSet##name##version(void* handle, decltype(Handle::field) value) {  \
    return with_handle("cublasSet" #name, handle, [&](Handle& state) { state.field = value; });  \
  }                                                                                              \
  WARPLAB_EXPORT Status cublasGet##name##version(void* handle, decltype(Handle::field)* value) { \
    return with_handle("cublasGet" #name, handle, [&](Handle& state) { *value = state.field; }); \
  }

WARPLAB_BLAS_SETTING(Stream, _v2, stream)
WARPLAB_BLAS_SETTING(PointerMode, _v2, pointer_mode)
WARPLAB_BLAS_SETTING(MathMode, , math_mode)
WARPLAB_BLAS_SETTING(AtomicsMode, , atomics_mode)

WARPLAB_EXPORT Status cublasSetWorkspace_v2(void* handle, void* /*room*/, std::size_t /*bytes*/) {
  return with_handle("cublasSetWorkspace", handle, [](Handle&) {});
}

WARPLAB_EXPORT Status cublasGetVersion_v2(void* /*handle*/, int* version) {
  *version = CUDART_VERSION * 10;
  return Status::success;
}

WARPLAB_EXPORT const char* cublasGetStatusName(Status status) {
  switch (status) {
    case Status::success: return "CUBLAS_STATUS_SUCCESS";
    case Status::not_initialized: return "CUBLAS_STATUS_NOT_INITIALIZED";
    case Status::invalid_value: return "CUBLAS_STATUS_INVALID_VALUE";
    case Status::mapping_error: return "CUBLAS_STATUS_MAPPING_ERROR";
    case Status::execution_failed: return "CUBLAS_STATUS_EXECUTION_FAILED";
    case Status::not_supported: return "CUBLAS_STATUS_NOT_SUPPORTED";
  }
  return "an unknown status";
}

WARPLAB_EXPORT const char* cublasGetStatusString(Status status) {
  return cublasGetStatusName(status);
}

#define WARPLAB_BLAS_COPIES(verb, kind)                                                            \
  WARPLAB_EXPORT Status cublas##verb##Matrix(int rows, int columns, int each, const void* from,    \
                                             int from_leading, void* to, int to_leading) {         \
    return copy_matrix(rows, columns, each, from, from_leading, to, to_leading, kind);             \
  }                                                                                                \
  WARPLAB_EXPORT Status cublas##verb##Vector(int count, int each, const void* from, int from_step, \
                                             void* to, int to_step) {                              \
    return copy_vector(count, each, from, from_step, to, to_step, kind);                           \
  }

WARPLAB_BLAS_COPIES(Set, cudaMemcpyHostToDevice)
WARPLAB_BLAS_COPIES(Get, cudaMemcpyDeviceToHost)

#define WARPLAB_BLAS_GEMM(name, version, type)                                                     \
  WARPLAB_EXPORT Status name##version(void* handle, Form a_form, Form b_form, int m, int n, int k, \
                                      const void* alpha, const void* a, int lda, const void* b,    \
                                      int ldb, const void* beta, void* c, int ldc) {               \
    return gemm(#name, handle, {a_form, b_form, m, n, k}, type, alpha, {a, type, lda},             \
                {b, type, ldb}, beta, {c, type, ldc});                                             \
  }                                                                                                \
  WARPLAB_EXPORT Status name##Batched(void* handle, Form a_form, Form b_form, int m, int n, int k, \
                                      const void* alpha, const void* a, int lda, const void* b,    \
                                      int ldb, const void* beta, void* c, int ldc, int batches) {  \
    return gemm(#name "Batched", handle, {a_form, b_form, m, n, k, batches, true}, type, alpha,    \
                {a, type, lda}, {b, type, ldb}, beta, {c, type, ldc});                             \
  }                                                                                                \
  WARPLAB_EXPORT Status name##StridedBatched(                                                      \
      void* handle, Form a_form, Form b_form, int m, int n, int k, const void* alpha,              \
      const void* a, int lda, long long a_stride, const void* b, int ldb, long long b_stride,      \
      const void* beta, void* c, int ldc, long long c_stride, int batches) {                       \
    return gemm(#name "StridedBatched", handle, {a_form, b_form, m, n, k, batches}, type, alpha,   \
                {a, type, lda, a_stride}, {b, type, ldb, b_stride}, beta,                          \
                {c, type, ldc, c_stride});                                                         \
  }

WARPLAB_BLAS_GEMM(cublasHgemm, , CUDA_R_16F)
WARPLAB_BLAS_GEMM(cublasSgemm, _v2, CUDA_R_32F)
WARPLAB_BLAS_GEMM(cublasDgemm, _v2, CUDA_R_64F)

#define WARPLAB_BLAS_GEMV(name, type)                                                       \
  WARPLAB_EXPORT Status name##_v2(void* handle, Form form, int m, int n, const void* alpha, \
                                  const void* a, int lda, const void* x, int x_step,        \
                                  const void* beta, void* y, int y_step) {                  \
    return gemv(#name, handle, form, m, n, alpha, {a, type, lda}, {x, type, x_step}, beta,  \
                {y, type, y_step});                                                         \
  }

WARPLAB_BLAS_GEMV(cublasSgemv, CUDA_R_32F)
WARPLAB_BLAS_GEMV(cublasDgemv, CUDA_R_64F)

WARPLAB_EXPORT Status cublasSgemmEx(void* handle, Form a_form, Form b_form, int m, int n, int k,
                                    const void* alpha, const void* a, cudaDataType a_type, int lda,
                                    const void* b, cudaDataType b_type, int ldb, const void* beta,
                                    void* c, cudaDataType c_type, int ldc) {
  return gemm("cublasSgemmEx", handle, {a_form, b_form, m, n, k}, CUDA_R_32F, alpha,
              {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc});
}

// These three have a further parameter, which chooses an algorithm.

WARPLAB_EXPORT Status cublasGemmEx(void* handle, Form a_form, Form b_form, int m, int n, int k,
                                   const void* alpha, const void* a, cudaDataType a_type, int lda,
                                   const void* b, cudaDataType b_type, int ldb, const void* beta,
                                   void* c, cudaDataType c_type, int ldc, Compute compute) {
  return gemm("cublasGemmEx", handle, {a_form, b_form, m, n, k}, type_of(compute), alpha,
              {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc});
}

WARPLAB_EXPORT Status cublasGemmBatchedEx(void* handle, Form a_form, Form b_form, int m, int n,
                                          int k, const void* alpha, const void* a,
                                          cudaDataType a_type, int lda, const void* b,
                                          cudaDataType b_type, int ldb, const void* beta, void* c,
                                          cudaDataType c_type, int ldc, int batches,
                                          Compute compute) {
  return gemm("cublasGemmBatchedEx", handle, {a_form, b_form, m, n, k, batches, true},
              type_of(compute), alpha, {a, a_type, lda}, {b, b_type, ldb}, beta, {c, c_type, ldc});
}

WARPLAB_EXPORT Status cublasGemmStridedBatchedEx(void* handle, Form a_form, Form b_form, int m,
                                                 int n, int k, const void* alpha, const void* a,
                                                 cudaDataType a_type, int lda, long long a_stride,
                                                 const void* b, cudaDataType b_type, int ldb,
                                                 long long b_stride, const void* beta, void* c,
                                                 cudaDataType c_type, int ldc, long long c_stride,
                                                 int batches, Compute compute) {
  return gemm("cublasGemmStridedBatchedEx", handle, {a_form, b_form, m, n, k, batches},
              type_of(compute), alpha, {a, a_type, lda, a_stride}, {b, b_type, ldb, b_stride}, beta,
              {c, c_type, ldc, c_stride});
}

}  // namespace warplab::runtime::blas
// NOLINTEND(readability-identifier-naming)
