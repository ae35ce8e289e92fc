#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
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

/// The part of a Suite that does not depend on the task's function.
class SuiteBase : public testing::TestWithParam<Case> {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// Random bits, which the function must not change.
  template <typename T>
  Buffer<T> random_input(std::size_t count, const std::string& name = "in") {
    return with_role(existing<T>(count, name), draw_bytes);
  }

  /// Elements that `draw` makes, each from 64 random bits: for a range, or a skew.
  ///
  ///     random_input<std::uint32_t>(n, [](std::uint64_t bits) { return bits % 32; });
  template <typename T, std::invocable<std::uint64_t> Draw>
  Buffer<T> random_input(std::size_t count, Draw draw, const std::string& name = "in") {
    return with_role(existing<T>(count, name),
                     [=](std::span<std::uint8_t> bytes, std::uint64_t seed) {
                       T* const elements = reinterpret_cast<T*>(bytes.data());
                       const std::size_t length = bytes.size() / sizeof(T);
                       for (std::size_t at = 0; at < length; ++at)
                         elements[at] = static_cast<T>(draw(noise(seed, at)));
                     });
  }

  /// Makes a part of a buffer an input of random floats from `low` up to `high`.
  static Buffer<float> random_input(const Buffer<float>& part, float low, float high) {
    return with_role(part, [=](std::span<std::uint8_t> bytes, std::uint64_t seed) {
      draw_floats(bytes, seed, low, high);
    });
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

  Case case_;
  Workload workload_;

 private:
  template <typename T>
  static Buffer<T> with_role(Buffer<T> buffer, const decltype(Part::draw)& draw) {
    buffer.role =
        std::make_shared<Part>(Part{.offset = buffer.first * sizeof(T),
                                    .bytes = buffer.count * sizeof(T),
                                    .element_bytes = sizeof(T),
                                    .number = std::is_integral_v<T>         ? Number::integer
                                              : std::is_floating_point_v<T> ? Number::real
                                                                            : Number::none,
                                    .show =
                                        [](const std::uint8_t* bytes) {
                                          return element_text(*reinterpret_cast<const T*>(bytes));
                                        },
                                    .draw = draw,
                                    .seed = noise(buffer.storage->seed, buffer.first)});
    buffer.storage->parts.push_back(buffer.role);
    return buffer;
  }
};

/// Takes the place of one parameter of the task's function: a number, or a buffer for a pointer.
template <typename Param>
struct Given : Argument {
  Given(Param value) {
    std::memcpy(&word, &value, sizeof value);
  }  // NOLINT(google-explicit-constructor)
};

template <typename T>
struct Given<T*> : Argument {
  Given(const Buffer<std::remove_const_t<T>>& buffer)  // NOLINT(google-explicit-constructor)
      : Argument{buffer.first * sizeof(T), buffer.storage.get()} {}
};

template <>
struct Given<void*> : Given<std::uint8_t*> {
  using Given<std::uint8_t*>::Given;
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
    void run(Given<Params>... arguments) const { workload.arguments = {arguments...}; }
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
