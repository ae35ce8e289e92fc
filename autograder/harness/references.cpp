#include "harness/references.hpp"

#include <algorithm>
#include <numeric>

#include "device/comparison.hpp"
#include "model/error.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t flops_for_a_sample = 1 << 26;  // About a fifth of a second.
constexpr std::uint64_t least_flops_each = 32;
constexpr std::uint64_t fewest_pieces = 16;

std::uint64_t piece_length(const Part& output) {
  return output.reference.piece == Reference::Piece::row ? output.shape.x : 1;
}

std::uint64_t piece_count(const Part& output) {
  return output.count() / std::max<std::uint64_t>(piece_length(output), 1);
}

std::uint64_t pieces_in_a_sample(const Part& output, const Workload& workload) {
  const std::uint64_t each = std::max(workload.flops / output.count(), least_flops_each);
  return std::max(flops_for_a_sample / each / piece_length(output), fewest_pieces);
}

bool can_be_near(const Layout& element, const Layout& near) {
  const auto fits = [](const Field& own, const Field& wanted) {
    return is_real(own) ? is_real(wanted) : own.kind == wanted.kind && own.bytes == wanted.bytes;
  };
  const std::span fields(element.fields, element.count);
  return std::ranges::any_of(fields, is_real) &&
         std::ranges::equal(fields, std::span(near.fields, near.count), fits);
}

Expected computed(const Storage& storage, const Part& output, std::span<const std::uint64_t> pieces,
                  std::uint64_t length) {
  const Reference& reference = output.reference;
  const auto unfit = [&](std::string_view why) {
    return Error("the suite's reference for `{}` {}", storage.name, why);
  };
  if (!reference.compute) throw Error("the suite never checks `{}` with Holds", storage.name);
  if (reference.piece == Reference::Piece::row && output.shape.count() != output.count())
    throw unfit("is by rows, so the buffer must be shaped()");
  Expected expected = reference.compute(pieces);
  if (expected.near != nullptr && !can_be_near(*output.layout, *expected.near))
    throw unfit("gives tolerances for another type than the buffer has");
  if (expected.near != nullptr && reference.any_order)
    throw unfit("has tolerances, so its order cannot be free");
  const std::uint64_t each =
      expected.near != nullptr ? 2 * expected.near->bytes : output.element_bytes();
  expected.count = expected.bytes.size() / each;
  if (reference.free_rest ? expected.count > length : expected.bytes.size() != length * each)
    throw unfit("has the wrong length");
  return expected;
}

/// One at random from each of `wanted` equal stretches, and both ends.
std::vector<std::uint64_t> spread_over(std::uint64_t count, std::uint64_t wanted,
                                       std::uint64_t seed) {
  const std::uint64_t stretch = std::max<std::uint64_t>(count / wanted, 1);
  std::vector<std::uint64_t> chosen{0};
  for (std::uint64_t start = 0; start + stretch <= count; start += stretch)
    chosen.push_back(start + noise(seed, start) % stretch);
  chosen.push_back(count - 1);
  return chosen;
}

/// A guard that is off by one spoils only these.
std::vector<std::uint64_t> along_the_edges(Dim3 shape, std::uint64_t wanted, std::uint64_t seed) {
  const std::uint64_t width = shape.x;
  const std::uint64_t height = shape.count() / width;
  std::vector<std::uint64_t> chosen;
  for (const std::uint64_t x : spread_over(width, wanted / 4, seed))
    chosen.insert(chosen.end(), {x, (height - 1) * width + x});
  for (const std::uint64_t y : spread_over(height, wanted / 4, seed))
    chosen.insert(chosen.end(), {y * width, y * width + width - 1});
  return chosen;
}

/// Its first member, and others at equal steps.
std::vector<std::uint64_t> some_of(const ElementSet& set, std::uint64_t wanted) {
  const std::uint64_t step = (set.count() / wanted) | 1;  // Odd, so as not to keep to one column.
  std::vector<std::uint64_t> chosen;
  std::uint64_t skip = 0;
  for (Run run = set.run_from(0); run.length() != 0; run = set.run_from(run.end)) {
    for (; skip < run.length(); skip += step) chosen.push_back(run.first + skip);
    skip -= run.length();
  }
  return chosen;
}

}  // namespace

Expected whole_reference(const Storage& storage, const Part& output) {
  std::vector<std::uint64_t> pieces(
      output.reference.piece == Reference::Piece::whole ? 0 : piece_count(output));
  std::iota(pieces.begin(), pieces.end(), 0);
  return computed(storage, output, pieces, output.count());
}

bool is_worth_sampling(const Part& output, const Workload& workload) {
  return output.reference.piece != Reference::Piece::whole && piece_count(output) != 0 &&
         piece_length(output) != 0 && piece_count(output) > pieces_in_a_sample(output, workload);
}

Expected sampled_reference(const Storage& storage, const Part& output, const Workload& workload,
                           const Actual* actual) {
  const std::uint64_t wanted = pieces_in_a_sample(output, workload);
  const std::uint64_t length = piece_length(output);
  const bool is_excerpt = actual != nullptr && actual->is_excerpt;
  std::vector<std::uint64_t> pieces;
  const auto add = [&](std::vector<std::uint64_t> more, std::uint64_t each) {
    for (std::uint64_t& index : more) index /= each;
    const std::ptrdiff_t before = std::ssize(pieces);
    if (!std::ranges::is_sorted(more)) std::ranges::sort(more);
    pieces.insert(pieces.end(), more.begin(), more.end());
    std::ranges::inplace_merge(pieces, pieces.begin() + before);
  };
  if (!is_excerpt) add(spread_over(piece_count(output), wanted, workload.seed), 1);
  if (!is_excerpt && length == 1 && output.shape.count() == output.count())
    add(along_the_edges(output.shape, wanted / 4, workload.seed), 1);
  if (actual != nullptr)
    add(some_of(is_excerpt ? changed_elements(*actual) : changed_elements(*actual).others(),
                wanted / 4),
        length);
  pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());

  Expected expected = computed(storage, output, pieces, pieces.size() * length);
  expected.is_sample = true;
  expected.places.reserve(expected.count);
  for (const std::uint64_t piece : pieces) {
    for (std::uint64_t at = 0; at < length; ++at) expected.places.push_back(piece * length + at);
  }
  return expected;
}

}  // namespace warplab
