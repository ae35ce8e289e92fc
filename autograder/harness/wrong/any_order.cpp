#include "harness/wrong/any_order.hpp"

#include <algorithm>

#include "device/comparison.hpp"

namespace warplab {
namespace {

/// Each element's hash and index, in order.
std::vector<std::pair<std::uint64_t, std::uint64_t>> by_hash(std::span<const std::uint8_t> bytes,
                                                             const Layout& layout) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> all(bytes.size() / layout.bytes);
  for (std::uint64_t at = 0; at < all.size(); ++at)
    all[at] = {hash_of(&bytes[at * layout.bytes], layout), at};
  std::ranges::sort(all);
  return all;
}

}  // namespace

Surplus surplus_of(const Actual& actual, const Expected& expected) {
  const Layout& layout = *actual.part.layout;
  if (sum_of_hashes(actual.bytes, layout) == sum_of_hashes(expected.bytes, layout)) return {};
  const auto own = by_hash(actual.bytes, layout);
  const auto wanted = by_hash(expected.bytes, layout);
  Surplus found{own.size(), own.size()};
  auto next = wanted.begin();
  const auto miss_up_to = [&](auto end) {
    for (; next != end; ++next) found.missing = std::min(found.missing, next->second);
  };
  for (const auto& [hash, index] : own) {
    miss_up_to(
        std::find_if(next, wanted.end(), [limit = hash](auto& it) { return it.first >= limit; }));
    if (next != wanted.end() && next->first == hash) {
      ++next;
      continue;
    }
    ++found.count;
    if (index > found.first) continue;
    found.first = index;
    found.is_repeat = next != wanted.begin() && std::prev(next)->first == hash;
  }
  miss_up_to(wanted.end());
  return found;
}

}  // namespace warplab
