// cuBLASLt's product, and the descriptors that state it. Each of those is a set of numbers.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "runtime/blas/epilogue.hpp"
#include "runtime/missing.hpp"
#include "runtime/streams.hpp"

// NOLINTBEGIN(readability-identifier-naming)
namespace warplab::runtime::blas {
namespace {

namespace of_layout {
enum : std::uint8_t { type, order, rows, columns, leading, batches, batch_stride };
}

namespace of_product {
enum : std::uint8_t {
  compute,
  scales,
  pointer_mode,
  a_form,
  b_form,
  epilogue = 7,
  bias,
  bias_stride = 10,
  auxiliary,
  auxiliary_leading,
  auxiliary_stride,
  multiprocessors = 15,
  fast_sums = 25,
  bias_type,
};
}

struct Attribute {
  std::size_t bytes = 4;
  std::int64_t value = 0;
};

/// It has from the start each attribute that we know.
using Descriptor = std::map<int, Attribute>;

std::map<const void*, Descriptor>& descriptors() {
  static auto& all = *new std::map<const void*, Descriptor>;  // Outlives the program's destructors.
  return all;
}

Status create_descriptor(void** handle, const Descriptor& attributes) {
  enter_always([&] { descriptors()[*handle = pointer_to(new_handle())] = attributes; });
  return Status::success;
}

Status destroy_descriptor(const void* handle) {
  enter_always([&] { descriptors().erase(handle); });
  return Status::success;
}

Descriptor& descriptor(const void* handle) {
  const auto found = descriptors().find(handle);
  if (found == descriptors().end()) throw Refusal{"one of its descriptors is not a live one"};
  return found->second;
}

Status set_attribute(const char* call, const void* handle, int which, const void* value,
                     std::size_t bytes) {
  return Refusal::call(call, [&] {
    if (!descriptor(handle).contains(which))
      missing_call(fmt::format("{} with attribute {}", call, which).c_str());
    Attribute& attribute = descriptor(handle)[which];
    if (value == nullptr || bytes != attribute.bytes)
      throw Refusal{fmt::format("this attribute takes {} bytes", attribute.bytes)};
    attribute.value = bytes == 4   ? *static_cast<const std::int32_t*>(value)
                      : bytes == 8 ? *static_cast<const std::int64_t*>(value)
                                   : 0;
    return Status::success;
  });
}

std::int64_t value_of(const void* handle, int which) {
  const Descriptor& attributes = descriptor(handle);
  if (!attributes.contains(which)) throw Refusal{"one of its descriptors is of the wrong kind"};
  return attributes.at(which).value;
}

Matrix matrix_of(const char* name, const void* start, const void* layout, std::int64_t form = 0) {
  const auto get = std::bind_front(value_of, layout);
  if (get(of_layout::order) > 1) missing_call("this cublasLtOrder_t");
  Matrix matrix{name,
                start,
                static_cast<cudaDataType>(get(of_layout::type)),
                get(of_layout::rows),
                get(of_layout::columns),
                get(of_layout::leading),
                get(of_layout::order) == 1,
                get(of_layout::batch_stride)};
  if (static_cast<Form>(form) != Form::plain) {
    std::swap(matrix.rows, matrix.columns);
    matrix.by_rows = !matrix.by_rows;
  }
  return matrix;
}

Epilogue epilogue_of(const void* description, const Product& product) {
  const auto get = std::bind_front(value_of, description);
  const auto parts = static_cast<unsigned>(get(of_product::epilogue));
  const auto has = [&](Epilogue::Part part) { return (parts & part) != 0; };
  if (has(Epilogue::relu_slope) || (has(Epilogue::relu) && has(Epilogue::uses_auxiliary)))
    missing_call("this cublasLtEpilogue_t");
  const Matrix& d = product.d;
  const std::int64_t bias_type = get(of_product::bias_type);
  const Epilogue epilogue{
      parts,
      product.a,
      product.b,
      {.name = "the bias",
       .start = pointer_to(get(of_product::bias)),
       .type = bias_type < 0 ? d.type : static_cast<cudaDataType>(bias_type),
       .rows = std::max<std::int64_t>(has(Epilogue::sums_b) ? d.columns : d.rows, 1),
       .batch_stride = get(of_product::bias_stride)},
      {"the auxiliary matrix", pointer_to(get(of_product::auxiliary)), d.type, d.rows, d.columns,
       get(of_product::auxiliary_leading), false, get(of_product::auxiliary_stride)}};
  check_layout(epilogue.bias);
  if (has(Epilogue::uses_auxiliary)) check_layout(epilogue.auxiliary);
  return epilogue;
}

/// A `cublasLtMatmulHeuristicResult_t`. With zeros it succeeds, and needs no workspace.
using Heuristic = std::array<std::uint64_t, 12>;

}  // namespace

WARPLAB_EXPORT Status cublasLtCreate(void** handle) {
  return create_handle("cublasLtCreate", handle);
}

WARPLAB_EXPORT Status cublasLtDestroy(void* handle) {
  return destroy_handle("cublasLtDestroy", handle);
}

WARPLAB_EXPORT Status cublasLtMatrixLayoutCreate(void** layout, cudaDataType type,
                                                 std::int64_t rows, std::int64_t columns,
                                                 std::int64_t leading) {
  return create_descriptor(layout, {{of_layout::type, {4, type}},
                                    {of_layout::order, {}},
                                    {of_layout::rows, {8, rows}},
                                    {of_layout::columns, {8, columns}},
                                    {of_layout::leading, {8, leading}},
                                    {of_layout::batches, {4, 1}},
                                    {of_layout::batch_stride, {8}}});
}

WARPLAB_EXPORT Status cublasLtMatmulDescCreate(void** description, int compute,
                                               cudaDataType scales) {
  return create_descriptor(description, {{of_product::compute, {4, compute}},
                                         {of_product::scales, {4, scales}},
                                         {of_product::pointer_mode, {}},
                                         {of_product::a_form, {}},
                                         {of_product::b_form, {}},
                                         {of_product::epilogue, {4, Epilogue::nothing}},
                                         {of_product::bias, {8}},
                                         {of_product::bias_stride, {8}},
                                         {of_product::auxiliary, {8}},
                                         {of_product::auxiliary_leading, {8}},
                                         {of_product::auxiliary_stride, {8}},
                                         {of_product::multiprocessors, {}},
                                         {of_product::fast_sums, {1}},
                                         {of_product::bias_type, {4, -1}}});
}

WARPLAB_EXPORT Status cublasLtMatmulPreferenceCreate(void** preference) {
  return create_descriptor(preference, {});
}

WARPLAB_EXPORT Status cublasLtMatrixLayoutSetAttribute(void* layout, int which, const void* value,
                                                       std::size_t bytes) {
  return set_attribute("cublasLtMatrixLayoutSetAttribute", layout, which, value, bytes);
}

WARPLAB_EXPORT Status cublasLtMatmulDescSetAttribute(void* description, int which,
                                                     const void* value, std::size_t bytes) {
  return set_attribute("cublasLtMatmulDescSetAttribute", description, which, value, bytes);
}

/// There is one algorithm, so there is nothing to prefer.
WARPLAB_EXPORT Status cublasLtMatmulPreferenceSetAttribute() {
  return Status::success;
}

WARPLAB_EXPORT Status cublasLtMatrixLayoutDestroy(void* layout) {
  return destroy_descriptor(layout);
}

WARPLAB_EXPORT Status cublasLtMatmulDescDestroy(void* description) {
  return destroy_descriptor(description);
}

WARPLAB_EXPORT Status cublasLtMatmulPreferenceDestroy(void* preference) {
  return destroy_descriptor(preference);
}

WARPLAB_EXPORT Status cublasLtMatmulAlgoGetHeuristic(void* handle, void* /*description*/,
                                                     void* /*a*/, void* /*b*/, void* /*c*/,
                                                     void* /*d*/, void* /*preference*/, int wanted,
                                                     Heuristic* results, int* found) {
  return Refusal::call("cublasLtMatmulAlgoGetHeuristic", [&] {
    state_of(handle);
    if (wanted <= 0) throw Refusal{"it asks for no algorithm"};
    *results = {};
    *found = 1;
    return Status::success;
  });
}

WARPLAB_EXPORT Status cublasLtMatmul(void* handle, void* description, const void* alpha,
                                     const void* a, void* a_layout, const void* b, void* b_layout,
                                     const void* beta, const void* c, void* c_layout, void* d,
                                     void* d_layout, const void* /*algorithm*/, void* /*workspace*/,
                                     std::size_t /*workspace_bytes*/, cudaStream_t stream) {
  return Refusal::call("cublasLtMatmul", [&] {
    state_of(handle);
    const auto get = std::bind_front(value_of, description);
    if (get(of_product::pointer_mode) > 1) missing_call("this cublasLtPointerMode_t");
    Product product{.call = "cublasLtMatmul",
                    .a = matrix_of("A", a, a_layout, get(of_product::a_form)),
                    .b = matrix_of("B", b, b_layout, get(of_product::b_form)),
                    .c = matrix_of("C", c, c_layout != nullptr ? c_layout : d_layout),
                    .d = matrix_of("D", d, d_layout),
                    .batches = value_of(d_layout, of_layout::batches),
                    .sums = type_of(static_cast<Compute>(get(of_product::compute))),
                    .alpha = alpha,
                    .beta = beta,
                    .scales = static_cast<cudaDataType>(get(of_product::scales)),
                    .scales_on_device = get(of_product::pointer_mode) == 1};
    if (product.d.type == CUDA_R_8I) missing_call("cublasLtMatmul with a result of bytes");
    check_layout({.type = product.scales});
    product.epilogue = epilogue_of(description, product);
    return enqueue_product(product, stream);
  });
}

}  // namespace warplab::runtime::blas
// NOLINTEND(readability-identifier-naming)
