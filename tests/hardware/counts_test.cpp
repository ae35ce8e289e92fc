// Runs whole programs on the simulator, and compares their counts with Nsight Compute's
// and their math with the host's.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <future>
#include <regex>
#include <set>

#include "explain/explain.hpp"
#include "model/text.hpp"
#include "recording.hpp"
#include "support/part.hpp"

namespace warplab {
namespace {

constexpr double tolerance = 0.02;

/// Where a GPU spends more than the simulator counts. docs/hardware.md says why.
const std::map<std::string, std::set<std::string>> undercounted{
    {"local_load", {"spills"}},
    {"local_store", {"spills"}},
    {"shared_load", {"add_float", "add_double", "add_wide"}},
    {"shared_atomic", {"add_double", "add_wide"}},
    {"global_load",
     {"gather_past_l1", "scatter_past_l1", "rows_past_the_end", "run_across_sectors"}},
    {"global_store", {"run_across_sectors"}},
    {"shared_store",
     {"row_past_l1", "gather_4", "gather_8", "gather_16", "gather_past_l1", "scatter_4",
      "scatter_past_l1"}}};

bool is_undercounted(const std::string& column, const std::string& kernel) {
  return undercounted.contains(column) && undercounted.at(column).contains(kernel);
}

/// A source file and its recorded counts: one row, or one for each kernel.
struct Recorded {
  std::vector<Row> rows;

  [[nodiscard]] const std::string& at(const std::string& column) const {
    return rows.front().at(column);
  }
  [[nodiscard]] std::filesystem::path source() const { return project_folder / at("source"); }
};

std::vector<Recorded> recorded_programs() {
  std::vector<Recorded> programs;
  for (const Row& row : read_recording("counts.tsv")) {
    if (programs.empty() || programs.back().at("source") != row.at("source")) {
      programs.emplace_back();
    }
    programs.back().rows.push_back(row);
  }
  return programs;
}

Explanation simulate(const Recorded& program) {
  ExplainOptions options{{.sources = {program.source()},
                          .architecture = architecture_named(program.at("architecture"))}};
  if (const std::string& lesson = program.at("lesson"); lesson != "-") {
    options.build.sources = {hardware_folder / "mains" / (lesson + ".cu")};
    options.build.include_folders = {project_folder / "lessons" / lesson};
    options.build.defines = {fmt::format("ANSWER=\"{}\"", program.source().string())};
    options.arguments = split(program.at("arguments"), ' ');
  }
  return explain(options);
}

/// The lines of each kernel, which reach from where the file first names it to the next kernel.
std::map<std::string, std::vector<LineCost>> by_kernel(const Recorded& program,
                                                       const std::vector<LineCost>& lines) {
  if (program.at("kernel") == "-") return {{"-", lines}};
  const std::string text = read_file(program.source());
  std::map<std::ptrdiff_t, std::string> starts;
  for (const Row& row : program.rows) {
    std::smatch match;
    const std::regex definition(fmt::format(R"([( ]{}(, |\(.*\{{))", row.at("kernel")));
    if (!std::regex_search(text, match, definition)) continue;
    starts[1 + std::count(text.begin(), match[0].first, '\n')] = row.at("kernel");
  }
  std::map<std::string, std::vector<LineCost>> kernels;
  for (const LineCost& line : lines) {
    const auto next = starts.upper_bound(line.where.line);
    if (next != starts.begin()) kernels[std::prev(next)->second].push_back(line);
  }
  return kernels;
}

void expect_agreement(const Row& row, const std::vector<LineCost>& lines) {
  for (const Space space : {Space::shared, Space::global, Space::local}) {
    for (const Operation operation : {Operation::load, Operation::store, Operation::atomic}) {
      const auto cell = row.find(fmt::format("{}_{}", name(space), name(operation)));
      if (cell == row.end()) continue;
      SCOPED_TRACE(fmt::format("kernel {}, {}", row.at("kernel"), cell->first));
      const double profiled = std::stod(cell->second);
      const auto simulated = static_cast<double>(total(lines, space, operation).cost);
      if (is_undercounted(cell->first, row.at("kernel"))) {
        EXPECT_LE(simulated, profiled);
      } else {
        EXPECT_NEAR(simulated, profiled, tolerance * profiled);
      }
    }
  }
}

void expect_agreement(const Recorded& program) {
  const bool stale =
      fmt::format("{:08x}", crc32(read_file(program.source()))) != program.at("crc32");
  SCOPED_TRACE(program.at("source") +
               (stale ? " has changed since it was profiled, so its counts may be stale. On a GPU, "
                        "run: python3 tests/hardware/record"
                      : ""));
  const Explanation explanation = simulate(program);
  EXPECT_EQ(explanation.exit_code, 0);
  for (const Finding& finding : explanation.findings)
    EXPECT_TRUE(finding.advice) << finding.message;
  auto kernels = by_kernel(program, explanation.lines);
  for (const Row& row : program.rows) expect_agreement(row, kernels[row.at("kernel")]);
}

TEST(Counts, AreWithinTwoPercentOfNsightCompute) {
  const std::vector<Recorded> programs = part_of_sweep(recorded_programs());
  ASSERT_FALSE(programs.empty());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t at = next++; at < programs.size(); at = next++) expect_agreement(programs[at]);
  };
  auto second_thread = std::async(std::launch::async, work);
  work();
  second_thread.get();
}

TEST(Library, MathAndIntrinsicsGiveWhatTheHostComputes) {
  for (const int architecture : {75, 90}) {
    const Explanation explanation =
        explain({{.sources = {hardware_folder / "library.cu"}, .architecture = {architecture}}});
    EXPECT_EQ(explanation.output, "done\n") << "compute_" << architecture;
    for (const Finding& finding : explanation.findings)
      EXPECT_TRUE(finding.advice) << finding.message;
  }
}

}  // namespace
}  // namespace warplab
