#include "authoring/bench.hpp"

#include <functional>

#include "course/course.hpp"
#include "grading/calibration.hpp"
#include "model/error.hpp"
#include "model/parallel.hpp"

namespace warplab {
namespace {

BenchFigure bench_figure(const Lesson& lesson, const std::filesystem::path& file,
                         const CheckOptions& options) {
  try {
    return {time_answer(lesson, file, options)};
  } catch (const Error& error) {
    return {std::nullopt, error.what()};
  }
}

}  // namespace

std::vector<BenchRow> bench(const Lesson& lesson, Architecture gpu_architecture,
                            const std::vector<double>& scales) {
  if (!std::filesystem::exists(lesson.solution()))
    throw Error("{} has no solutions here to time", lesson.name);
  struct Entrant {
    std::string name;
    std::filesystem::path file;
    Architecture architecture;
    bool native = false;
    std::string input{};
  };
  const Architecture usual = answers_architecture(gpu_architecture);
  std::vector<Entrant> entrants{
      {"reference", lesson.solution(), usual},
      {"tuned", tuned_solution(lesson), usual},
      {"library", library_solution(lesson), gpu_architecture, !lesson.libraries.empty()}};
  const std::vector<Entrant> on_graded_input = entrants;
  for (const auto& labelled : lesson.also_benched) {
    for (const Entrant& entrant : on_graded_input)
      entrants.emplace_back(entrant).input = labelled.first;
  }
  std::erase_if(entrants, [](const Entrant& it) { return !std::filesystem::exists(it.file); });

  std::vector<BenchRow> rows(entrants.size());
  std::vector<std::function<void()>> usual_sizes;
  std::vector<std::function<void()>> large_sizes;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Entrant& entrant = entrants[row];
    rows[row] = {lesson.name, entrant.name, entrant.input, std::vector<BenchFigure>(scales.size())};
    for (std::size_t column = 0; column < scales.size(); ++column) {
      const double scale = scales.at(column);
      BenchFigure& figure = rows[row].figures.at(column);
      (scale > 1 ? large_sizes : usual_sizes).emplace_back([&, scale] {
        figure = bench_figure(lesson, entrant.file,
                              {.architecture = entrant.architecture,
                               .only_time = true,
                               .native = entrant.native,
                               .scale = scale,
                               .input = entrant.input});
      });
    }
  }
  run_in_parallel(usual_sizes);
  run_in_parallel(large_sizes, 1);  // They need more memory than a seat on the GPU stands for.
  return rows;
}

}  // namespace warplab
