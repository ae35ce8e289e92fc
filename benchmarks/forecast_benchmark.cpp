// The forecast beside what GPUs have measured of every answer in tests/forecast, and the course's
// kernels' profiles beside Nsight Compute's counts. It needs no GPU. See docs/forecast.md.
//
//   forecast_benchmark [PATTERN]
//
// PATTERN chooses among rows such as "held-out NVIDIA H200 07-transpose no-tile items=4". The
// forecasts go to standard output, as tests/forecast/data/forecasts.tsv has them, and the summary
// to standard error.
#include <fmt/ranges.h>

#include <mutex>
#include <set>

#include "forecast/measured.hpp"
#include "grading/workers.hpp"
#include "model/parallel.hpp"

namespace warplab {
namespace {

class Tables {
 public:
  void add(const MeasuredAnswer& answer, const LessonResult& result) {
    const std::lock_guard lock(mutex_);
    const Forecast& forecast = *result.forecast;
    rows_.insert(fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}", answer.gpu, answer.lesson,
                             answer.name, forecast.share, forecast.low, forecast.high,
                             forecast.threshold, name(forecast.limit)));
    groups_[(answer.is_held_out() ? "held-out " : "fitted ") + answer.gpu].add(forecast,
                                                                               answer.share);
    if (answer.gpu != measured_gpus[0] || !answer.is_of_course()) return;
    const auto error = [](std::uint64_t own, double counted) {
      return std::abs(static_cast<double>(own) / counted - 1);
    };
    std::uint64_t l2 = 0;
    std::uint64_t dram = 0;
    double counted_l2 = 0;
    double counted_dram = 0;
    for (const CountedKernel& kernel : counted_kernels(answer, result)) {
      ++kernels_;
      equal_ += kernel.profile.registers == kernel.registers &&
                        std::abs(kernel.profile.theoretical_occupancy - kernel.occupancy) < 0.001
                    ? 1
                    : 0;
      l2 += kernel.profile.bytes.l2.sum();
      dram += kernel.profile.bytes.dram.sum();
      counted_l2 += kernel.l2_bytes;
      counted_dram += kernel.dram_bytes;
    }
    l2_errors_.emplace(error(l2, counted_l2), answer.name);
    dram_errors_.emplace(error(dram, counted_dram), answer.name);
  }

  void print() const {
    fmt::print("gpu\tlesson\tanswer\tshare\tlow\thigh\tthreshold\tlimit\n{}\n",
               fmt::join(rows_, "\n"));
    fmt::print(stderr, "\n{:32} answers  median  within 15%  decided  wrong  in range\n", "");
    for (const auto& [label, own] : groups_) {
      fmt::print(stderr, "{:32} {:7} {:6.1f}% {:10.1f}% {:7.1f}% {:6} {:8.1f}%\n", label,
                 own.errors.size(), 100 * own.median(), 100 * own.within(0.15),
                 100 * own.part(own.decided), own.wrong, 100 * own.part(own.in_range));
    }
    if (kernels_ == 0) return;
    fmt::print(stderr, "\nRegisters and occupancy equal Nsight Compute's in {} of {} kernels.\n",
               equal_, kernels_);
    for (const auto& [level, errors] :
         {std::pair("L2", &l2_errors_), std::pair("DRAM", &dram_errors_)}) {
      fmt::print(
          stderr, "{} bytes are over 10% off in {} of {} answers, and {:.1f}% at worst, in {}.\n",
          level, std::ranges::count_if(*errors, [](const auto& it) { return it.first > 0.1; }),
          errors->size(), 100 * errors->rbegin()->first, errors->rbegin()->second);
    }
  }

 private:
  std::mutex mutex_;
  std::set<std::string> rows_;
  std::map<std::string, Accuracy> groups_;
  int kernels_ = 0;
  int equal_ = 0;
  std::set<std::pair<double, std::string>> l2_errors_;
  std::set<std::pair<double, std::string>> dram_errors_;
};

void compare(const std::regex& pattern) {
  Tables tables;
  std::vector<std::function<void()>> jobs;
  for (const MeasuredAnswer& answer : measured_answers()) {
    const std::string label =
        fmt::format("{} {} {} {}", answer.is_held_out() ? "held-out" : "fitted", answer.gpu,
                    answer.lesson, answer.name);
    if (std::regex_search(label, pattern))
      jobs.emplace_back([&tables, answer] { tables.add(answer, answer.forecast()); });
  }
  run_in_parallel(jobs, workers_that_fit(granted_cores(), granted_cores(), free_memory(),
                                         memory_to_check(open_course().lessons))
                            .count);
  tables.print();
}

}  // namespace
}  // namespace warplab

int main(int count, char** words) {
  try {
    warplab::compare(std::regex(count > 1 ? words[1] : ""));
    return 0;
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}
