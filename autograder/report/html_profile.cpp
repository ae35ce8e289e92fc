#include "report/html_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/figures.hpp"
#include "model/text.hpp"
#include "report/forecast_text.hpp"
#include "report/kernel_pictures.hpp"
#include "report/profile_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t most_open_kernels = 3;

Json throughput_values(const KernelProfile& kernel) {
  constexpr std::array units{std::pair{Limit::instructions, "Compute (SM)"},
                             std::pair{Limit::l1, "L1/TEX Cache"},
                             std::pair{Limit::l2, "L2 Cache"},
                             std::pair{Limit::dram, "DRAM"},
                             std::pair{Limit::atomics, "Atomics"},
                             std::pair{Limit::launches, "Launches"}};
  Json bars;
  for (const auto& [unit, label] : units) {
    bars.push_back({{"label", label},
                    {"busy", percent_text(busy_part(kernel, unit))},
                    {"is_limit", kernel.limit == unit}});
  }
  return bars;
}

Json statistics_values(const KernelProfile& kernel) {
  Json rows;
  const auto row = [&](const char* label, const std::string& value) {
    rows.push_back({{"label", label}, {"value", value}});
  };
  row("Grid Size", shape_text(kernel.grid));
  row("Block Size", shape_text(kernel.block));
  row("Registers Per Thread", std::to_string(kernel.registers));
  row("Shared Memory Per Block", bytes_text(kernel.shared_bytes));
  row("Theoretical Occupancy", occupancy_text(kernel));
  row("Executed Instructions", scaled_text(static_cast<double>(kernel.instructions)));
  row("Avg. Active Threads Per Warp", fmt::format("{:.1f}", kernel.active_lanes));
  return rows;
}

}  // namespace

Json limit_values(Limit limit, const SourceLine& where, std::string_view reason,
                  const Listing& listing) {
  return {{"title", limit_title(limit)},
          {"reason", prose_values(reason)},
          {"at", listing.place_values(where)}};
}

Json profile_values(const Explanation& explanation, const Listing& listing) {
  if (explanation.kernels.empty()) return {};
  const auto open = longest_kernels(explanation.kernels, most_open_kernels);
  const double total = total_ms(explanation.kernels);
  Json kernels;
  for (const KernelProfile& kernel : explanation.kernels) {
    Json advice = Json::array();
    for (const Finding& finding : kernel.advice) advice.push_back(listing.finding_values(finding));
    kernels.push_back(
        {{"name", kernel.name},
         {"is_open", std::ranges::count(open, &kernel) != 0},
         {"duration", duration_text(kernel.forecast_ms)},
         {"launches", kernel.launches > 1 ? kernel.launches : 0},
         {"of_time", percent_text(total > 0 ? kernel.forecast_ms / total : 0)},
         {"limit", limit_values(kernel.limit, kernel.limit_line, kernel.reason, listing)},
         {"throughput", throughput_values(kernel)},
         {"statistics", statistics_values(kernel)},
         {"memory_chart", memory_chart_values(kernel)},
         {"roofline", explanation.roofs ? roofline_values(kernel, *explanation.roofs) : Json()},
         {"advice", std::move(advice)}});
  }
  return {{"gpu", explanation.roofs ? short_gpu(explanation.roofs->gpu) : ""},
          {"several", kernels.size() > 1},
          {"kernels", std::move(kernels)}};
}

}  // namespace warplab
