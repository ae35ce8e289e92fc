#include "runtime/address_space.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "runtime/entry.hpp"
#include "simulator/memory.hpp"

namespace warplab::runtime {
namespace {

/// Where it is asked for if that is free, and else anywhere. It takes no memory.
void* reserve(Extent wish) {
  return mmap(pointer_to(wish.address), wish.bytes, PROT_NONE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

}  // namespace

Extent reserve_device_addresses() {
  constexpr std::uint64_t least_heap = std::uint64_t{1} << 40;
  // No layout starts its mappings as low as the windows, but they could grow into them.
  reserve({sim::shared_window, sim::code_window + 2 * sim::window_bytes - sim::shared_window});
  for (Extent heap = simulated_heap; heap.bytes >= least_heap; heap.bytes /= 2) {
    if (const void* start = reserve(heap); start != MAP_FAILED)
      return {address_of(start), heap.bytes};
  }
  return simulated_heap;  // `ulimit -v` counts reserved addresses too.
}

bool is_mapped(Address address) {
  unsigned char resident = 0;
  return mincore(pointer_to(address - address % getpagesize()), 1, &resident) == 0;
}

}  // namespace warplab::runtime
