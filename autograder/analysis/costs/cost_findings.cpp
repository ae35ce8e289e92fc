#include "analysis/costs/cost_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/costs/request_cost.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

constexpr double shared_advice_ratio = 1.5;
constexpr double global_advice_ratio = 2;
constexpr double atomic_advice_ratio = 8;

std::string cost_sentence(const LineCost& line) {
  const Traffic& traffic = line.traffic;
  const auto each = [&](std::uint64_t sum) {
    return counted(static_cast<double>(sum) / static_cast<double>(traffic.requests),
                   cost_unit(line.space));
  };
  return fmt::format("{} {}s take {} a request, where {} would do", name(line.space),
                     name(line.operation), each(traffic.cost), each(traffic.ideal));
}

bool deserves_advice(const LineCost& line) {
  if (line.space == Space::local) return line.operation == Operation::load;
  if (line.operation == Operation::atomic) {
    // A counter's or a histogram's addresses follow from the data. Only a bad layout can be mended.
    Request layout = line.worst.request;
    layout.operation = Operation::store;
    const RequestCost paid = cost_of(layout);
    return line.traffic.ratio() >= atomic_advice_ratio &&
           paid.cost >= atomic_advice_ratio * paid.ideal;
  }
  return line.traffic.ratio() >=
         (line.space == Space::shared ? shared_advice_ratio : global_advice_ratio);
}

}  // namespace

Finding cost_finding(const LineCost& line) {
  if (line.space == Space::local) {
    return {Kind::local_memory, line.where,
            fmt::format("a thread's own array is in local memory, which is as far away as global "
                        "memory: {} here",
                        counted(static_cast<double>(line.traffic.requests), "request")),
            "An array stays in registers only if every index is known when compiling. If the index "
            "is a loop's counter, give the loop a constant count. If it comes from the data, keep "
            "the array in shared memory."};
  }
  const bool shared = line.space == Space::shared;
  return {.kind = shared ? Kind::bank_conflict : Kind::uncoalesced,
          .where = line.where,
          .message = cost_sentence(line),
          .suggestion = !shared ? "Let neighbouring lanes touch neighbouring addresses, from the "
                                  "start of a sector."
                        : line.operation == Operation::atomic
                            ? "Lanes that update one word, or one bank, take turns. Give them "
                              "separate copies to update."
                            : "Change the index or the layout so that the lanes of a request fall "
                              "on different banks.",
          .example = line.worst};
}

std::vector<Finding> cost_advice(std::vector<LineCost> lines) {
  std::ranges::stable_sort(lines, std::greater{}, [](const LineCost& line) {
    return line.traffic.cost - line.traffic.ideal;
  });
  std::vector<Finding> findings;
  for (const LineCost& line : lines) {
    if (deserves_advice(line)) findings.emplace_back(cost_finding(line)).advice = true;
  }
  return findings;
}

}  // namespace warplab
