#include <fmt/core.h>

#include <algorithm>

#include "cli/common/choices.hpp"
#include "cli/common/syntax.hpp"
#include "grading/verification.hpp"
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

int run_verify(const RunArguments& arguments) {
  const std::vector<Lesson> lessons = chosen_lessons(open_course(), arguments.lessons);
  const std::optional<std::string> gpu = chosen_gpu(arguments.device);
  const CheckOptions options = check_options(arguments);
  const std::vector<Claim> claims = verify(lessons, options, [&](const Claim& claim) {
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
    fmt::print("\nOn {}, with --seed {}:\n{} passed, {} failed\n",
               gpu ? "the simulator and the " + *gpu : "the simulator alone", options.seed,
               std::ssize(claims) - failed, failed);
  }
  return failed == 0 ? exit_success : exit_failed;
}

}  // namespace

void add_verify(CommandLine& line) {
  auto [command, arguments] = line.add(
      "verify", "Prove that solutions pass, stubs fail and mistakes are caught", run_verify);
  add_run_options(command, arguments);
}

}  // namespace warplab::cli
