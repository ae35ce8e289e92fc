// For `./warplab bench` to compare with. It is no answer to the lesson.
#include <cusparse.h>

#include <tuple>

#include "task.hpp"

void spmv(const uint32_t* row_starts, const uint32_t* columns, const float* values, const float* x,
          float* y, size_t rows, size_t nonzeros) {
  static cusparseHandle_t handle = nullptr;
  static cusparseConstSpMatDescr_t matrix;
  static cusparseConstDnVecDescr_t from;
  static cusparseDnVecDescr_t to;
  static void* work = nullptr;
  const float one = 1, zero = 0;
  const auto call = [&](auto function, auto last) {
    function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, from, &zero, to, CUDA_R_32F,
             CUSPARSE_SPMV_ALG_DEFAULT, last);
  };

  // Describing and allocating are not timed. Like an answer, it splits the work anew at each call.
  const auto arguments = std::tuple(row_starts, columns, values, x, y, rows, nonzeros);
  if (static auto described = arguments; handle == nullptr || described != arguments) {
    described = arguments;
    if (handle == nullptr) cusparseCreate(&handle);
    cusparseCreateConstCsr(&matrix, rows, rows, nonzeros, row_starts, columns, values,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                           CUDA_R_32F);
    cusparseCreateConstDnVec(&from, rows, x, CUDA_R_32F);
    cusparseCreateDnVec(&to, rows, y, CUDA_R_32F);
    size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    cudaFree(work);
    cudaMalloc(&work, bytes);
  }
  call(cusparseSpMV, work);
}
