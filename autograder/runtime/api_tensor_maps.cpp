// The driver's calls that describe a tensor to Hopper's copy engine.
#include <fmt/core.h>

#include <algorithm>

#include "model/tensor_map.hpp"
#include "model/text.hpp"
#include "runtime/channel.hpp"
#include "runtime/entry.hpp"
#include "runtime/missing.hpp"
#include "runtime/refusal.hpp"

using namespace warplab;
using namespace warplab::runtime;

namespace {

/// Addresses, strides and a box's rows are all multiples of this many bytes.
constexpr std::uint64_t tensor_chunk = 16;

using BrokenRule = Refused<CUDA_ERROR_INVALID_VALUE>;

void check_range(const std::string& what, std::uint64_t value, std::uint64_t least,
                 std::uint64_t most) {
  if (value >= least && value <= most) return;
  throw BrokenRule{fmt::format("{} is {}, and must be from {} to {}", what, grouped(value), least,
                               grouped(most))};
}

void check_places(const CUtensorMap* map, const void* tensor) {
  if (!driver().properties().architecture.has_tensor_maps()) {
    throw BrokenRule{"this GPU has no tensor maps", "They need compute capability 9.0.",
                     CUDA_ERROR_NOT_SUPPORTED};
  }
  // The driver's manual wants the map aligned too, but the driver takes it anywhere.
  if (map == nullptr) throw BrokenRule{"tensorMap is null"};
  check_range("globalAddress", address_of(tensor), 0, (std::uint64_t{1} << 57) - 1);
  if (const std::uint64_t past = address_of(tensor) % tensor_chunk; past != 0) {
    throw BrokenRule{
        fmt::format("globalAddress must be a multiple of 16, and is {} bytes past one", past),
        "Describe the whole array, and put the offset in the copy's coordinates."};
  }
}

void check_stride(unsigned index, std::uint64_t stride) {
  const std::string what = fmt::format("globalStrides[{}]", index);
  check_range(what, stride, 0, (std::uint64_t{1} << 40) - 1);
  if (stride % tensor_chunk == 0) return;
  throw BrokenRule{
      fmt::format("{} is {} bytes, and must be a multiple of 16", what, grouped(stride)),
      "Strides are in bytes, and the first is that of axis 1. Pad each row to a multiple of 16."};
}

void check_box(const TensorMap& map) {
  const std::uint64_t row = std::uint64_t{map.box[0]} * map.element_bytes();
  const std::string spans = fmt::format("boxDim[0] spans {} bytes", grouped(row));
  if (row % tensor_chunk != 0) {
    throw BrokenRule{spans + ", and must span a multiple of 16",
                     "Axis 0 is the one whose elements lie side by side."};
  }
  if (const std::uint64_t span = tensor_chunk << map.swizzle; map.swizzle != 0 && row > span) {
    throw BrokenRule{fmt::format("{}, and this swizzle allows {}", spans, span),
                     "Copy a wider tile as several boxes side by side."};
  }
  std::uint64_t bytes = map.element_bytes();
  for (int axis = 0; axis < map.rank; ++axis)
    bytes *= round_up(map.box.at(axis), map.steps.at(axis)) / map.steps.at(axis);
  check_range("the box's size in bytes", bytes, 1, driver().properties().shared_per_multiprocessor);
}

void check_fill(const TensorMap& map) {
  if (map.fills_with_nan && map.element < TensorMap::f16)
    throw BrokenRule{"oobFill asks for NaN, and the elements are integers"};
}

void store_map(const TensorMap& map, CUtensorMap* opaque) {
  std::memset(static_cast<void*>(opaque), 0, sizeof *opaque);
  std::memcpy(static_cast<void*>(opaque), &map, sizeof map);
}

CUresult checked_call(const char* name, const std::function<void()>& body) {
  return BrokenRule::call(name, [&] {
    body();
    return CUDA_SUCCESS;
  });
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* opaque, CUtensorMapDataType element, cuuint32_t rank,
                                void* tensor, const cuuint64_t* sizes, const cuuint64_t* strides,
                                const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  return checked_call("cuTensorMapEncodeTiled", [&] {
    check_places(opaque, tensor);
    check_range("tensorRank", rank, 1, TensorMap::max_rank);
    check_range("interleave", interleave, 0, CU_TENSOR_MAP_INTERLEAVE_32B);
    if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE) missing_call("CUtensorMapInterleave");
    if (driver().properties().architecture.number >= 100) {
      if (element > CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ) missing_call("this CUtensorMapDataType");
      if (swizzle > CU_TENSOR_MAP_SWIZZLE_128B) missing_call("this CUtensorMapSwizzle");
    }
    check_range("tensorDataType", element, 0, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ);
    check_range("swizzle", swizzle, 0, CU_TENSOR_MAP_SWIZZLE_128B);
    check_range("l2Promotion", promotion, 0, CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
    check_range("oobFill", fill, 0, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA);
    if (sizes == nullptr || box == nullptr || steps == nullptr || strides == nullptr)
      throw BrokenRule{"one of its arrays is null",
                       "Even a tensor with one axis needs one of strides."};

    TensorMap map{.address = address_of(tensor),
                  .rank = static_cast<std::uint8_t>(rank),
                  .element = static_cast<TensorMap::Element>(element),
                  .swizzle = static_cast<std::uint8_t>(swizzle),
                  .l2_promotion = static_cast<std::uint8_t>(promotion),
                  .fills_with_nan = fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE};
    for (unsigned axis = 0; axis < rank; ++axis) {
      check_range(fmt::format("globalDim[{}]", axis), sizes[axis], 1, std::uint64_t{1} << 32);
      check_range(fmt::format("boxDim[{}]", axis), box[axis], 1, 256);
      check_range(fmt::format("elementStrides[{}]", axis), steps[axis], 1, 8);
      map.sizes.at(axis) = sizes[axis];
      map.box.at(axis) = box[axis];
      map.steps.at(axis) = steps[axis];
      if (axis == 0) continue;
      check_stride(axis - 1, strides[axis - 1]);
      map.strides.at(axis - 1) = strides[axis - 1];
    }
    check_box(map);
    check_fill(map);
    store_map(map, opaque);
  });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* opaque, void* tensor) {
  return checked_call("cuTensorMapReplaceAddress", [&] {
    check_places(opaque, tensor);
    std::optional<TensorMap> map =
        tensor_map_in({reinterpret_cast<const std::uint8_t*>(opaque), sizeof *opaque});
    if (!map) throw BrokenRule{"cuTensorMapEncodeTiled has not filled in this tensorMap"};
    map->address = address_of(tensor);
    store_map(*map, opaque);
  });
}
