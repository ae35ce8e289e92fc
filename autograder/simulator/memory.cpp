#include "simulator/memory.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace warplab::sim {
namespace {

/// The empty space on each side of an allocation.
std::uint64_t margin(std::uint64_t bytes) {
  constexpr std::uint64_t least = 4 << 20;
  return round_up(std::max(4 * bytes, least), least);
}

std::uint64_t distance(const Extent& extent, Address address) {
  if (address < extent.address) return extent.address - address;
  return std::max(address - extent.address, extent.bytes) - extent.bytes;
}

/// A large array is touched all over, and its page faults would take longer than its kernels.
void prefer_huge_pages(const Region& region) {
  constexpr std::uint64_t huge_page = 2 << 20;
  if (region.extent.bytes < 2 * huge_page) return;
  const std::uint64_t lead = -reinterpret_cast<Address>(region.data) % huge_page;
  madvise(region.data + lead, (region.extent.bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace

Region::Region(std::string label, Extent place)
    : name(std::move(label)), extent(place), storage(place.bytes) {
  data = storage.data();
}

Region& GlobalMemory::allocate(std::uint64_t bytes, std::string name, int misalignment) {
  const Address start = next_ + margin(bytes) + misalignment;
  Region region(std::move(name), {start, bytes});
  prefer_huge_pages(region);
  next_ += 3 * margin(bytes);
  in_use_ += bytes;
  return regions_[start] = std::move(region);
}

Region& GlobalMemory::allocate_on_host(std::uint64_t bytes, std::string name) {
  constexpr std::uint64_t page = 4096;
  Zeroed<std::uint8_t> storage(bytes + 3 * page);
  const auto start = reinterpret_cast<Address>(storage.data());
  Region& region = share(&storage[round_up(start + page, page) - start], bytes, std::move(name));
  region.storage = std::move(storage);
  return region;
}

Region& GlobalMemory::share(void* host, std::uint64_t bytes, std::string name) {
  const auto start = reinterpret_cast<Address>(host);
  Region& region = regions_[start];
  region.name = std::move(name);
  region.extent = {start, bytes};
  region.data = static_cast<std::uint8_t*>(host);
  region.initialized = true;  // The host's stores are not seen.
  in_use_ += bytes;
  return region;
}

void GlobalMemory::release(Region& region) {
  in_use_ -= region.extent.bytes;
  if (in_heap(region.extent.address)) {
    region.storage = {};
    region.data = nullptr;
  } else {
    regions_.erase(Address{region.extent.address});  // The host will use these addresses again.
  }
}

Region* GlobalMemory::find(Address address) {
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return nullptr;
  Region& region = std::prev(after)->second;
  return region.data != nullptr && region.extent.holds(address, 0) ? &region : nullptr;
}

const Region* GlobalMemory::nearest(Address address) const {
  auto candidate = regions_.upper_bound(address);
  if (candidate != regions_.begin()) --candidate;
  for (int tried = 0; tried < 2 && candidate != regions_.end(); ++tried, ++candidate) {
    const Region& region = candidate->second;
    const bool on_host = !in_heap(region.extent.address);
    const std::uint64_t reach = on_host ? region.extent.bytes : margin(region.extent.bytes);
    if (distance(region.extent, address) <= reach) return &region;
  }
  return nullptr;
}

}  // namespace warplab::sim
