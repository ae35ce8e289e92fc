// Whole programs, compiled by nvcc and run on the simulator.
#include "explain/explain.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/file.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"
#include "support/part.hpp"

namespace warplab {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::filesystem::path folder = WARPLAB_SOURCE_DIR "/tests/explain";

/// What follows `// <--` on a line, or nothing.
std::string mark_of(std::string_view line) {
  constexpr std::string_view arrow = "// <-- ";
  const std::size_t at = line.find(arrow);
  return at == std::string_view::npos ? "" : std::string(trimmed(line.substr(at + arrow.size())));
}

std::string findings_text(const Explanation& explanation) {
  std::string text = explanation.output;
  for (const Finding& finding : explanation.findings) {
    text += fmt::format("{} on line {}: {}\n{}", name(finding.kind), finding.where.line,
                        finding.message, finding.detail);
  }
  return text;
}

/// There is a finding of this kind, each is on marked lines, and any other is advice on costs.
void expect_only(const Explanation& explanation, std::optional<Kind> kind,
                 const std::set<int>& marked) {
  SCOPED_TRACE(findings_text(explanation));
  bool found = false;
  for (const Finding& finding : explanation.findings) {
    if (finding.kind != kind) {
      EXPECT_TRUE(finding.advice && !is_fault(finding.kind));
      continue;
    }
    found = true;
    EXPECT_THAT(marked, Contains(finding.where.line));
    EXPECT_TRUE(finding.other.line == 0 || marked.contains(finding.other.line));
  }
  EXPECT_EQ(found, kind.has_value());
}

/// A row of cases/expected.tsv. Its findings are model-labelled; the rest was measured on an H200.
struct Case {
  std::map<std::string, std::string> cells;

  friend std::ostream& operator<<(std::ostream& stream, const Case& row) {
    return stream << row.cells.at("file");
  }
};

std::vector<Case> all_cases() {
  const auto rows = split(trimmed(read_file(folder / "cases/expected.tsv")), '\n');
  const auto columns = split(rows.front(), '\t');
  std::vector<Case> cases(rows.size() - 1);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const auto cells = split(rows[row], '\t');
    for (std::size_t at = 0; at < columns.size(); ++at)
      cases[row - 1].cells[columns[at]] = cells.at(at);
  }
  return cases;
}

using Cases = testing::TestWithParam<Case>;

TEST_P(Cases, GetTheirFindingAndTheTotalsOfNsightCompute) {
  const auto& cells = GetParam().cells;
  const auto file = folder / "cases" / cells.at("file");
  const Explanation explanation =
      explain({.build = {.sources = {file}, .architecture = {90, true}}});

  const bool clean = cells.at("finding") == "none";
  if (clean) {
    EXPECT_THAT(explanation.findings, IsEmpty()) << findings_text(explanation);
  } else {
    std::set<int> marked;
    int number = 0;
    for (const std::string& line : split(read_file(file), '\n')) {
      ++number;
      if (!mark_of(line).empty()) marked.insert(number);
    }
    expect_only(explanation, kind_named(cells.at("finding")), marked);
  }
  if (clean || !is_fault(kind_named(cells.at("finding")))) {
    EXPECT_EQ(split(trimmed(explanation.output), '\n').back(), cells.at("gpu_last_line"));
  }

  for (const Space space : {Space::shared, Space::global}) {
    for (const Operation operation : {Operation::load, Operation::store}) {
      const std::string column = fmt::format("{}_{}", name(space), name(operation));
      if (cells.at(column) == "-") continue;
      const double measured = std::stod(cells.at(column));
      EXPECT_NEAR(static_cast<double>(total(explanation.lines, space, operation).cost), measured,
                  0.02 * measured)
          << column;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Explain, Cases, testing::ValuesIn(part_of_sweep(all_cases())),
                         [](const auto& row) {
                           std::string title =
                               std::filesystem::path(row.param.cells.at("file")).stem();
                           std::ranges::replace(title, '-', '_');
                           return title;
                         });

/// One program of a file in scenarios/, with what its marks say. See scenario.cuh.
struct Scenario {
  std::string file;
  std::string title{};
  std::optional<Kind> kind{};
  bool advice = false;
  std::string suggested{};  ///< Words of the suggestion.
  std::set<int> marked{};
  std::map<int, std::uint64_t> requests{};  ///< By line.

  friend std::ostream& operator<<(std::ostream& stream, const Scenario& scenario) {
    return stream << scenario.file;
  }
};

/// A scenario's text runs from the end of the one before to its own closing brace.
std::vector<Scenario> scenarios_in(const std::string& file) {
  std::vector<Scenario> scenarios;
  Scenario next{file};
  int number = 0;
  for (const std::string& line : split(read_file(folder / "scenarios" / file), '\n')) {
    ++number;
    if (const std::string mark = mark_of(line); mark.find(" request") != std::string::npos) {
      next.requests[number] = std::stoul(mark);
    } else if (!mark.empty()) {
      const std::vector<std::string> parts = split(mark, ':');
      next.kind = kind_named(split(parts[0], ' ').front());
      next.advice = parts[0].ends_with(" advice");
      if (parts.size() > 1) next.suggested = trimmed(parts[1]);
      next.marked.insert(number);
    }
    if (line.starts_with("SCENARIO(")) next.title = split(split(line, '(').at(1), ')').front();
    if (line == "}" && !next.title.empty()) scenarios.push_back(std::exchange(next, {file}));
  }
  return scenarios;
}

const Program& compiled(const std::string& file) {
  static std::map<std::string, ScratchFolder> folders;
  static std::map<std::string, Program> programs;
  const bool needs_hopper = file == "tensor_cores.cu" || file == "copy_engine.cu";
  if (!programs.contains(file))
    programs[file] = compile({.sources = {folder / "scenarios" / file},
                              .architecture = {needs_hopper ? 90 : 80, needs_hopper}},
                             folders[file].path());
  return programs[file];
}

using Scenarios = testing::TestWithParam<Scenario>;

TEST_P(Scenarios, GetTheMarkedFindingAndNoOther) {
  const Scenario& scenario = GetParam();
  const Explanation explanation =
      explain(compiled(scenario.file), {.arguments = {scenario.title}, .instructions = 1'000'000});
  expect_only(explanation, scenario.kind, scenario.marked);
  EXPECT_TRUE(scenario.kind || explanation.exit_code == 0) << explanation.output;
  for (const Finding& finding : explanation.findings) {
    if (finding.kind != scenario.kind || !is_fault(finding.kind)) continue;
    EXPECT_EQ(finding.advice, scenario.advice) << finding.message;
    EXPECT_THAT(finding.suggestion, HasSubstr(scenario.suggested));
  }

  std::map<int, std::uint64_t> requests;
  for (const LineCost& line : explanation.lines) {
    if (scenario.requests.contains(line.where.line))
      requests[line.where.line] += line.traffic.requests;
  }
  EXPECT_EQ(requests, scenario.requests);
}

std::string title_of(const testing::TestParamInfo<Scenario>& scenario) {
  return scenario.param.title;
}

INSTANTIATE_TEST_SUITE_P(Races, Scenarios, testing::ValuesIn(scenarios_in("races.cu")), title_of);
INSTANTIATE_TEST_SUITE_P(Barriers, Scenarios, testing::ValuesIn(scenarios_in("barriers.cu")),
                         title_of);
INSTANTIATE_TEST_SUITE_P(TensorCores, Scenarios, testing::ValuesIn(scenarios_in("tensor_cores.cu")),
                         title_of);
INSTANTIATE_TEST_SUITE_P(CopyEngine, Scenarios, testing::ValuesIn(scenarios_in("copy_engine.cu")),
                         title_of);
INSTANTIATE_TEST_SUITE_P(Memory, Scenarios, testing::ValuesIn(scenarios_in("memory.cu")), title_of);
INSTANTIATE_TEST_SUITE_P(Streams, Scenarios, testing::ValuesIn(scenarios_in("streams.cu")),
                         title_of);

/// What one scenario of costs.cu gets, in words.
struct Costed {
  explicit Costed(const std::string& title) {
    const Explanation explanation = explain(compiled("costs.cu"), {.arguments = {title}});
    for (const LineCost& line : explanation.lines) {
      lines.push_back(fmt::format("{} {} {}: {}/{}", name(line.space), name(line.operation),
                                  line.array, line.traffic.cost, line.traffic.ideal));
      if (line.retries) retries[line.array] = *line.retries;
    }
    for (const Finding& finding : explanation.findings)
      findings.push_back(fmt::format("{}: {}", name(finding.kind), finding.message));
  }

  std::vector<std::string> lines;
  std::vector<std::string> findings;
  std::map<std::string, std::uint64_t> retries;
};

TEST(LineCosts, CountATurnForEachConstantAddress) {
  const Costed parameter("indexed_parameter");
  EXPECT_THAT(parameter.lines,
              testing::IsSupersetOf({"constant load table: 16/2", "constant load weights: 2/2"}));
  EXPECT_THAT(parameter.findings,
              ElementsAre(HasSubstr("constant-scatter: constant loads of `table` take 8 turns")));
  const Costed lookup("constant_indexed_by_data");
  EXPECT_THAT(lookup.findings, ElementsAre(HasSubstr("`weights` take 32 turns")));
  EXPECT_THAT(lookup.lines,
              Contains(testing::ContainsRegex("load the array allocated on line [1-9]")));
  EXPECT_THAT(Costed("constant_staged_in_shared").findings, IsEmpty());
}

TEST(LineCosts, KeepTheArraysOfALineApart) {
  const Costed costed("two_loads_on_a_line");
  EXPECT_THAT(costed.lines, ElementsAre("global load dense: 4/4", "global load sparse: 32/4",
                                        "global store out: 4/4"));
  EXPECT_THAT(costed.findings, ElementsAre(HasSubstr("loads of `sparse` take 32 sectors")));
}

TEST(LineCosts, GiveOneFindingForOneCause) {
  EXPECT_THAT(
      Costed("one_bad_index_twice").findings,
      ElementsAre(HasSubstr("stores to `far`"),
                  testing::ContainsRegex("loads of `in`.*same goes for global stores to `out`")));
  EXPECT_THAT(Costed("local_array").findings, ElementsAre(HasSubstr("array `counts` is in local")));
}

TEST(LineCosts, CountTheRetriesOfAtomics) {
  // One lane wins each round: of 8 at each shared word, and of 32 at the global one.
  EXPECT_THAT(Costed("atomics_that_retry").retries,
              ElementsAre(testing::Pair("partial", 7), testing::Pair("product", 31)));
}

TEST(LineCosts, TakeAnAsynchronousCopyForALoadAndAStore) {
  EXPECT_THAT(Costed("asynchronous_copy").lines,
              testing::IsSupersetOf({"global load in: 4/4", "shared store tile: 2/1"}));
}

TEST(LineCosts, TellOfSpills) {
  EXPECT_THAT(Costed("spilled_registers").findings,
              ElementsAre(HasSubstr("`crowded` needs more registers")));
}

}  // namespace
}  // namespace warplab
