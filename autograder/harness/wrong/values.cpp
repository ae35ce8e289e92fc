// Guesses are made from a wrong element or two, and one is told only if it fits nearly all of them.
#include "harness/wrong/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "device/comparison.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

using Index = std::uint64_t;

struct Guess {
  std::string words;  // They follow "Each".
  std::function<bool(Index)> fits;
};

class Guesses {
 public:
  Guesses(const Actual& actual, const Expected& expected)
      : actual_(actual),
        expected_(expected),
        width_(actual.part.element_bytes()),
        size_(actual.count()),
        comparison_(comparison_of(actual, expected)) {}

  /// The simplest come first.
  std::vector<Guess> from(Index probe) {
    guesses_.push_back({"is " + actual_.part.show(value(probe)),
                        [=, this](Index at) { return same(value(at), value(probe)); }});
    const Layout& layout = comparison_.element;
    if (layout.count == 1 && layout.fields[0].kind != Field::bytes_only && width_ <= 8)
      is_real(layout.fields[0]) ? guess_reals(probe) : guess_integers(probe);
    guess_shifts(probe);
    guess_layouts();
    return std::exchange(guesses_, {});
  }

 private:
  [[nodiscard]] const std::uint8_t* value(Index at) const { return &actual_.bytes[at * width_]; }
  [[nodiscard]] const std::uint8_t* wanted(Index at) const { return expected_.entry(at); }

  [[nodiscard]] bool same(const std::uint8_t* one, const std::uint8_t* other) const {
    return *one == *other && std::memcmp(one, other, width_) == 0;
  }

  [[nodiscard]] bool belongs_at(Index at, Index place) const {
    return place < size_ && !expected_.must_be_kept(place) && comparison_.holds(at, place);
  }

  [[nodiscard]] double real(const std::uint8_t* bytes) const {
    return real_in(bytes, comparison_.element.fields[0]);
  }

  /// In the top bits, so that arithmetic wraps as the element's does.
  [[nodiscard]] std::uint64_t integer(const std::uint8_t* bytes) const {
    std::uint64_t bits = 0;
    for (std::uint64_t at = 0; at < width_; ++at) bits = bits >> 8 | std::uint64_t{bytes[at]} << 56;
    return bits;
  }

  void guess_integers(Index probe) {
    const auto error = [this](Index at) { return integer(value(at)) - integer(wanted(at)); };
    const std::int64_t by = static_cast<std::int64_t>(error(probe)) >> (64 - 8 * width_);
    guesses_.push_back({fmt::format("is {} too {}", grouped(by < 0 ? -static_cast<Index>(by) : by),
                                    by < 0 ? "small" : "large"),
                        [=](Index at) { return error(at) == error(probe); }});
    const std::uint64_t right = integer(wanted(probe));
    const std::uint64_t factor = right == 0 ? 0 : integer(value(probe)) / right;
    if (factor < 2) return;
    guesses_.push_back(
        {fmt::format("is {} times what it should be", grouped(factor)),
         [=, this](Index at) { return integer(value(at)) == factor * integer(wanted(at)); }});
  }

  void guess_reals(Index probe) {
    const auto right = [this](Index at) {
      return expected_.near != nullptr ? real_in(wanted(at), expected_.near->fields[0])
                                       : real(wanted(at));
    };
    // Within a thousandth of the error, so that rounding is never taken for a pattern.
    const auto predicts = [=, this](Index at, double prediction) {
      return std::abs(real(value(at)) - prediction) <= 1e-3 * std::abs(prediction - right(at));
    };
    const double by = real(value(probe)) - right(probe);
    const double factor = real(value(probe)) / right(probe);
    if (std::isfinite(by)) {
      guesses_.push_back({fmt::format("is {:.3g} too {}", std::abs(by), by < 0 ? "small" : "large"),
                          [=](Index at) { return predicts(at, right(at) + by); }});
    }
    if (std::isfinite(factor)) {
      guesses_.push_back({fmt::format("is {:.4g} times what it should be", factor),
                          [=](Index at) { return predicts(at, right(at) * factor); }});
    }
  }

  void guess_place(std::string words, const std::function<Index(Index)>& place) {
    guesses_.push_back(
        {std::move(words), [=, this](Index at) { return belongs_at(at, place(at)); }});
  }

  /// From the nearest places where the probe's value belongs.
  void guess_shifts(Index probe) {
    constexpr Index farthest = 1 << 20;
    const std::size_t most = guesses_.size() + 16;
    for (Index by = 1; by < std::min(size_, farthest) && guesses_.size() < most; ++by) {
      for (const Index shift : {by, -by}) {
        if (!belongs_at(probe, probe + shift)) continue;
        guess_place(
            fmt::format("is shifted by {0}: `{1}[i]` holds what belongs at `{1}[i {2} {0}]`", by,
                        actual_.storage.name, shift == by ? '+' : '-'),
            [=](Index at) { return at + shift; });
      }
    }
  }

  void guess_layouts() {
    for (Index group = 2; group <= size_; group *= 2) {
      guess_place(fmt::format("is in reverse order within its group of {}", grouped(group)),
                  [=](Index at) { return at ^ (group - 1); });
    }
    guess_place("is in reverse order", [this](Index at) { return size_ - 1 - at; });
    const Index x = actual_.part.shape.x;
    const Index y = actual_.part.shape.y;
    if (x < 2 || y < 2 || x * y != size_) return;
    const std::string swapped = "is transposed, with its row and column swapped";
    guess_place(swapped, [=](Index at) { return at % y * x + at / y; });
    guess_place(swapped, [=](Index at) { return at % x * y + at / x; });
    for (Index side = 2; side < std::max(x, y); side *= 2) {
      guess_place(fmt::format("{0} within its tile of {1} x {1}", swapped, side), [=](Index at) {
        const Index column = at % x % side;
        const Index row = at / x % side;
        return at + (row - column) + (column - row) * x;
      });
    }
  }

  const Actual& actual_;
  const Expected& expected_;
  Index width_;
  Index size_;
  Comparison comparison_;
  std::vector<Guess> guesses_;
};

/// "Each is 0", for elements that hold a value of the answer's.
std::string common_trait(const Actual& actual, const Expected& expected, const ElementSet& written,
                         std::string_view which) {
  constexpr Index most_sampled = 64;
  const Index count = written.count();
  if (count < (actual.part.element_bytes() < 4 ? 8 : 4)) return {};  // Fewer may fit by chance.
  const auto for_each = [&](auto visit) {
    for (Run run = written.run_from(0); run.length() != 0; run = written.run_from(run.end)) {
      for (Index at = run.first; at < run.end; ++at) visit(at);
    }
  };
  // An odd step does not keep falling on the edges of tiles.
  const Index step = (count / most_sampled) | 1;
  std::vector<Index> sample;
  Index skip = 1;
  for_each([&](Index at) {
    if (--skip != 0) return;
    sample.push_back(at);
    skip = step;
  });

  Guesses guesses(actual, expected);
  for (const Index probe : {sample[sample.size() / 2], sample[sample.size() / 3]}) {
    for (const auto& [words, fits] : guesses.from(probe)) {
      if (2 * std::ranges::count_if(sample, fits) <= std::ssize(sample)) continue;
      Index fitting = 0;
      for_each([&, &test = fits](Index at) { fitting += test(at) ? 1 : 0; });
      if (fitting == count) return fmt::format("Each{} {}", which, words);
      if (fitting >= count - count / 10)
        return fmt::format("But for {}, each{} {}", grouped(count - fitting), which, words);
    }
  }
  return {};
}

}  // namespace

std::string values_text(const Actual& actual, const Expected& expected,
                        const WrongElements& elements, bool stores_garbage) {
  const Index wrong = elements.all.count();
  const Index unwritten = elements.unwritten.count();
  const Index to_keep = wrong - unwritten - elements.miswritten.count();
  const bool in_place = actual.part.before != nullptr;
  if (unwritten == wrong && in_place) return "Each is still as it was";
  if (unwritten == wrong)
    return stores_garbage ? "Each still holds its garbage" : "None of them is written";
  if (to_keep == wrong) return "The task leaves them as they were";

  std::string text;
  const auto add = [&](const std::string& sentence) {
    if (!sentence.empty()) text += (text.empty() ? "" : ". ") + sentence;
  };
  // A byte that is written may equal the garbage that was there.
  if (unwritten > (actual.part.element_bytes() < 4 ? 2 + wrong / 32 : 0))
    add((in_place         ? "The old value is still in "
         : stores_garbage ? "The garbage is still in "
                          : "Nothing writes ") +
        grouped(unwritten) + " of them");
  if (to_keep != 0) add(fmt::format("The task leaves {} of them as they were", grouped(to_keep)));
  add(common_trait(actual, expected, elements.miswritten, text.empty() ? "" : " of the rest"));
  return text;
}

}  // namespace warplab
