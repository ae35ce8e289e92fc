// For `./warplab bench` to compare with. It is no answer to the lesson.
#include <cublas_v2.h>

#include "task.hpp"

void matmul(const float* a, const float* b, float* c, size_t m, size_t n, size_t k) {
  // By default cuBLAS computes in full single precision, and leaves the tensor cores alone.
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) cublasCreate(&handle);

  // It takes matrices column by column, which makes ours their transposes: c' = b' a'.
  const float one = 1, zero = 0;
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
}
