#include "site/share_figure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "authoring/share_chart.hpp"
#include "course/profile.hpp"
#include "model/text.hpp"
#include "report/html.hpp"
#include "site/bar_chart.hpp"

namespace warplab {
namespace {

struct ChartRow {
  ShareBar::Role role = ShareBar::Role::kernel;
  std::string label;
  Shares by_gpu;
};

std::vector<ChartRow> chart_rows(const std::vector<ShareChart>& charts,
                                 const std::vector<Profile>& profiles,
                                 const SharesDirective& directive) {
  const std::string& lesson = directive.lesson;
  std::vector<ChartRow> rows;
  for (const std::string& kernel : directive.kernels) {
    if (!directive.tuned) rows.push_back({ShareBar::Role::kernel, kernel, {}});
  }
  for (const ShareChart& chart : charts) {
    for (const ShareBar& bar : chart.bars) {
      auto row = std::ranges::find(rows, bar.label, &ChartRow::label);
      if (row == rows.end()) row = rows.insert(row, {bar.role, bar.label, {}});
      row->by_gpu[chart.gpu] = bar.share;
    }
  }
  // A mistake that is slow on one GPU has been measured on the others too.
  for (const Profile& profile : profiles) {
    if (!profile.lessons.contains(lesson)) continue;
    for (const auto& [file, share] : profile.lessons.at(lesson).left_to_budget) {
      const std::string ending = " " + std::filesystem::path(file).stem().string();
      for (ChartRow& row : rows) {
        if (row.role == ShareBar::Role::slow && row.label.ends_with(ending))
          row.by_gpu[profile.gpu] = share;
      }
    }
  }
  std::ranges::stable_sort(rows, {}, &ChartRow::role);
  return rows;
}

/// "H100" for "NVIDIA H100 80GB HBM3", if that tells the GPUs apart.
std::vector<std::string> short_gpu_names(const std::vector<Profile>& profiles) {
  std::vector<std::string> whole;
  std::vector<std::string> brief;
  for (const Profile& profile : profiles) {
    const std::vector<std::string> words = split(profile.gpu, ' ');
    const auto model = std::ranges::find_if(words, [](const std::string& word) {
      return word.find_first_of("0123456789") != std::string::npos;
    });
    whole.push_back(profile.gpu);
    brief.push_back(model == words.end() ? profile.gpu : *model);
  }
  return std::set(brief.begin(), brief.end()).size() == brief.size() ? brief : whole;
}

Json chart_values(const std::vector<ChartRow>& rows, const std::vector<Profile>& profiles,
                  std::string_view yardstick) {
  const std::vector<std::string> gpus = short_gpu_names(profiles);
  std::vector<BarGroup> groups;
  std::string words;
  for (const ChartRow& row : rows) {
    BarGroup& group =
        groups.emplace_back(BarGroup{row.label, {}, row.role == ShareBar::Role::threshold});
    words += row.label + ": ";
    for (std::size_t at = 0; at < profiles.size(); ++at) {
      const auto found = row.by_gpu.find(profiles[at].gpu);
      group.shares.push_back(found != row.by_gpu.end() ? std::optional(found->second)
                                                       : std::nullopt);
      words += fmt::format("{} on the {}{} ", share_text(group.shares.back()), gpus[at],
                           at + 1 < gpus.size() ? "," : ".");
    }
  }
  return svg::values(bar_chart(groups, gpus, yardstick), trimmed(words));
}

}  // namespace

std::string share_figure(const std::filesystem::path& root, const SharesDirective& directive) {
  const std::vector<Profile> profiles = shipped_profiles(root);
  const std::string_view yardstick = description(yardstick_of(root, directive));
  const bool answers = directive.tuned || directive.kernels.empty();
  const std::vector<ChartRow> rows = chart_rows(share_charts(root, directive), profiles, directive);
  const bool measured =
      std::ranges::any_of(rows, [](const ChartRow& row) { return !row.by_gpu.empty(); });
  std::string gpus;
  for (const Profile& profile : profiles) gpus += (gpus.empty() ? "" : ", ") + profile.gpu;
  return render_html("site/shares.html",
                     {{"answers_to", answers ? directive.lesson : ""},
                      {"kernels", fmt::format("{}", fmt::join(directive.kernels, ", "))},
                      {"chart", measured ? chart_values(rows, profiles, yardstick) : Json()},
                      {"yardstick", yardstick},
                      {"gpus", gpus}});
}

}  // namespace warplab
