#include <fmt/core.h>

#include <algorithm>

#include "authoring/verification.hpp"
#include "cli/common/choices.hpp"
#include "cli/common/syntax.hpp"
#include "course/building.hpp"
#include "model/json.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

void print_claim(const Claim& claim) {
  const Style style = Style::of(stdout);
  const bool holds = claim.problem.empty();
  fmt::print("{} {} {}\n", holds ? style.paint(Tone::good, "ok  ") : style.paint(Tone::bad, "FAIL"),
             short_path(claim.file), claim.text);
  if (!holds) fmt::print("{}", wrapped("but " + claim.problem, 5));
  std::fflush(stdout);
}

void warn_of_round_sizes(const Lesson& lesson) {
  const auto is_odd = [&](const Size& size) {
    for (std::size_t at = 0; at < size.size(); ++at) {
      const std::uint64_t steps = size[at] / (lesson.multiples.empty() ? 1 : lesson.multiples[at]);
      if (steps > 1 && steps % 2 != 0) return true;
    }
    return false;
  };
  if (lesson.sampled_sizes.size() > 1 && std::ranges::any_of(lesson.sampled_sizes, is_odd)) return;
  fmt::print(
      stderr, "{}",
      wrapped(
          fmt::format(
              "{} should list a large odd size under sizes.sampled, and some between the checked "
              "and the timed. Without them, an answer that drops a remainder can pass.",
              lesson.name),
          9, "warning: "));
}

struct VerifyArguments : RunArguments {
  bool quick = false;
};

int run_verify(const VerifyArguments& arguments) {
  const Course course = open_course();
  const std::vector<Lesson> lessons = chosen_lessons(course, arguments.lessons);
  const std::optional<std::string> gpu = chosen_gpu(arguments.device);
  require_suites(lessons);
  CheckOptions options = check_options(arguments);
  options.quick = arguments.quick;
  std::ranges::for_each(lessons, warn_of_round_sizes);
  const std::vector<Claim> claims = verify(course, lessons, options, [&](const Claim& claim) {
    if (!arguments.json) print_claim(claim);
  });
  const auto failed =
      std::ranges::count_if(claims, [](const Claim& claim) { return !claim.problem.empty(); });
  if (arguments.json) {
    Json list = Json::array();
    for (const Claim& claim : claims) {
      list.push_back({{"file", claim.file},
                      {"claim", claim.text},
                      {"holds", claim.problem.empty()},
                      {"problem", claim.problem}});
    }
    fmt::print("{}\n", dump({{"format", json_format},
                             {"gpu", gpu ? Json(*gpu) : Json()},
                             {"seed", options.seed},
                             {"claims", list}},
                            2));
  } else {
    fmt::print("\nOn {}, with --seed {}{}:\n{} passed, {} failed\n",
               gpu ? "the simulator and the " + *gpu : "the simulator alone", options.seed,
               options.quick ? " and --quick" : "", std::ssize(claims) - failed, failed);
  }
  if (failed != 0) return exit_failed;
  return arguments.lessons.empty() && !course.broken.empty() ? exit_unable : exit_success;
}

}  // namespace

void add_verify(CommandLine& line) {
  auto [command, arguments] = line.add(
      "verify", "Prove that solutions pass, stubs fail and mistakes are caught", run_verify);
  add_run_options(command, arguments);
  command.add_flag("--quick", arguments.quick, "Run the large sizes only where a claim needs them");
}

}  // namespace warplab::cli
