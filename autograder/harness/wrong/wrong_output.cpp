#include "harness/wrong/wrong_output.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/wrong/nearby.hpp"
#include "harness/wrong/places.hpp"
#include "harness/wrong/values.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

std::string element_name(const Actual& actual, std::uint64_t index) {
  return fmt::format("`{}[{}]`", actual.storage.name, actual.part.first() + index);
}

/// "`out[70]`, at (6,2),".
std::string placed_name(const Actual& actual, std::uint64_t index) {
  const Dim3 shape = actual.part.shape;
  const std::string name = element_name(actual, index);
  return shape.count() <= shape.x ? name
                                  : fmt::format("{}, at {},", name, position_text(shape, index));
}

/// "is 5, and should be 7", with the inputs that have those values.
std::string difference_text(const Actual& actual, const Expected& expected, std::uint64_t index,
                            const Workload& workload) {
  const std::uint64_t width = actual.part.element_bytes;
  const auto shown = [&](std::span<const std::uint8_t> array) {
    const auto value = array.subspan(index * width, width);
    const auto input = input_holding(value, workload);
    return actual.part.show(value.data()) + (input ? " (the value of " + *input + ')' : "");
  };
  const Near near = expected.near ? expected.nears()[index] : Near{};
  return fmt::format("is {}, and should be {}", shown(actual.bytes),
                     expected.near
                         ? fmt::format("{:.7g}, give or take {:.2g}", near.value, near.tolerance)
                         : shown(expected.bytes));
}

Finding first_wrong(const Actual& actual, const Expected& expected, std::uint64_t index,
                    const Workload& workload, const Writes& writes) {
  // Several threads may write an element, a part each.
  const std::uint64_t start = index * actual.part.element_bytes;
  std::uint64_t byte = 0;
  while (!expected.near && actual.bytes[start + byte] == expected.bytes[start + byte]) ++byte;
  writes.blame(actual.address_of(index) + byte);
  const Writer writer = writes.writer(actual.address_of(index) + byte);
  const bool is_written = writer.by == Writer::kernel || writer.by == Writer::host;
  if (!is_written && actual.is_garbage(index)) return never_written(actual, index, writes);

  constexpr std::uint64_t most_by_hand = 1000;
  Finding finding{
      .kind = Kind::wrong_output,
      .where = writer.where,
      .message = placed_name(actual, index) + ' ',
      .suggestion =
          index < most_by_hand
              ? "Work this element out by hand, and follow the thread that writes it."
              : "All before it are right. Work out what happens at this one for the first time.",
      .stack = writer.by == Writer::kernel ? writer.stack : writes.largest_launch.stack};
  if (expected.near && expected.nears()[index].must_be_kept()) {
    finding.message += fmt::format("is overwritten with {}, and must be left as it was",
                                   actual.part.show(&actual.bytes[start]));
    finding.suggestion = "Check which threads the guard lets through.";
  } else {
    finding.message += difference_text(actual, expected, index, workload);
  }
  finding.message += writer.by == Writer::nothing
                         ? fmt::format(". Nothing writes its byte {}", byte)
                         : writer_sentence(writer);
  return finding;
}

WrongMap all_wrong(const Actual& actual, const Expected& expected, const Writes& writes) {
  const WrongElements elements = wrong_elements(actual, expected);
  const std::uint64_t size = elements.all.size();
  const std::uint64_t count = elements.all.count();
  const Dim3 shape = actual.part.shape.count() == size ? actual.part.shape
                                                       : Dim3{static_cast<std::uint32_t>(size)};
  // Adding 0 to garbage is a write that changes nothing.
  const Run unchanged = elements.unwritten.run_from(0);
  const bool stores_garbage =
      unchanged.length() != 0 &&
      writes.writer(actual.address_of(unchanged.first)).by == Writer::kernel;
  WrongMap map =
      map_of(elements.all, stores_garbage ? ElementSet(size) : elements.unwritten, shape);
  map.array = actual.storage.name;
  map.pattern = count == size ? fmt::format("all {} elements are wrong", grouped(size))
                              : fmt::format("{} of the {} elements {} wrong", grouped(count),
                                            grouped(size), count == 1 ? "is" : "are");
  const std::string places =
      places_text(elements.all, shape, [&](auto index) { return element_name(actual, index); });
  if (!places.empty()) map.pattern += ": " + places;
  if (const std::string values = values_text(actual, expected, elements, stores_garbage);
      !values.empty() && count > 1)
    map.pattern += ". " + values;
  return map;
}

}  // namespace

Finding never_written(const Actual& actual, std::uint64_t index, const Writes& writes) {
  if (writes.largest_launch.kernel.name.empty()) {
    return {Kind::wrong_output,
            {},
            placed_name(actual, index) + " is never written, since no kernel is launched",
            "Launch a kernel whenever there is work to do. A result such as a sum must be written "
            "even when the input is empty."};
  }
  return {
      .kind = Kind::wrong_output,
      .message = placed_name(actual, index) + " is never written",
      .suggestion =
          "Work out which thread should write it. Does the grid have that thread? In the kernel, "
          "does its index reach this element, and does no guard or `return` stop it first?",
      .stack = writes.largest_launch.stack};
}

std::optional<Finding> wrong_output(const Actual& actual, const Expected& expected,
                                    const Workload& workload, const Writes& writes) {
  const auto [index, count] = compare(actual, expected);
  if (count == 0) return std::nullopt;
  Finding finding = first_wrong(actual, expected, index, workload, writes);
  // Of a function that does nothing yet, there is no more to tell.
  if (writes.largest_launch.kernel.name.empty() && actual.is_garbage(index)) return finding;
  finding.detail = nearby_table(actual, expected, index, workload);
  if (actual.part.bytes == actual.part.element_bytes) return finding;
  finding.map = all_wrong(actual, expected, writes);
  if (workload.bytes_of(false) > actual.part.bytes)
    finding.map->pattern.insert(0, fmt::format("in `{}`, ", actual.storage.name));
  return finding;
}

std::string writer_sentence(const Writer& writer) {
  if (writer.by == Writer::host)
    return ". A memset or a copy sets it, and no kernel writes it after that";
  if (writer.thread.empty()) return {};
  if (writer.writes == 1) return ". It is written by " + writer.thread;
  return fmt::format(". It is written {} times, last by {}", grouped(writer.writes), writer.thread);
}

Launch largest_launch_of(const Plan& plan) {
  const auto threads = [](const Launch& launch) {
    return launch.grid.count() * launch.block.count();
  };
  Launch largest;
  for (const Step& step : plan) {
    const auto* launch = std::get_if<Launch>(&step);
    if (launch != nullptr && threads(*launch) >= threads(largest)) largest = *launch;
  }
  return largest;
}

}  // namespace warplab
