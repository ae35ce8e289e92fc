#include "harness/memory_checks.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "device/garbage.hpp"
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

/// Calls `add` with each index from `start` to `end` whose element is wrong.
template <typename Add>
void find_wrong(const Actual& actual, const Expected& expected, std::uint64_t start,
                std::uint64_t end, Add add) {
  if (expected.near) {
    const std::span<const Near> nears = expected.nears();
    const auto* values = reinterpret_cast<const float*>(actual.bytes.data());
    for (std::uint64_t at = start; at < end; ++at) {
      if (nears[at].must_be_kept() ? !actual.is_garbage(at) : !nears[at].accepts(values[at]))
        add(at);
    }
    return;
  }
  const std::uint64_t size = actual.part.element_bytes;
  const auto differ = [&](std::uint64_t first, std::uint64_t count) {
    return std::memcmp(&actual.bytes[first * size], &expected.bytes[first * size], count * size) !=
           0;
  };
  for (std::uint64_t at = differ(start, end - start) ? start : end; at < end; ++at) {
    if (differ(at, 1)) add(at);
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

bool Actual::is_garbage(std::uint64_t index) const {
  const Address address = address_of(index);
  for (std::uint64_t at = 0; at < part.element_bytes; ++at) {
    if (bytes[index * part.element_bytes + at] != garbage_byte(garbage_seed, address + at))
      return false;
  }
  return true;
}

Mismatch compare(const Actual& actual, const Expected& expected) {
  return search_pieces(actual.bytes.size() / actual.part.element_bytes,
                       [&](std::uint64_t start, std::uint64_t end, auto add) {
                         find_wrong(actual, expected, start, end, add);
                       });
}

WrongElements wrong_elements(const Actual& actual, const Expected& expected) {
  const std::uint64_t count = actual.bytes.size() / actual.part.element_bytes;
  WrongElements found{ElementSet(count), ElementSet(count), ElementSet(count)};
  for_each_piece(count, piece_size, [&](std::uint64_t start, std::uint64_t length) {
    find_wrong(actual, expected, start, start + length, [&](std::uint64_t at) {
      found.all.add(at);
      if (expected.near && expected.nears()[at].must_be_kept()) return;
      (actual.is_garbage(at) ? found.unwritten : found.miswritten).add(at);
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

bool asks_for_nothing(const Expected& expected) {
  return expected.near ? std::ranges::all_of(expected.nears(), &Near::must_be_kept)
                       : expected.bytes.empty();
}

}  // namespace warplab
