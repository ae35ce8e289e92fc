#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <type_traits>

#include "device/near.hpp"
#include "harness/buffer.hpp"

namespace warplab {

/// The GoogleTest matcher that Holds() makes. It only states the reference: the case runs when the
/// test's body has ended, and a mismatch fails the test then.
class HoldsMatcher {
 public:
  using is_gtest_matcher = void;

  explicit HoldsMatcher(std::function<Expected()> reference) : reference_(std::move(reference)) {}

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
  std::function<Expected()> reference_;
};

template <typename T>
const T& reference_argument(const T& value) {
  return value;
}

template <typename T>
std::span<const T> reference_argument(const Buffer<T>& input) {
  return input.elements();
}

/// Matches an output that holds `reference(arguments...)`, where an input buffer is passed as a
/// span of its elements. The reference returns a vector: of the output's type for an exact match,
/// or of Near for floats.
///
///     EXPECT_THAT(out, Holds(mirrored, in));
///
/// It takes a function, not a result, because timing draws new inputs and needs their results too.
template <typename Reference, typename... Arguments>
HoldsMatcher Holds(Reference reference, const Arguments&... arguments) {
  return HoldsMatcher([=] {
    using Result = decltype(reference(reference_argument(arguments)...));
    using Element = typename Result::value_type;
    const auto result = std::make_shared<const Result>(reference(reference_argument(arguments)...));
    return Expected{
        result,
        {reinterpret_cast<const std::uint8_t*>(result->data()), result->size() * sizeof(Element)},
        std::is_same_v<Element, Near>};
  });
}

}  // namespace warplab
