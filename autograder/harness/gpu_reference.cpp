#include "harness/gpu_reference.hpp"

#include <bit>

#include "device/comparison.hpp"
#include "harness/element.hpp"
#include "harness/memory_checks.hpp"

namespace warplab {

GpuMemory copy_on_gpu(std::span<const std::uint8_t> bytes) {
  GpuMemory memory(bytes.size());
  GpuTools::upload(memory.address(), bytes);
  return memory;
}

GpuReference::GpuReference(const Part& output, const Expected& expected)
    : layout_(*output.layout), near_(expected.near), count_(expected.count) {
  if (output.reference.any_order) {
    sum_of_hashes_ = sum_of_hashes(expected.bytes, layout_);
    return;
  }
  entries_.emplace(copy_on_gpu(expected.bytes));
  if (!expected.is_sample) return;
  places_.emplace(copy_on_gpu({reinterpret_cast<const std::uint8_t*>(expected.places.data()),
                               count_ * sizeof(std::uint64_t)}));
}

bool GpuReference::is_held(const GpuTools& tools, Address output, Address before,
                           std::uint64_t seed) const {
  const Extent elements{output, count_ * layout_.bytes};
  if (!entries_) return tools.sum_of_hashes(elements, layout_) == sum_of_hashes_;
  if (near_ == nullptr && !places_ && !has_padding(layout_))
    return tools.equals(elements, entries_->address());
  const auto bytes = [](Address address) { return std::bit_cast<const std::uint8_t*>(address); };
  return tools.holds(
      {layout_, near_ != nullptr ? *near_ : Layout{}, bytes(output), bytes(entries_->address()),
       places_ ? std::bit_cast<const std::uint64_t*>(places_->address()) : nullptr, bytes(before),
       output, seed},
      count_);
}

}  // namespace warplab
