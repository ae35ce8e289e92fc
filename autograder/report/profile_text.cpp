#include "report/profile_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/figures.hpp"
#include "model/text.hpp"
#include "report/columns.hpp"
#include "report/finding_text.hpp"
#include "report/forecast_text.hpp"

namespace warplab {
namespace {

constexpr std::size_t most_kernel_rows = 20;
constexpr std::size_t most_advice_for_a_kernel = 3;

/// A template's arguments tell its instantiations apart, so a long name loses its middle.
std::string fitted_name(const std::string& name, std::size_t room) {
  std::string text = printable(name);
  if (columns_of(text) <= room) return text;
  const std::vector<std::string> glyphs = cut_lines(text, 1);
  std::string tail;
  for (auto glyph = glyphs.rbegin(); columns_of(tail) < room / 2; ++glyph) tail.insert(0, *glyph);
  return cut_lines(text, room - columns_of(tail) - 3).front() + "..." + tail;
}

std::string kernel_table(const std::vector<KernelProfile>& kernels, Style style) {
  constexpr std::size_t name_columns = 29;
  constexpr std::string_view layout = "  {} {:>8} {:>9} {:>5} {:>9}  {}";
  std::string text =
      style.paint(Tone::faint, fmt::format(layout, padded_to("kernel", name_columns), "launches",
                                           "duration", "time", "occupancy", "limit")) +
      '\n';
  const double total = total_ms(kernels);
  for (const KernelProfile* kernel : longest_kernels(kernels, most_kernel_rows)) {
    text += fmt::format(layout, padded_to(fitted_name(kernel->name, name_columns), name_columns),
                        kernel->launches, duration_text(kernel->forecast_ms),
                        percent_text(total > 0 ? kernel->forecast_ms / total : 0),
                        percent_text(kernel->occupancy), name(kernel->limit)) +
            '\n';
  }
  if (kernels.size() > most_kernel_rows) {
    text += fmt::format("  ... and {} shorter, which --json and --html list.\n",
                        kernels.size() - most_kernel_rows);
  }
  return text;
}

std::string kernel_text(const KernelProfile& kernel, Style style) {
  constexpr std::size_t value_column = 16;
  std::string text =
      "  " + style.paint(Tone::strong, fitted_name(kernel.name, terminal_columns - 2)) + '\n';
  const auto row = [&](std::string_view label, const std::string& value) {
    text += wrapped(value, value_column, padded_to(fmt::format("    {}", label), value_column));
  };
  const auto busy = [&](Limit unit) { return percent_text(busy_part(kernel, unit)); };
  const LevelBytes& bytes = kernel.bytes;
  row("Duration",
      fmt::format("about {}{}, {}", duration_text(kernel.forecast_ms),
                  kernel.launches > 1 ? fmt::format(" in {} launches", kernel.launches) : "",
                  limit_title(kernel.limit)));
  row("Launch",
      fmt::format(
          "grid {}, block {}, {}{}", shape_text(kernel.grid), shape_text(kernel.block),
          counted(kernel.registers, "register"),
          kernel.shared_bytes != 0 ? ", " + bytes_text(kernel.shared_bytes) + " shared" : ""));
  row("Occupancy", "theoretical " + occupancy_text(kernel));
  row("Throughput", fmt::format("DRAM {}, L2 {}, L1/TEX {}, Compute (SM) {}", busy(Limit::dram),
                                busy(Limit::l2), busy(Limit::l1), busy(Limit::instructions)));
  row("Bytes", fmt::format("requested {}, L1/TEX {}, L2 {}, DRAM {}",
                           bytes_text(bytes.requested.sum()), bytes_text(bytes.l1.sum()),
                           bytes_text(bytes.l2.sum()), bytes_text(bytes.dram.sum())));
  row("Executed",
      fmt::format(
          "{} instructions, {:.1f} active threads a warp{}",
          scaled_text(static_cast<double>(kernel.instructions)), kernel.active_lanes,
          kernel.flops != 0 ? ", " + scaled_text(static_cast<double>(kernel.flops), "FLOP") : ""));
  return text;
}

/// A template's instantiations often get the same advice, which is given once, and then recalled.
std::string kernel_advice_text(const KernelProfile& kernel, std::vector<const Finding*>& given,
                               Style style) {
  std::string text;
  for (std::size_t at = 0; at < std::min(kernel.advice.size(), most_advice_for_a_kernel); ++at) {
    const Finding& advice = kernel.advice[at];
    const bool again = std::ranges::any_of(given, [&](const Finding* earlier) {
      return earlier->where == advice.where && earlier->message == advice.message &&
             earlier->suggestion == advice.suggestion;
    });
    given.push_back(&advice);
    text += '\n' + (again ? wrapped(fmt::format("{} (advice) on line {}, as above",
                                                name(advice.kind), advice.where.line),
                                    2)
                          : finding_text(advice, style));
  }
  if (kernel.advice.size() > most_advice_for_a_kernel) {
    text += fmt::format("\n  ... and {} more, which --json and --html list.\n",
                        kernel.advice.size() - most_advice_for_a_kernel);
  }
  return text;
}

std::string profile_opening(const std::vector<KernelProfile>& kernels,
                            const std::optional<Roofs>& roofs, std::string_view setting,
                            Style style) {
  const std::string heading =
      fmt::format("Kernels{}{}, as estimated{}", setting.empty() ? "" : " ", setting,
                  roofs ? fmt::format(" for the {}", short_gpu(roofs->gpu)) : "");
  return style.paint(Tone::strong, trimmed(wrapped(heading, 0))) + '\n' +
         (kernels.size() > 1 ? '\n' + kernel_table(kernels, style) : "");
}

}  // namespace

std::string occupancy_text(const KernelProfile& kernel) {
  constexpr std::array limits{"threads", "registers", "shared memory", "blocks per SM"};
  // With every warp's place taken, there is no limit to speak of.
  if (kernel.occupancy >= 1) return percent_text(kernel.occupancy);
  if (kernel.occupancy_limit == OccupancyLimit::grid) {
    return fmt::format("{}, but the grid fills only {}", percent_text(kernel.theoretical_occupancy),
                       percent_text(kernel.occupancy));
  }
  return fmt::format("{}, limited by {}", percent_text(kernel.occupancy),
                     limits.at(static_cast<std::size_t>(kernel.occupancy_limit)));
}

double busy_part(const KernelProfile& kernel, Limit unit) {
  return std::clamp(kernel.busy.at(static_cast<std::size_t>(unit)), 0.0, 1.0);
}

double total_ms(const std::vector<KernelProfile>& kernels) {
  double sum = 0;
  for (const KernelProfile& kernel : kernels) sum += kernel.forecast_ms;
  return sum;
}

std::vector<const KernelProfile*> longest_kernels(const std::vector<KernelProfile>& kernels,
                                                  std::size_t most) {
  std::vector<const KernelProfile*> chosen;
  chosen.reserve(kernels.size());
  for (const KernelProfile& kernel : kernels) chosen.push_back(&kernel);
  std::ranges::stable_sort(chosen, std::greater{}, &KernelProfile::forecast_ms);
  chosen.resize(std::min(chosen.size(), most));
  std::ranges::sort(chosen);
  return chosen;
}

std::string profile_text(const LessonResult& result, Style style) {
  constexpr std::size_t most_in_full = 3;
  constexpr double least_part_of_time = 0.1;
  if (result.kernels.empty()) return {};
  std::string text = profile_opening(result.kernels, result.roofs,
                                     result.forecast ? result.forecast->setting : "", style);
  const double longest = longest_kernels(result.kernels, 1).front()->forecast_ms;
  for (const KernelProfile* kernel : longest_kernels(result.kernels, most_in_full)) {
    if (kernel->forecast_ms >= least_part_of_time * longest)
      text += '\n' + kernel_text(*kernel, style);
  }
  return text + '\n';
}

std::string profile_text(const Explanation& explanation, Style style) {
  constexpr std::size_t most_in_full = 8;
  const std::vector<KernelProfile>& kernels = explanation.kernels;
  if (kernels.empty()) return {};
  std::string text = '\n' + profile_opening(kernels, explanation.roofs, "", style);
  std::vector<const Finding*> given;
  for (const KernelProfile* kernel : longest_kernels(kernels, most_in_full)) {
    text += '\n' + kernel_text(*kernel, style) + '\n' +
            limit_text(kernel->limit, kernel->limit_line, kernel->reason, style) +
            kernel_advice_text(*kernel, given, style);
  }
  if (kernels.size() > most_in_full) {
    text += fmt::format("\n  Those are the {} longest. --json and --html have all {} in full.\n",
                        most_in_full, kernels.size());
  }
  return text;
}

}  // namespace warplab
