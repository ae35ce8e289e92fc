#include "harness/wrong/wrong_output.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "device/comparison.hpp"
#include "harness/element.hpp"
#include "harness/wrong/any_order.hpp"
#include "harness/wrong/nearby.hpp"
#include "harness/wrong/places.hpp"
#include "harness/wrong/values.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

std::string element_name(const Actual& actual, std::uint64_t index) {
  return fmt::format("`{}[{}]`", actual.storage.name, actual.part.first() + index);
}

/// "`out[70]`, at row 2, column 6,".
std::string placed_name(const Actual& actual, std::uint64_t index) {
  const Dim3 shape = actual.part.shape;
  const std::string name = element_name(actual, index);
  return shape.count() <= shape.x ? name
                                  : fmt::format("{}, at {},", name, place_text(shape, index));
}

/// With the input that has this value.
std::string value_text(const std::uint8_t* value, const Actual& actual, const Workload& workload) {
  const auto input = input_holding({value, actual.part.element_bytes()}, workload);
  return actual.part.show(value) + (input ? " (the value of " + *input + ')' : "");
}

std::string entry_text(const Actual& actual, const Expected& expected, std::uint64_t entry,
                       const Workload& workload) {
  const std::uint8_t* const value = expected.entry(entry);
  if (expected.near == nullptr) return value_text(value, actual, workload);
  return fmt::format("{}, give or take {}", text_of(value, *expected.near),
                     text_of(value + expected.near->bytes, *expected.near, 2));
}

/// The finding on the element at `index`, of which `fault` says what is wrong with its value.
Finding wrong_element(const Actual& actual, std::uint64_t index, std::uint64_t byte,
                      const std::string& fault, const Writes& writes) {
  writes.blame(actual.address_of(index) + byte);
  const Writer writer = writes.writer(actual.address_of(index) + byte);
  const bool is_written = writer.by == Writer::kernel || writer.by == Writer::host;
  const bool in_place = actual.part.before != nullptr;
  if (!is_written && !in_place && actual.is_as_it_was(index))
    return never_written(actual, index, writes);

  constexpr std::uint64_t most_by_hand = 1000;
  return {
      .kind = Kind::wrong_output,
      .where = writer.where,
      .message = placed_name(actual, index) + ' ' + fault +
                 (writer.by != Writer::nothing ? writer_sentence(writer)
                  : actual.is_as_it_was(index) ? ". Nothing writes it"
                                               : fmt::format(". Nothing writes its byte {}", byte)),
      .suggestion =
          writer.by == Writer::nothing && in_place
              ? "Work out which thread should write it, and what stops that thread."
          : index < most_by_hand
              ? "Work this element out by hand, and follow the thread that writes it."
              : "All before it are right. Work out what happens at this one for the first time.",
      .stack = writer.by == Writer::kernel ? writer.stack : writes.largest_launch.stack};
}

/// Several threads may write an element, a part each.
std::uint64_t first_wrong_byte(const Actual& actual, const Expected& expected,
                               std::uint64_t entry) {
  Comparison comparison = comparison_of(actual, expected);
  const std::uint64_t index = comparison.index_of(entry);
  comparison.element.count = 1;
  while (comparison.holds(index, entry)) ++comparison.element.count;
  std::uint64_t byte = comparison.element.fields[comparison.element.count - 1].offset;
  const std::uint8_t* const value = &actual.bytes[index * actual.part.element_bytes()];
  while (expected.near == nullptr && value[byte] == expected.entry(entry)[byte]) ++byte;
  return byte;
}

Finding first_wrong(const Actual& actual, const Expected& expected, std::uint64_t entry,
                    const Workload& workload, const Writes& writes) {
  const std::uint64_t index = expected.is_sample ? expected.places[entry] : entry;
  const std::uint8_t* const value = &actual.bytes[index * actual.part.element_bytes()];
  if (expected.must_be_kept(entry)) {
    Finding finding = wrong_element(
        actual, index, 0,
        fmt::format("is overwritten with {}, and must be left as it was", actual.part.show(value)),
        writes);
    finding.suggestion = "Check which threads the guard lets through.";
    return finding;
  }
  return wrong_element(actual, index, first_wrong_byte(actual, expected, entry),
                       fmt::format("is {}, and should be {}", value_text(value, actual, workload),
                                   entry_text(actual, expected, entry, workload)),
                       writes);
}

std::optional<Finding> wrong_in_any_order(const Actual& actual, const Expected& expected,
                                          const Workload& workload, const Writes& writes) {
  const Surplus surplus = surplus_of(actual, expected);
  if (surplus.count == 0) return std::nullopt;
  const std::uint8_t* const value = &actual.bytes[surplus.first * actual.part.element_bytes()];
  Finding finding = wrong_element(
      actual, surplus.first, 0,
      fmt::format("is {}, which {}", value_text(value, actual, workload),
                  surplus.is_repeat ? "comes once too often" : "is no part of the result"),
      writes);
  finding.message += fmt::format(
      ". In whatever order, the result lacks {}{}",
      entry_text(actual, expected, surplus.missing, workload),
      surplus.count == 1 ? ""
                         : fmt::format(", and {} more of its {} elements",
                                       grouped(surplus.count - 1), grouped(expected.count)));
  finding.suggestion = surplus.is_repeat
                           ? "Look for two threads that keep one element, or that get one place."
                           : "Check what this thread stores, and what decides that it does.";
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
  if (actual.part.reference.any_order)
    return wrong_in_any_order(actual, expected, workload, writes);
  const auto [index, count] = compare(actual, expected);
  if (count == 0) return std::nullopt;
  Finding finding = first_wrong(actual, expected, index, workload, writes);
  if (expected.is_sample) {
    finding.message +=
        fmt::format(". Of the {} elements that were compared, {} wrong", grouped(expected.count),
                    count == 1 ? "1 is" : grouped(count) + " are");
    finding.suggestion =
        "Smaller sizes are right. Work out what happens at this one for the first time.";
    return finding;
  }
  // Of a function that does nothing yet, there is no more to tell.
  if (writes.largest_launch.kernel.name.empty() && actual.is_as_it_was(index)) return finding;
  finding.detail = nearby_table(actual, expected, index, workload);
  if (actual.count() == 1) return finding;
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
