#include "harness/wrong_output.hpp"

#include <fmt/format.h>

#include "device/near.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

std::string element_name(const Actual& actual, std::uint64_t index) {
  const Part& part = actual.part;
  std::string name =
      fmt::format("`{}[{}]`", actual.storage.name, part.offset / part.element_bytes + index);
  return part.shape.count() == 0
             ? name
             : fmt::format("{}, at {},", name, position_text(part.shape, index));
}

}  // namespace

Finding never_written(const Actual& actual, std::uint64_t index, const Writes& writes) {
  if (writes.largest_launch.kernel.name.empty()) {
    return {Kind::wrong_output,
            {},
            element_name(actual, index) + " is never written, since no kernel is launched",
            "Launch a kernel whenever there is work to do. A result such as a sum must be written "
            "even when the input is empty."};
  }
  return {
      .kind = Kind::wrong_output,
      .message = element_name(actual, index) + " is never written",
      .suggestion =
          "Work out which thread should write it. Does the grid have that thread? In the kernel, "
          "does its index reach this element, and does no guard or `return` stop it first?",
      .stack = writes.largest_launch.stack};
}

std::optional<Finding> wrong_output(const Actual& actual, const Expected& expected,
                                    const Writes& writes) {
  const auto [index, count] = compare(actual, expected);
  if (count == 0) return std::nullopt;
  const Part& part = actual.part;
  const std::string value = part.show(&actual.bytes[index * part.element_bytes]);
  const Near near =
      expected.near ? reinterpret_cast<const Near*>(expected.bytes.data())[index] : Near{0, 0};
  const std::optional<SourceLine> writer = writes.writer(actual.address_of(index));

  constexpr std::uint64_t most_by_hand = 1000;
  Finding finding{Kind::wrong_output, writer.value_or(SourceLine{}), "",
                  index < most_by_hand
                      ? "Work this element out by hand, and follow the thread that writes it."
                      : "All before it are right. Work out which block and thread write this one, "
                        "and what happens there for the first time."};
  if (!writer) finding.stack = writes.largest_launch.stack;
  if (near.must_be_kept()) {
    finding.message = fmt::format("{} is overwritten with {}, and must be left as it was",
                                  element_name(actual, index), value);
    finding.suggestion = "Check which threads the guard lets through.";
  } else if (!writer && actual.is_garbage(index)) {
    finding = never_written(actual, index, writes);
  } else {
    finding.message = fmt::format(
        "{} is {}, and should be {}", element_name(actual, index), value,
        expected.near ? fmt::format("{:.7g}, give or take {:.2g}", near.value, near.tolerance)
                      : part.show(&expected.bytes[index * part.element_bytes]));
  }
  if (count > 1) {
    finding.message += fmt::format(". {} of the {} elements are wrong", grouped(count),
                                   grouped(part.bytes / part.element_bytes));
  }
  return finding;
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
