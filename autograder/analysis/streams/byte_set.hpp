#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>

namespace warplab {

/// Some of the bytes of one page: a bit for each, or no bits at all if it has them all.
class ByteSet {
 public:
  static constexpr std::uint64_t page_bytes = 4096;

  void add(std::uint64_t first, std::uint64_t count) {
    if (count == page_bytes) {
      whole_ = true;
      words_.reset();
    }
    if (whole_) return;
    if (!words_) words_ = std::make_unique<Words>();
    for (std::uint64_t at = first / 64; at * 64 < first + count; ++at)
      (*words_)[at] |= bits_of(at, first, count);
  }

  /// The first byte of a range that is in the set.
  [[nodiscard]] std::optional<std::uint64_t> first_of(std::uint64_t first,
                                                      std::uint64_t count) const {
    for (std::uint64_t at = first / 64; at * 64 < first + count; ++at) {
      if (const std::uint64_t common = word(at) & bits_of(at, first, count))
        return at * 64 + std::countr_zero(common);
    }
    return std::nullopt;
  }

  void subtract(const ByteSet& other) {
    Words left;
    for (std::size_t at = 0; at < left.size(); ++at) left[at] = word(at) & ~other.word(at);
    whole_ = false;
    words_ = left == Words{} ? nullptr : std::make_unique<Words>(left);
  }

  [[nodiscard]] bool empty() const { return !whole_ && !words_; }

 private:
  using Words = std::array<std::uint64_t, page_bytes / 64>;
  static constexpr std::uint64_t all = ~std::uint64_t{0};

  /// The part of a range that falls in a word that it reaches.
  static std::uint64_t bits_of(std::uint64_t word, std::uint64_t first, std::uint64_t count) {
    const std::uint64_t low = std::max(first, word * 64);
    const std::uint64_t high = std::min(first + count, word * 64 + 64);
    return all >> (64 - (high - low)) << (low % 64);
  }

  [[nodiscard]] std::uint64_t word(std::size_t at) const {
    if (whole_) return all;
    return words_ ? (*words_)[at] : 0;
  }

  bool whole_ = false;
  std::unique_ptr<Words> words_;
};

}  // namespace warplab
