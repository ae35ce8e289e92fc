#include "harness/wrong_output.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "device/near.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

std::string element_name(const Storage& storage, const Part& part, std::uint64_t index) {
  std::string name =
      fmt::format("`{}[{}]`", storage.name, part.offset / part.element_bytes + index);
  return part.shape.count() == 0
             ? name
             : fmt::format("{}, at {},", name, position_text(part.shape, index));
}

/// A memset or a copy from the host leaves no writer, but does change the output.
bool has_host_writes(const Plan& plan, Address address) {
  return std::ranges::any_of(plan, [&](const Step& step) {
    const auto* fill = std::get_if<Fill>(&step);
    const auto* upload = std::get_if<Upload>(&step);
    return (fill != nullptr &&
            Extent{fill->row.address, fill->rows * fill->pitch}.holds(address, 1)) ||
           (upload != nullptr && Extent{upload->address, upload->bytes.size()}.holds(address, 1));
  });
}

Finding never_written(const std::string& element, const SimulatedRun& run) {
  if (kernels_of(run.plan()).empty()) {
    return {Kind::wrong_output,
            {},
            fmt::format("{} is never written, since no kernel is launched", element),
            "Launch a kernel whenever there is work to do. A result such as a sum must be written "
            "even when the input is empty."};
  }
  return {
      .kind = Kind::wrong_output,
      .message = element + " is never written",
      .suggestion =
          "Work out which thread should write it. Does the grid have that thread? In the kernel, "
          "does its index reach this element, and does no guard or `return` stop it first?",
      .stack = run.observation().largest_launch.stack};
}

}  // namespace

std::optional<Finding> wrong_output(const Storage& storage, const Part& output,
                                    const Expected& expected, const Mismatch& mismatch,
                                    const SimulatedRun* run) {
  const Extent extent = storage.extent(output);
  const std::uint64_t size = output.element_bytes;
  if (mismatch.count == 0) {
    const auto unwritten =
        run != nullptr && !expected.near ? run->first_unwritten(extent) : std::nullopt;
    if (!unwritten) return std::nullopt;
    return never_written(element_name(storage, output, (*unwritten - extent.address) / size), *run);
  }

  const std::uint64_t index = mismatch.first;
  const Address address = extent.address + index * size;
  const std::string element = element_name(storage, output, index);
  const std::string actual = output.show(&output.host[index * size]);
  const Near near =
      expected.near ? reinterpret_cast<const Near*>(expected.bytes.data())[index] : Near{0, 0};
  const std::optional<SourceLine> writer = run != nullptr ? run->writer(address) : std::nullopt;
  constexpr std::uint64_t most_by_hand = 1000;
  Finding finding{Kind::wrong_output, writer.value_or(SourceLine{}), "",
                  index < most_by_hand
                      ? "Work this element out by hand, and follow the thread that writes it."
                      : "All before it are right. Work out which block and thread write this one, "
                        "and what happens there for the first time."};
  if (near.must_be_kept()) {
    finding.message =
        fmt::format("{} is overwritten with {}, and must be left as it was", element, actual);
    finding.suggestion = "Check which threads the guard lets through.";
  } else if (run != nullptr && !writer && !has_host_writes(run->plan(), address)) {
    finding = never_written(element, *run);
  } else {
    finding.message = fmt::format(
        "{} is {}, and should be {}", element, actual,
        expected.near ? fmt::format("{:.7g}, give or take {:.2g}", near.value, near.tolerance)
                      : output.show(&expected.bytes[index * size]));
  }
  if (mismatch.count > 1) {
    finding.message += fmt::format(". {} of the {} elements are wrong", grouped(mismatch.count),
                                   grouped(output.bytes / size));
  }
  return finding;
}

}  // namespace warplab
