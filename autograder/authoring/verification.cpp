#include "authoring/verification.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <mutex>

#include "authoring/example_figures.hpp"
#include "authoring/text_faults.hpp"
#include "course/annotations.hpp"
#include "course/course.hpp"
#include "course/profile.hpp"
#include "course/stub.hpp"
#include "course/tuning_steps.hpp"
#include "grading/workers.hpp"
#include "markdown/tree.hpp"
#include "model/allowance.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/parallel.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"
#include "reading/snippet.hpp"

namespace warplab {
namespace {

using Path = std::filesystem::path;

constexpr std::size_t least_mistakes = 5;
constexpr std::size_t least_other_answers = 2;
constexpr std::size_t hint_count = 3;

std::string brief(const Finding& finding) {
  return fmt::format("{} on line {} ({})", name(finding.kind), finding.where.line, finding.message);
}

/// What a result is, for a claim that expected something else.
std::string outcome_text(const LessonResult& result) {
  std::string text;
  for (const Check check : all_checks) {
    if (result[check].status == Status::unmeasured && check != Check::bandwidth)
      text += fmt::format("{} is unmeasured; ", name(check));
    for (const Finding& finding : result[check].findings)
      text += fmt::format("{}: {}; ", name(check), brief(finding));
  }
  return text.empty() ? "it passes with no finding" : text.substr(0, text.size() - 2);
}

double cost_per_request(const Path& file, const std::vector<LineCost>& lines,
                        const ClaimedCost& claimed) {
  for (const LineCost& line : whole_lines(lines)) {
    if (line.where.line == claimed.line && Path(line.where.file).filename() == file.filename() &&
        fmt::format("{} {}", name(line.space), name(line.operation)) == claimed.access) {
      return static_cast<double>(line.traffic.cost) / static_cast<double>(line.traffic.requests);
    }
  }
  return 0;
}

/// The costs that a file's comments state, and its run does not have.
std::string false_costs(const Path& file, const std::vector<ClaimedCost>& costs,
                        const std::vector<LineCost>& lines) {
  std::string text;
  for (const ClaimedCost& claimed : costs) {
    const double cost = cost_per_request(file, lines, claimed);
    if (std::abs(cost - claimed.cost) <= 0.05) continue;
    text += fmt::format("the {} on line {} costs {:.1f}, not {}; ", claimed.access, claimed.line,
                        cost, claimed.cost);
  }
  return text;
}

/// With `quick`, the large stage runs only for a claim that does not hold without it.
template <typename Judge>
Claim judged(const Lesson& lesson, const Path& file, CheckOptions options, Judge judge) {
  Claim claim = judge(check(lesson, file, options));
  if (claim.problem.empty() || !std::exchange(options.quick, false)) return claim;
  return judge(check(lesson, file, options));
}

Claim correct_answer(const Lesson& lesson, const Path& file, const LessonResult& result) {
  Claim claim{file, result.bandwidth
                        ? fmt::format("passes, at a share of {:.2f}", result.bandwidth->share)
                        : "passes"};
  for (const std::string& note : result.notes) claim.text += ". " + note;
  if (!passes(result)) {
    claim.problem = outcome_text(result);
  } else if (file == tuned_solution(lesson)) {
    claim.problem = false_costs(file, claimed_costs(file), result.lines);
  }
  return claim;
}

Claim without_step(const Lesson& lesson, const std::string& step, const std::string& source,
                   CheckOptions options) {
  const ScratchFolder folder;
  const Path file = folder / lesson.solution().filename();
  write_file(file, source);
  options.use_gpu = false;  // It is meant to be slower.
  const LessonResult result = check(lesson, file, options);
  const bool right =
      result[Check::correct].status == Status::pass && result[Check::safe].status == Status::pass;
  return {tuning_steps_file(lesson), "is correct and safe without " + step,
          right ? "" : outcome_text(result)};
}

Claim stub(const Lesson& lesson, const CheckOptions& options) {
  const Path copy = stub_file(lesson);
  const Path file = std::filesystem::exists(copy) ? copy : lesson.exercise();
  if (file != copy && read_file(file).find("TODO") == std::string::npos)
    return {file, "is no longer a stub: it has no TODO left"};
  const LessonResult result = check(lesson, file, options);
  const bool as_meant =
      result[Check::correct].status == Status::fail && result[Check::safe].status == Status::pass;
  return {file, "compiles, and fails correct", as_meant ? "" : outcome_text(result)};
}

/// A student is given only the advice that would gain most, and only while the answer is too slow.
/// That depends on the GPU, so a mistake may name any that its kernels or its costly lines have.
std::vector<Finding> all_advice(const LessonResult& result, const CheckResult& own) {
  std::vector<Finding> all = own.findings;
  for (const KernelProfile& kernel : result.kernels)
    all.insert(all.end(), kernel.advice.begin(), kernel.advice.end());
  for (const LineCost& line : result.lines) {
    constexpr std::array kinds{Kind::uncoalesced, Kind::bank_conflict, Kind::local_memory,
                               Kind::constant_scatter};
    if (line.space == Space::local || line.traffic.cost > line.traffic.ideal)
      all.push_back({.kind = kinds.at(static_cast<std::size_t>(line.space)),
                     .where = line.where,
                     .advice = true});
  }
  return all;
}

Claim mistake(const Lesson& lesson, const Path& file, const LessonResult& result) {
  const ExpectedFinding expected = expected_finding(file);
  const CheckResult& own = result[expected.check];
  const std::vector<Finding> findings = expected.advice ? all_advice(result, own) : own.findings;
  const auto found = std::ranges::find_if(findings, [&](const Finding& finding) {
    return finding.kind == expected.kind && finding.advice == expected.advice &&
           (expected.lines.contains(finding.where.line) ||
            (!is_fault(finding.kind) && expected.lines.contains(finding.other.line)));
  });
  Claim claim{file,
              fmt::format("gets {}{}", name(expected.kind), expected.advice ? " advice" : "")};
  if (found == findings.end() || own.status != (expected.advice ? Status::pass : Status::fail)) {
    claim.problem = outcome_text(result);
    return claim;
  }
  claim.text += fmt::format(" on line {}", found->where.line);
  const auto profile =
      result.bandwidth ? find_profile(lesson, result.gpu.value_or("")) : std::nullopt;
  if (result.bandwidth && profile && profile->slow.contains(file.filename())) {
    claim.text += fmt::format(", and is too slow at {:.2f}", result.bandwidth->share);
    if (result[Check::bandwidth].status != Status::fail) claim.problem = "it passes bandwidth";
  }
  return claim;
}

Claim example(const Lesson& lesson, const Explanation& run) {
  const Path file = lesson.folder() / "example.cu";
  const std::vector<ClaimedCost> costs = claimed_costs(file);
  Claim claim{file, fmt::format("runs clean, at its {}",
                                counted(static_cast<double>(costs.size()), "stated cost"))};
  if (run.exit_code != 0) claim.problem = fmt::format("it ends with status {}; ", run.exit_code);
  for (const Finding& finding : run.findings) {
    if (!finding.advice) claim.problem += brief(finding) + "; ";
  }
  claim.problem += false_costs(file, costs, run.lines);
  return claim;
}

Claim numbers_in_text(const Lesson& lesson, const LessonText& text, const ExampleRun& run) {
  Claim claim{lesson.folder() / "lesson.md",
              fmt::format("agrees with the simulator in {}",
                          counted(static_cast<double>(text.held.size()), "number"))};
  if (run.explanation.exit_code == never_ran)
    return {claim.file, claim.text, "example.cu does not compile"};
  ExampleFigures figures(lesson.root);
  figures.use(lesson.folder() / "example.cu", run);
  for (const TextFault& fault : text_faults(lesson, text, figures)) {
    if (fault.line != 0) claim.problem += fmt::format("lesson.md:{}: ", fault.line);
    claim.problem += fault.message + "; ";
  }
  return claim;
}

Claim completeness(const Course& course, const Lesson& lesson) {
  Claim claim{lesson.folder() / "lesson.md", "has its headings, snippets, hints and answers"};
  const std::string text = read_file(claim.file);
  std::set<std::string> headings;
  markdown::Node document = markdown::parse(text);
  markdown::for_each(document, [&](const markdown::Node& node) {
    if (node.type == markdown::Type::heading) headings.insert(markdown::plain_text(node));
  });
  for (const auto& entry : lesson.reading) {
    if (!headings.contains(entry.second))
      claim.problem += fmt::format("no heading '{}'; ", entry.second);
  }
  for (const SnippetDirective& snippet : parse_lesson_text(text).snippets) {
    try {
      read_snippet(lesson.root / snippet.file, snippet.name);
    } catch (const Error& error) {
      claim.problem += fmt::format("lesson.md:{}: {}; ", snippet.line, error.what());
    }
  }
  for (const int need : lesson.needs) {
    if (need >= lesson.number) {
      claim.problem += fmt::format("it needs lesson {}, which is not an earlier one; ", need);
    } else if (std::ranges::count(course.lessons, need, &Lesson::number) == 0) {
      claim.problem += fmt::format("it needs lesson {}, which the course does not have; ", need);
    }
  }
  if (lesson.hints.size() != hint_count || answers(lesson, "mistakes").size() < least_mistakes ||
      answers(lesson, "other").size() < least_other_answers) {
    claim.problem += fmt::format("a lesson needs {} hints, {} mistakes and {} other answers; ",
                                 hint_count, least_mistakes, least_other_answers);
  }
  return claim;
}

}  // namespace

std::vector<Claim> verify(const Course& course, const std::vector<Lesson>& lessons,
                          const CheckOptions& options,
                          const std::function<void(const Claim&)>& on_claim) {
  std::vector<Claim> claims;
  std::vector<std::function<void()>> jobs;
  std::mutex turn;
  const auto add = [&](std::function<Claim()> settle) {
    jobs.emplace_back([&, index = jobs.size(), settle = std::move(settle)] {
      claims[index] = settle();
      const std::lock_guard lock(turn);
      on_claim(claims[index]);
    });
  };
  for (const Lesson& lesson : lessons) {
    if (!std::filesystem::exists(lesson.solution()))
      throw Error("{} has no solutions here to verify", lesson.name);
    add([&] { return completeness(course, lesson); });
    const std::shared_future<ExampleRun> run = std::async(
        std::launch::deferred, [&] { return run_example(lesson.folder() / "example.cu"); });
    add([&, run] { return example(lesson, run.get().explanation); });
    add([&] { return stub(lesson, options); });
    const auto add_answer = [&](const Path& file, auto judge) {
      add([&, file, judge] {
        return judged(lesson, file, options, std::bind_front(judge, lesson, file));
      });
    };
    add_answer(lesson.solution(), correct_answer);
    const Path tuned = tuned_solution(lesson);
    if (std::filesystem::exists(tuned)) add_answer(tuned, correct_answer);
    for (const auto& step : tuned_without_steps(lesson))
      add([&, step] { return without_step(lesson, step.first, step.second, options); });
    for (const Path& file : answers(lesson, "other")) add_answer(file, correct_answer);
    for (const Path& file : answers(lesson, "mistakes")) add_answer(file, mistake);
    const LessonText text = parse_lesson_text(read_file(lesson.folder() / "lesson.md"));
    if (!text.held.empty() || !text.pictures.empty())
      add([&, text, run] { return numbers_in_text(lesson, text, run.get()); });
  }
  claims.resize(jobs.size());
  const int cores = granted_cores();
  run_in_parallel(jobs,
                  workers_that_fit(cores, cores, free_memory(), memory_to_check(lessons)).count);
  return claims;
}

}  // namespace warplab
