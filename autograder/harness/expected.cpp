#include "harness/expected.hpp"

#include "device/comparison.hpp"

namespace warplab {

bool Expected::must_be_kept(std::uint64_t at) const {
  return near != nullptr && near->count == 1 &&
         real_in(entry(at) + near->bytes, near->fields[0]) < 0;
}

bool Expected::asks_for_nothing() const {
  for (std::uint64_t at = 0; at < count; ++at) {
    if (!must_be_kept(at)) return false;
  }
  return true;
}

}  // namespace warplab
