#include "authoring/share_chart.hpp"

#include <algorithm>

#include "course/profile.hpp"

namespace warplab {
namespace {

using BarRole = ShareBar::Role;

std::vector<ShareBar> answer_bars(const LessonProfile& figures) {
  std::vector<ShareBar> bars{{BarRole::reference, "reference", figures.reference},
                             {BarRole::threshold, "threshold", figures.threshold}};
  if (figures.tuned != 0) bars.push_back({BarRole::tuned, "tuned", figures.tuned});
  const auto add = [&](BarRole role, const std::string& kind, const Shares& shares) {
    for (const auto& [file, share] : shares)
      bars.push_back({role, kind + std::filesystem::path(file).stem().string(), share});
  };
  add(BarRole::other, "other: ", figures.others);
  add(BarRole::slow, "slow: ", figures.slow);
  std::ranges::stable_sort(bars, std::greater(), &ShareBar::share);
  return bars;
}

std::vector<ShareBar> tuning_bars(const LessonProfile& figures,
                                  const std::vector<std::string>& others) {
  if (figures.tuned == 0) return {};
  std::vector<ShareBar> bars{{BarRole::tuned, "tuned", figures.tuned}};
  for (const auto& [step, share] : figures.tuned_without)
    bars.push_back({BarRole::without, "without " + step, share});
  bars.push_back({BarRole::reference, "reference", figures.reference});
  for (const std::string& other : others) {
    if (figures.others.contains(other + ".cu"))
      bars.push_back({BarRole::other, "other: " + other, figures.others.at(other + ".cu")});
  }
  return bars;
}

std::vector<ShareBar> kernel_bars(const Shares& ladder, const std::vector<std::string>& kernels) {
  std::vector<ShareBar> bars;
  for (const std::string& kernel : kernels) {
    if (ladder.contains(kernel)) bars.push_back({BarRole::kernel, kernel, ladder.at(kernel)});
  }
  return bars;
}

}  // namespace

Yardstick yardstick_of(const std::filesystem::path& root, const SharesDirective& directive) {
  const bool is_here = exists(root / "lessons" / directive.lesson / "lesson.toml");
  return is_here ? read_lesson(root, directive.lesson).yardstick : Yardstick::copy;
}

std::vector<ShareChart> share_charts(const std::filesystem::path& root,
                                     const SharesDirective& directive) {
  std::vector<ShareChart> charts;
  for (const Profile& profile : shipped_profiles(root)) {
    if (!profile.lessons.contains(directive.lesson)) continue;
    const LessonProfile& figures = profile.lessons.at(directive.lesson);
    const std::vector<ShareBar> bars = directive.tuned ? tuning_bars(figures, directive.kernels)
                                       : directive.kernels.empty()
                                           ? answer_bars(figures)
                                           : kernel_bars(figures.ladder, directive.kernels);
    if (!bars.empty()) charts.push_back({profile.gpu, bars});
  }
  return charts;
}

}  // namespace warplab
