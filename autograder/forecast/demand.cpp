#include "forecast/demand.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "forecast/constants.hpp"
#include "simulator/lanes.hpp"

namespace warplab::forecast {
namespace {

/// Keeps offsets that lie below the base from wrapping. It is a multiple of the granule.
constexpr Address bias = Address{1} << 32;

Request request_of(const Pattern& pattern, Space space, Effect effect, int width) {
  Request request{space,
                  effect == Effect::atomic  ? Operation::atomic
                  : effect == Effect::store ? Operation::store
                                            : Operation::load,
                  width, pattern.lanes};
  for (const int lane : sim::LanesOf{pattern.lanes})
    request.addresses[lane] = (bias + pattern.offsets[lane]) / width * width;
  return request;
}

std::vector<Demand::Line> lines_of(const std::vector<Address>& addresses, int width) {
  std::vector<Demand::Line> lines;
  for (const Address address : addresses) {
    const auto number =
        static_cast<std::int32_t>(address / cache_line_bytes - bias / cache_line_bytes);
    auto line = std::ranges::find(lines, number, &Demand::Line::number);
    if (line == lines.end()) line = lines.insert(line, {number});
    const std::size_t sector = address % cache_line_bytes / sector_bytes;
    line->sectors |= 1 << sector;
    line->bytes[sector] |= ((1U << width) - 1) << address % sector_bytes;
  }
  return lines;
}

void ask_global(Demand& demand, const Pattern& pattern, const PtxInstruction& source, int width) {
  const Request request = request_of(pattern, Space::global, source.effect, width);
  const RequestCost paid = cost_of(request, source.style);
  const RequestCost banks = cost_of(request_of(pattern, Space::shared, Effect::load, width));
  std::vector<Address> addresses;
  for (const int lane : sim::LanesOf{pattern.lanes}) addresses.push_back(request.addresses[lane]);
  demand.cycles = std::max(banks.cost, (paid.cache_lines + tags_a_cycle - 1) / tags_a_cycle);
  demand.ideal_cycles = banks.ideal;
  demand.sectors = paid.cost;
  demand.ideal_sectors = paid.ideal;
  demand.lines = lines_of(addresses, width);
}

/// Each word of a thread's stack is one line, with a bank for each lane.
void ask_local(Demand& demand, const Pattern& pattern, int width) {
  const int words = std::max(width / bank_bytes, 1);
  std::vector<Address> addresses;
  for (const int lane : sim::LanesOf{pattern.lanes}) {
    for (int word = 0; word < words; ++word) {
      const std::int64_t line = (pattern.offsets[lane] >> 2) + word;
      addresses.push_back(bias + line * cache_line_bytes + std::int64_t{lane} * bank_bytes);
    }
  }
  demand.lines = lines_of(addresses, bank_bytes);
  for (const Demand::Line& line : demand.lines) demand.sectors += std::popcount(line.sectors);
  demand.cycles =
      std::max(words, (static_cast<int>(demand.lines.size()) + tags_a_cycle - 1) / tags_a_cycle);
  demand.ideal_cycles = words;
}

}  // namespace

Demand demand_of(const Pattern& pattern, const PtxInstruction& source, int width) {
  Demand demand{pattern.memory, width, width * std::popcount(pattern.lanes)};
  if (pattern.memory == Pattern::global) ask_global(demand, pattern, source, width);
  if (pattern.memory == Pattern::local) ask_local(demand, pattern, width);
  if (pattern.memory == Pattern::shared) {
    const RequestCost paid =
        cost_of(request_of(pattern, Space::shared, source.effect, width), source.style);
    demand.cycles = paid.cost;
    demand.ideal_cycles = paid.ideal;
  }
  if (pattern.memory == Pattern::constant) {  // It serves one address at a time.
    std::set<std::int32_t> addresses;
    for (const int lane : sim::LanesOf{pattern.lanes}) addresses.insert(pattern.offsets[lane]);
    demand.cycles = static_cast<int>(addresses.size());
  }
  return demand;
}

Demand spill_demand(int width) {
  return demand_of({Pattern::local, all_lanes}, {}, width);
}

}  // namespace warplab::forecast
