#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstring>
#include <memory>
#include <string>

#include "device/garbage.hpp"
#include "harness/case.hpp"
#include "harness/holds.hpp"
#include "harness/memory_checks.hpp"

namespace warplab {

/// From the manifest of the lesson that is being checked.
std::vector<Case> cases_for(Group group);

/// A number from `low` up to `high`, out of random bits.
inline double real_from(std::uint64_t bits, double low, double high) {
  return low + (high - low) * static_cast<double>(static_cast<std::int64_t>(bits >> 11)) * 0x1p-53;
}

/// From 0.5 to 1, with either sign: for inputs of which no term may get lost in a FloatSum.
inline constexpr auto far_from_zero = [](std::uint64_t bits) {
  return std::bit_cast<float>((static_cast<std::uint32_t>(bits) & 0x807fffff) | 0x3f000000);
};

/// Adds up terms, and knows how far a sum of them in floats may be off, in whatever order.
class FloatSum {
 public:
  void add(double term) {
    value_ += term;
    magnitude_ += std::abs(term);
    ++terms_;
  }

  /// Rounding errors go either way, so they grow with the root of their number. This allows four
  /// times that, which up to 16 terms is more than the worst case.
  [[nodiscard]] Near near() const {
    return {static_cast<float>(value_),
            static_cast<float>((4 * std::sqrt(terms_) + 4) * 0x1p-24 * magnitude_)};
  }

 private:
  double value_ = 0;
  double magnitude_ = 0;
  double terms_ = 0;
};

/// The part of a Suite that does not depend on the task's function.
class SuiteBase : public testing::TestWithParam<Case> {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Random bits, which the function must not change.
  template <typename T>
  Buffer<T> random_input(std::size_t count, const std::string& name = "in") {
    return with_role(existing<T>(count, name),
                     [](auto bytes, auto seed, auto) { draw_bytes(bytes, seed); });
  }

  /// Elements that `draw` makes, each from 64 random bits and, if it takes one, its index: for a
  /// range, a skew or an order.
  ///
  ///     random_input<std::uint32_t>(n, [](std::uint64_t bits) { return bits % 32; });
  template <typename T, typename Draw>
  requires std::invocable<Draw, std::uint64_t> || std::invocable<Draw, std::uint64_t, std::size_t>
      Buffer<T> random_input(std::size_t count, Draw draw, const std::string& name = "in") {
    return with_role(existing<T>(count, name),
                     [=](std::span<std::uint8_t> bytes, std::uint64_t seed, std::size_t first) {
                       T* const elements = reinterpret_cast<T*>(bytes.data());
                       const std::size_t length = bytes.size() / sizeof(T);
                       for (std::size_t at = 0; at < length; ++at) {
                         if constexpr (std::invocable<Draw, std::uint64_t>) {
                           elements[at] = static_cast<T>(draw(noise(seed, at)));
                         } else {
                           elements[at] = static_cast<T>(draw(noise(seed, at), first + at));
                         }
                       }
                     });
  }

  /// Random floats, doubles or halves from `low` up to `high`.
  template <typename T>
  Buffer<T> random_input(std::size_t count, double low, double high,
                         const std::string& name = "in") {
    if constexpr (std::is_same_v<T, float>) {
      return random_input(existing<float>(count, name), static_cast<float>(low),
                          static_cast<float>(high));
    } else {
      return random_input<T>(
          count, [=](std::uint64_t bits) { return real_from(bits, low, high); }, name);
    }
  }

  /// Makes a part of a buffer an input of random floats from `low` up to `high`.
  static Buffer<float> random_input(const Buffer<float>& part, float low, float high) {
    return with_role(part,
                     [=](auto bytes, auto seed, auto) { draw_floats(bytes, seed, low, high); });
  }

  /// An input that the test has made itself, with random_bits(): for data with a structure. All of
  /// a case's timed calls get the same values.
  template <typename T>
  Buffer<T> input(std::vector<T> values, const std::string& name = "in") {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
    return with_role(existing<T>(kept->size(), name),
                     [kept](std::span<std::uint8_t> bytes, std::uint64_t, std::size_t first) {
                       std::memcpy(bytes.data(), kept->data() + first, bytes.size());
                     });
  }

  /// The next 64 of this case's random bits, which its seed repeats.
  std::uint64_t random_bits() { return noise(workload_.seed ^ bits_seed, bits_given_++); }

  /// Makes an input an output too. Its reference gets what it held on entry.
  template <typename T>
  static Buffer<T> in_place(const Buffer<T>& input) {
    const Buffer<T> result = output(input);
    result.role->before = input.role.get();
    result.role->shape = input.role->shape;
    input.role->is_overwritten = true;
    return result;
  }

  /// Holds garbage on entry. Each output must be checked with Holds().
  template <typename T>
  Buffer<T> output(std::size_t count, const std::string& name = "out") {
    const Buffer<T> buffer = existing<T>(count, name);
    buffer.storage->blank = true;
    return output(buffer);
  }

  /// Makes a part of a buffer an output.
  template <typename T>
  static Buffer<T> output(const Buffer<T>& part) {
    return with_role(part, nullptr);
  }

  /// Data that the function may read and must leave alone, but for parts that are made outputs.
  template <typename T>
  Buffer<T> existing(std::size_t count, const std::string& name) {
    const auto storage = std::make_shared<Storage>(Storage{
        name, count * sizeof(T), sizeof(T), noise(~workload_.seed, workload_.storages.size())});
    workload_.storages.push_back(storage);
    return {storage, 0, count, {}};
  }

  /// Working memory for a `void*` parameter. It holds garbage on entry to every call.
  Buffer<std::uint8_t> scratch(std::size_t bytes, const std::string& name = "scratch") {
    const Buffer<std::uint8_t> buffer = existing<std::uint8_t>(bytes, name);
    buffer.storage->blank = true;
    buffer.storage->scratch = true;
    return buffer;
  }

  /// The bytes that bandwidth counts, if they are not all the inputs and outputs, once each.
  void moves(std::uint64_t bytes) { workload_.moved_bytes = bytes; }

  /// The operations that the task needs, where a multiply-add is two.
  void computes(std::uint64_t flops) { workload_.flops = flops; }

  Case case_;
  Workload workload_;

 private:
  template <typename T>
  static Buffer<T> with_role(Buffer<T> buffer, const decltype(Part::draw)& draw) {
    buffer.role =
        std::make_shared<Part>(Part{.offset = buffer.first * sizeof(T),
                                    .bytes = buffer.count * sizeof(T),
                                    .layout = &layout_of<T>(),
                                    .show =
                                        [](const std::uint8_t* bytes) {
                                          return element_text(*reinterpret_cast<const T*>(bytes));
                                        },
                                    .draw = draw,
                                    .seed = noise(buffer.storage->seed, buffer.first)});
    buffer.storage->parts.push_back(buffer.role);
    return buffer;
  }

  static constexpr std::uint64_t bits_seed = 0x62697473;
  std::uint64_t bits_given_ = 0;
};

/// Takes the place of one parameter of the task's function: a number or a struct, or a buffer for a
/// pointer.
template <typename Param>
struct Given {
  Given(Param value) {  // NOLINT(google-explicit-constructor)
    std::memcpy(words.data(), &value, sizeof value);
  }

  std::array<std::uint64_t, (sizeof(Param) + 7) / 8> words{};
};

template <typename T>
struct Given<T*> {
  using Element = std::conditional_t<std::is_void_v<T>, std::uint8_t, std::remove_const_t<T>>;

  Given(const Buffer<Element>& buffer)  // NOLINT(google-explicit-constructor)
      : words{std::bit_cast<std::uint64_t>(buffer.pointer())} {}

  std::array<std::uint64_t, 1> words;
};

/// The fixture of a lesson's tests. `Function` is the type of the task's function, and `Sizes`
/// the number of names in its manifest's [sizes].
///
///     using MirrorRows = Suite<decltype(mirror_rows), 1>;
///
///     TEST_P(MirrorRows, PutsTheLastPixelFirst) {
///       const auto [rows] = GetParam();
///       const auto in = random_input<uchar4>(rows * 1024);
///       const auto out = output<uchar4>(rows * 1024);
///       submission.run(in, out, rows);
///       EXPECT_THAT(out, Holds(mirrored, in));
///     }
///
///     WARPLAB_CHECKS(MirrorRows);
template <typename Function, std::size_t Sizes>
class Suite;

template <typename... Params, std::size_t Sizes>
class Suite<void(Params...), Sizes> : public SuiteBase {
 protected:
  struct Submission {
    Workload& workload;

    /// Calls the student's function, once in a test.
    void run(const Given<std::remove_cvref_t<Params>>&... arguments) const {
      workload.arguments.clear();
      (workload.arguments.insert(workload.arguments.end(), arguments.words.begin(),
                                 arguments.words.end()),
       ...);
    }
  };

  /// This case's size.
  [[nodiscard]] std::array<std::size_t, Sizes> GetParam() const {
    std::array<std::size_t, Sizes> size{};
    for (std::size_t at = 0; at < Sizes; ++at) size[at] = case_.size.at(at);
    return size;
  }

  Submission submission{workload_};
};

}  // namespace warplab

#define WARPLAB_CASES(Prefix, Fixture, group)                                            \
  INSTANTIATE_TEST_SUITE_P(Prefix, Fixture,                                              \
                           testing::ValuesIn(warplab::cases_for(warplab::Group::group)), \
                           [](const auto& which) { return which.param.name(); })

/// Runs a fixture's tests for each check, at the sizes in the lesson's manifest.
#define WARPLAB_CHECKS(Fixture)                         \
  WARPLAB_CASES(Correct, Fixture, correct);             \
  WARPLAB_CASES(Safe, Fixture, safe);                   \
  WARPLAB_CASES(Efficient, Fixture, efficient);         \
  WARPLAB_CASES(Large, Fixture, large);                 \
  WARPLAB_CASES(CorrectOnGpu, Fixture, correct_on_gpu); \
  WARPLAB_CASES(Bandwidth, Fixture, bandwidth)
