#pragma once

#include <functional>
#include <memory>
#include <ostream>
#include <type_traits>

#include "harness/buffer.hpp"

namespace warplab {

/// The GoogleTest matcher that Holds() makes. It only states the reference: the case runs when the
/// test's body has ended, and a mismatch fails the test then.
class HoldsMatcher {
 public:
  using is_gtest_matcher = void;

  explicit HoldsMatcher(Reference reference) : reference_(std::move(reference)) {}

  /// The output must have the reference's elements, each as often, wherever they are.
  [[nodiscard]] HoldsMatcher in_any_order() const { return with(&Reference::any_order); }

  /// The reference may be shorter than the output. The rest of that may hold anything.
  [[nodiscard]] HoldsMatcher then_anything() const { return with(&Reference::free_rest); }

  template <typename T>
  bool MatchAndExplain(const Buffer<T>& output, std::ostream* /*explanation*/) const {
    output.role->reference = reference_;
    return true;
  }

  static void DescribeTo(std::ostream* stream) { *stream << "holds the reference's result"; }
  static void DescribeNegationTo(std::ostream* stream) {
    *stream << "differs from the reference's result";
  }

 private:
  [[nodiscard]] HoldsMatcher with(bool Reference::*freedom) const;

  Reference reference_;
};

namespace detail {

template <typename T>
const T& reference_argument(const T& value) {
  return value;
}

template <typename T>
std::span<const T> reference_argument(const Buffer<T>& input) {
  return input.elements();
}

template <typename T>
const Layout* near_layout(const T* /*entry*/) {
  return nullptr;
}

template <typename T>
const Layout* near_layout(const NearOf<T>* /*entry*/) {
  return &layout_of<T>();
}

template <typename Entries>
Expected expected_from(Entries entries) {
  const auto owner = std::make_shared<const Entries>(std::move(entries));
  return {owner,
          {reinterpret_cast<const std::uint8_t*>(owner->data()),
           owner->size() * sizeof(typename Entries::value_type)},
          near_layout(owner->data())};
}

void on_all_cores(std::uint64_t count,
                  const std::function<void(std::uint64_t start, std::uint64_t count)>& work);

/// `function(index)` for each index, on all cores.
template <typename Function>
auto at_each(std::span<const std::uint64_t> indices, Function function) {
  std::vector<decltype(function(0))> results(indices.size());
  on_all_cores(indices.size(), [&](std::uint64_t start, std::uint64_t count) {
    for (std::uint64_t at = start; at < start + count; ++at) results[at] = function(indices[at]);
  });
  return results;
}

}  // namespace detail

/// Matches an output that holds `reference(arguments...)`, where an input buffer is passed as a
/// span of its elements. The reference returns a vector: of the output's type for an exact match,
/// or of Near or NearOf.
///
///     EXPECT_THAT(out, Holds(mirrored, in));
///
/// It takes a function, not a result, because timing draws new inputs and needs their results too.
template <typename Function, typename... Arguments>
HoldsMatcher Holds(Function reference, const Arguments&... arguments) {
  return HoldsMatcher({[=](std::span<const std::uint64_t>) {
    return detail::expected_from(reference(detail::reference_argument(arguments)...));
  }});
}

/// Likewise, but `reference(arguments..., index)` returns one element, and is called from several
/// threads. Of a large output only a sample is computed.
template <typename Function, typename... Arguments>
HoldsMatcher HoldsEach(Function reference, const Arguments&... arguments) {
  const auto compute = [=](std::span<const std::uint64_t> indices) {
    return detail::expected_from(detail::at_each(
        indices, std::bind_front(reference, detail::reference_argument(arguments)...)));
  };
  return HoldsMatcher({compute, Reference::Piece::element});
}

/// Likewise, but `reference(arguments..., row)` returns a vector, for one row of a shaped() output.
template <typename Function, typename... Arguments>
HoldsMatcher HoldsEachRow(Function reference, const Arguments&... arguments) {
  const auto compute = [=](std::span<const std::uint64_t> indices) {
    const auto rows = detail::at_each(
        indices, std::bind_front(reference, detail::reference_argument(arguments)...));
    typename decltype(rows)::value_type entries;
    for (const auto& row : rows) entries.insert(entries.end(), row.begin(), row.end());
    return detail::expected_from(std::move(entries));
  };
  return HoldsMatcher({compute, Reference::Piece::row});
}

}  // namespace warplab
