#include "model/forecast.hpp"

namespace warplab {

std::string_view name(Limit limit) {
  constexpr std::array<std::string_view, limit_count> names{
      "dram", "l2", "l1", "latency", "instructions", "atomics", "launches", "imbalance"};
  return names.at(static_cast<std::size_t>(limit));
}

std::string_view name(Forecast::Verdict verdict) {
  constexpr std::array<std::string_view, 3> names{"pass", "close", "fail"};
  return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace warplab
