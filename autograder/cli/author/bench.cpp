#include "authoring/bench.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/common/choices.hpp"
#include "cli/common/progress_line.hpp"
#include "cli/common/slurm_job.hpp"
#include "cli/common/syntax.hpp"
#include "course/building.hpp"
#include "device/gpu.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "process/toolchain.hpp"
#include "site/bar_chart.hpp"

namespace warplab::cli {
namespace {

struct BenchArguments : LessonArguments {
  std::string chart;
  std::vector<double> scales{0.25, 1, 4};
  SlurmRequest slurm;
};

using Scales = std::vector<double>;

std::string scale_name(double scale) {
  return fmt::format("at {:g} x size", scale);
}

std::string task_name(const BenchRow& row) {
  return row.input.empty() ? row.lesson : row.lesson + ", " + row.input;
}

void print_bench_heading(const std::string& gpu, const Scales& scales) {
  fmt::print("Share, and speed, on the {}\n\n{:14}", gpu, "");
  for (const double scale : scales) fmt::print("{:>20}", fmt::format("{:g} x size", scale));
  fmt::print("\n");
}

void print_bench_rows(const std::vector<BenchRow>& rows) {
  std::string problems;
  std::string heading;
  for (const BenchRow& row : rows) {
    if (std::exchange(heading, task_name(row)) != task_name(row)) fmt::print("{}\n", heading);
    fmt::print("  {:12}", row.solution);
    for (const auto& [timed, problem] : row.figures) {
      fmt::print("{:>20}", timed ? fmt::format("{:.3f} {:>12}", timed->share, rate_text(*timed))
                                 : "not measured");
      if (!timed) problems += wrapped(problem, 4);
    }
    fmt::print("\n");
  }
  fmt::print("{}", problems);
  std::fflush(stdout);
}

Json figure_json(const Bandwidth& timed) {
  Json figure{{"share", timed.share},
              {"gb_per_s", timed.gb_per_s},
              {"spread", timed.spread},
              {"yardstick", name(timed.yardstick)}};
  if (timed.tflop_per_s != 0) figure["tflop_per_s"] = timed.tflop_per_s;
  if (timed.yardstick == Yardstick::copy) {
    figure["memcpy_gb_per_s"] = timed.gb_per_s / timed.share;
  } else {
    figure["peak_tflop_per_s"] = timed.tflop_per_s / timed.share;
  }
  return figure;
}

Json bench_json(const std::vector<BenchRow>& rows, const std::string& gpu, const Scales& scales) {
  Json results = Json::array();
  Json other_inputs = Json::array();
  for (const BenchRow& row : rows) {
    for (std::size_t at = 0; at < scales.size(); ++at) {
      const auto& [timed, problem] = row.figures.at(at);
      Json entry{{"lesson", row.lesson}, {"solution", row.solution}, {"scale", scales.at(at)}};
      entry.update(timed ? figure_json(*timed) : Json{{"error", problem}});
      if (!row.input.empty()) entry["input"] = row.input;
      (row.input.empty() ? results : other_inputs).push_back(entry);
    }
  }
  return {{"format", json_format},
          {"gpu", gpu},
          {"nvcc", toolchain().version},
          {"results", results},
          {"other_inputs", other_inputs}};
}

std::string bench_chart(const std::vector<BenchRow>& rows, const std::string& gpu,
                        const Scales& scales) {
  std::vector<std::string> series(scales.size());
  std::ranges::transform(scales, series.begin(), scale_name);
  std::vector<BarGroup> groups;
  std::set<std::string_view> yardsticks;
  for (const BenchRow& row : rows) {
    BarGroup& group = groups.emplace_back(BarGroup{task_name(row) + ", " + row.solution});
    for (const auto& [timed, problem] : row.figures) {
      group.shares.push_back(timed ? std::optional(timed->share) : std::nullopt);
      if (timed) yardsticks.insert(description(timed->yardstick));
    }
  }
  const std::string yardstick = fmt::format("{}", fmt::join(yardsticks, " or "));
  return svg::document(bar_chart(groups, series, yardstick),
                       fmt::format("Share of {} on the {}", yardstick, gpu),
                       fmt::format("From warplab bench, with nvcc {}.", toolchain().version),
                       read_file(library_folder() / "site/pictures.css"));
}

int run_bench(const BenchArguments& arguments) {
  const std::vector<Lesson> lessons = chosen_lessons(open_course(), arguments.lessons);
  if (std::filesystem::exists(arguments.chart) && !arguments.chart.ends_with(".svg"))
    throw Error("{} exists, and is no chart. Name a file that ends in .svg", arguments.chart);
  require_suites(lessons);
  if (goes_to_slurm(arguments.slurm)) {
    const double bytes = std::max(std::ranges::max(arguments.scales), 1.0) *
                         static_cast<double>(memory_to_check(lessons));
    return run_as_slurm_job(arguments.slurm, "gpu", {static_cast<std::uint64_t>(bytes)});
  }
  const std::string gpu = chosen_gpu("gpu").value_or("");
  if (!arguments.json) print_bench_heading(gpu, arguments.scales);
  std::vector<BenchRow> rows;
  for (const Lesson& lesson : lessons) {
    ProgressLine progress;
    progress.show("timing the solutions to " + lesson.name);
    const std::vector<BenchRow> own =
        bench(lesson, gpu_properties().architecture, arguments.scales);
    progress.clear();
    if (!arguments.json) print_bench_rows(own);
    rows.insert(rows.end(), own.begin(), own.end());
  }
  if (!arguments.chart.empty())
    write_file(arguments.chart, bench_chart(rows, gpu, arguments.scales));
  if (arguments.json) fmt::print("{}\n", dump(bench_json(rows, gpu, arguments.scales), 2));
  const auto complete = [](const BenchRow& row) {
    return std::ranges::all_of(row.figures, &std::string::empty, &BenchFigure::problem);
  };
  return std::ranges::all_of(rows, complete) ? exit_success : exit_unable;
}

}  // namespace

void add_bench(CommandLine& line) {
  auto [command, arguments] =
      line.add("bench", "Time the solutions beside NVIDIA's libraries", run_bench);
  add_lessons(command, arguments);
  command.add_option("--chart", arguments.chart, "Also write a chart, as an SVG file");
  command.add_option("--scale", arguments.scales, "Multiples of the graded size, such as 0.5,1")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1.0 / 64, 64.0));
  add_slurm_options(command, arguments.slurm);
}

}  // namespace warplab::cli
