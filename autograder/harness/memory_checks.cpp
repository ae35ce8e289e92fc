#include "harness/memory_checks.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>

#include "device/comparison.hpp"
#include "model/parallel.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t piece_size = 1 << 20;

/// Searches pieces of a range on all cores. `find` adds each index that it finds to a Mismatch.
template <typename Find>
Mismatch search_pieces(std::uint64_t count, Find find) {
  Mismatch all{count};
  std::mutex mutex;
  for_each_piece(count, piece_size, [&](std::uint64_t start, std::uint64_t length) {
    Mismatch own{count};
    find(start, start + length, [&](std::uint64_t index) {
      own = {std::min(own.first, index), own.count + 1};
    });
    const std::lock_guard lock(mutex);
    all = {std::min(all.first, own.first), all.count + own.count};
  });
  return all;
}

/// Calls `add` with each entry from `start` to `end` whose element is wrong.
template <typename Add>
void find_wrong(const Actual& actual, const Expected& expected, std::uint64_t start,
                std::uint64_t end, Add add) {
  const std::uint64_t size = actual.part.element_bytes();
  if (expected.near == nullptr && !expected.is_sample &&
      std::memcmp(&actual.bytes[start * size], expected.entry(start), (end - start) * size) == 0)
    return;
  const Comparison comparison = comparison_of(actual, expected);
  for (std::uint64_t at = start; at < end; ++at) {
    const std::uint64_t index = comparison.index_of(at);
    if (!comparison.holds(index, at) && !(actual.is_excerpt && actual.is_as_it_was(index))) add(at);
  }
}

}  // namespace

void draw_bytes(std::span<std::uint8_t> bytes, std::uint64_t seed) {
  fill_with_garbage(bytes.data(), bytes.size(), 0, seed);
}

void draw_floats(std::span<std::uint8_t> bytes, std::uint64_t seed, float low, float high) {
  draw_bytes(bytes, seed);
  auto* const words = reinterpret_cast<std::uint32_t*>(bytes.data());
  for (std::size_t at = 0; at < bytes.size() / sizeof(float); ++at) {
    const auto steps = static_cast<float>(static_cast<std::int32_t>(words[at] >> 8));
    words[at] = std::bit_cast<std::uint32_t>(low + (high - low) * steps * 0x1p-24F);
  }
}

std::optional<std::uint64_t> first_not_garbage(std::span<const std::uint8_t> bytes, Address address,
                                               std::uint64_t seed) {
  const Mismatch found =
      search_pieces(bytes.size(), [&](std::uint64_t start, std::uint64_t end, auto add) {
        std::array<std::uint8_t, 4096> garbage;
        for (; start < end; start += garbage.size()) {
          const auto piece =
              bytes.subspan(start, std::min<std::uint64_t>(garbage.size(), end - start));
          fill_with_garbage(garbage.data(), piece.size(), address + start, seed);
          if (std::memcmp(piece.data(), garbage.data(), piece.size()) != 0)
            return add(start + (std::ranges::mismatch(piece, garbage).in1 - piece.begin()));
        }
      });
  return found.count != 0 ? std::optional(found.first) : std::nullopt;
}

Digest digest_of(std::span<const std::uint8_t> bytes) {
  Digest digest(round_up(bytes.size(), piece_size) / piece_size);
  for_each_piece(bytes.size(), piece_size, [&](std::uint64_t start, std::uint64_t count) {
    digest[start / piece_size] =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(&bytes[start]), count});
  });
  return digest;
}

bool Actual::is_as_it_was(std::uint64_t index) const {
  const std::uint64_t size = part.element_bytes();
  if (part.before != nullptr)
    return std::memcmp(&bytes[index * size], &part.before->drawn[index * size], size) == 0;
  const Address address = address_of(index);
  for (std::uint64_t at = 0; at < size; ++at) {
    if (bytes[index * size + at] != garbage_byte(garbage_seed, address + at)) return false;
  }
  return true;
}

Actual Actual::cut_to(const Expected& expected) const {
  Actual own = *this;
  if (part.reference.free_rest) own.bytes = bytes.first(expected.count * part.element_bytes());
  return own;
}

Comparison comparison_of(const Actual& actual, const Expected& expected) {
  const Part& part = actual.part;
  return {*part.layout,
          expected.near != nullptr ? *expected.near : Layout{},
          actual.bytes.data(),
          expected.bytes.data(),
          expected.is_sample ? expected.places.data() : nullptr,
          part.before != nullptr ? part.before->drawn.data() : nullptr,
          actual.address_of(0),
          actual.garbage_seed};
}

Mismatch compare(const Actual& actual, const Expected& expected) {
  return search_pieces(expected.count, [&](std::uint64_t start, std::uint64_t end, auto add) {
    find_wrong(actual, expected, start, end, add);
  });
}

WrongElements wrong_elements(const Actual& actual, const Expected& expected) {
  const std::uint64_t count = actual.count();
  WrongElements found{ElementSet(count), ElementSet(count), ElementSet(count)};
  for_each_piece(count, piece_size, [&](std::uint64_t start, std::uint64_t length) {
    find_wrong(actual, expected, start, start + length, [&](std::uint64_t at) {
      found.all.add(at);
      if (expected.must_be_kept(at)) return;
      (actual.is_as_it_was(at) ? found.unwritten : found.miswritten).add(at);
    });
  });
  return found;
}

Mismatch find_element(std::span<const std::uint8_t> array, std::span<const std::uint8_t> value) {
  const std::size_t size = value.size();
  return search_pieces(array.size() / size, [&](std::uint64_t start, std::uint64_t end, auto add) {
    for (std::uint64_t at = start; at < end; ++at) {
      if (array[at * size] == value[0] && std::memcmp(&array[at * size], value.data(), size) == 0)
        add(at);
    }
  });
}

ElementSet changed_elements(const Actual& actual) {
  ElementSet changed(actual.count());
  for_each_piece(actual.count(), piece_size, [&](std::uint64_t start, std::uint64_t length) {
    for (std::uint64_t at = start; at < start + length; ++at) {
      if (!actual.is_as_it_was(at)) changed.add(at);
    }
  });
  return changed;
}

std::uint64_t sum_of_hashes(std::span<const std::uint8_t> bytes, const Layout& layout) {
  std::atomic<std::uint64_t> sum = 0;
  for_each_piece(bytes.size() / layout.bytes, piece_size,
                 [&](std::uint64_t start, std::uint64_t length) {
                   std::uint64_t own = 0;
                   for (std::uint64_t at = start; at < start + length; ++at)
                     own += hash_of(&bytes[at * layout.bytes], layout);
                   sum += own;
                 });
  return sum;
}

}  // namespace warplab
