#include "model/cost.hpp"

#include <algorithm>

namespace warplab {

std::string_view name(Space space) {
  constexpr std::array<std::string_view, 4> names{"global", "shared", "local", "constant"};
  return names.at(static_cast<std::size_t>(space));
}

std::string_view name(Operation operation) {
  constexpr std::array<std::string_view, 3> names{"load", "store", "atomic"};
  return names.at(static_cast<std::size_t>(operation));
}

std::string_view cost_unit(Space space) {
  if (space == Space::constant) return "turn";
  return space == Space::shared ? "wavefront" : "sector";
}

Traffic& Traffic::operator+=(const Traffic& other) {
  requests += other.requests;
  cost += other.cost;
  ideal += other.ideal;
  bytes += other.bytes;
  return *this;
}

double Traffic::ratio() const {
  return ideal == 0 ? 1 : static_cast<double>(cost) / static_cast<double>(ideal);
}

std::string array_text(const LineCost& line) {
  const bool is_name = !line.array.empty() && line.array.find(' ') == std::string::npos;
  return is_name ? '`' + line.array + '`' : line.array;
}

std::vector<LineCost> whole_lines(const std::vector<LineCost>& lines) {
  std::vector<LineCost> sums;
  for (const LineCost& line : lines) {
    const auto sum = std::ranges::find_if(sums, [&](const LineCost& it) {
      return it.where == line.where && it.space == line.space && it.operation == line.operation;
    });
    if (sum == sums.end()) {
      sums.push_back(line);
      continue;
    }
    sum->array.clear();
    sum->traffic += line.traffic;
    sum->upper_bound |= line.upper_bound;
    if (line.worst.cost - line.worst.ideal > sum->worst.cost - sum->worst.ideal)
      sum->worst = line.worst;
  }
  return sums;
}

Traffic total(const std::vector<LineCost>& lines, Space space, Operation operation) {
  Traffic sum;
  for (const LineCost& line : lines) {
    if (line.space == space && line.operation == operation) sum += line.traffic;
  }
  return sum;
}

}  // namespace warplab
