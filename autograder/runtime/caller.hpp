#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <type_traits>

/// Waits for the suite's next call, and gives its arguments: a whole number of words each.
extern "C" [[gnu::visibility("default")]] const std::uint64_t* warplab_next_call();

/// Calls the task's function with them.
extern "C" [[gnu::visibility("default")]] void warplab_call(const std::uint64_t* words);

namespace warplab::runtime {

template <typename T>
T next_argument(const std::uint64_t*& words) {
  static_assert(std::is_trivially_copyable_v<T>,
                "a task's function takes pointers, numbers and plain structs");
  std::array<std::byte, sizeof(T)> bytes{};  // NOLINT(bugprone-sizeof-expression)
  std::memcpy(bytes.data(), words, bytes.size());
  constexpr std::size_t word_bytes = 8;
  words += (bytes.size() + word_bytes - 1) / word_bytes;
  return std::bit_cast<T>(bytes);
}

template <typename... Params>
void call(void (*function)(Params...), const std::uint64_t* words) {
  // Braces take their arguments in order.
  std::tuple<std::remove_cvref_t<Params>...> arguments{
      next_argument<std::remove_cvref_t<Params>>(words)...};
  std::apply(function, arguments);
}

}  // namespace warplab::runtime
