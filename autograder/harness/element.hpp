#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <new>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "device/layout.hpp"

struct __half;         // NOLINT(readability-identifier-naming)
struct __nv_bfloat16;  // NOLINT(readability-identifier-naming)

/// The types of a buffer's elements: numbers, and structs and arrays of them.
namespace warplab {

/// What one element of an output must be, where rounding may differ. Each real number in it may be
/// off by the same number of `tolerance`, and all else must be equal.
template <typename T>
struct NearOf {
  T value{};
  T tolerance = left_as_it_was();

 private:
  static T left_as_it_was() {
    if constexpr (std::is_floating_point_v<T>) return -1;
    return T{};
  }
};

/// For an output of floats or halves. By default: just what the element was before the call.
using Near = NearOf<float>;

namespace detail {

inline constexpr int field_mark = 1;  // As every byte, it is a value of any type.

/// Stands for each member in turn where a struct is initialised, and notes its type. With no braces
/// of their own, nested structs and arrays take one for each of theirs.
struct MemberProbe {
  std::vector<Field>* found;

  template <typename T>
  requires(!std::is_aggregate_v<T> || std::is_union_v<T>) operator T()
      const {  // NOLINT(google-explicit-constructor)
    found->push_back({0, sizeof(T),
                      std::is_same_v<T, __half>          ? Field::half
                      : std::is_same_v<T, __nv_bfloat16> ? Field::bfloat
                      : std::is_floating_point_v<T>      ? Field::floating
                      : std::is_signed_v<T>              ? Field::signed_integer
                      : std::is_integral_v<T>            ? Field::unsigned_integer
                                                         : Field::bytes_only});
    T marked{};
    std::memset(static_cast<void*>(&marked), field_mark, sizeof(T));
    return marked;
  }
};

template <typename T>
struct Only {
  T member;
};

template <typename T, typename... Probes>
void mark_members(void* place, MemberProbe probe, Probes... probes) {
  if constexpr (sizeof...(Probes) <= Layout::most_fields && requires {
                  Only<T>{probes..., probe};
                }) {
    mark_members<T>(place, probe, probes..., probe);
  } else {
    new (place) Only<T>{probes...};
  }
}

/// A type whose marks do not add up, as with bit-fields, is one field of bytes.
Layout layout_from(std::size_t bytes, const std::function<void(void*, MemberProbe)>& mark);

}  // namespace detail

template <typename T>
const Layout& layout_of() {
  static const Layout layout = detail::layout_from(
      sizeof(T),
      [](void* place, detail::MemberProbe probe) { detail::mark_members<T>(place, probe); });
  return layout;
}

bool has_padding(const Layout& layout);

/// "1.5", or "{1.5, 2}". With `digits`, its real numbers get only so many.
std::string text_of(const std::uint8_t* element, const Layout& layout, int digits = 0);

/// How a finding shows an element. Overload it beside a type of your own, to show that otherwise.
template <typename T>
std::string element_text(const T& value) {
  return text_of(reinterpret_cast<const std::uint8_t*>(&value), layout_of<T>());
}

}  // namespace warplab
