#include "grading/check.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>

#include "course/building.hpp"
#include "course/own_files.hpp"
#include "course/threshold.hpp"
#include "grading/score.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

std::string cases_to_run(const CheckOptions& options) {
  if (options.only_time) return "Bandwidth/*";
  return options.only_forecast ? "Large/*/timed_*" : "*";
}

LessonResult run_suite(const Lesson& lesson, const std::filesystem::path& file,
                       const CheckOptions& options, const CheckListener& listener) {
  const ScratchFolder folder;
  Command command{.arguments = {library_folder() / (lesson.name + "-suite"),
                                "--file=" + file.string(), "--options=" + dump(options),
                                // These outrank any GTEST_ variables, which could leave out cases.
                                "--gtest_filter=" + cases_to_run(options), "--gtest_repeat=1",
                                "--gtest_shuffle=0", "--gtest_fail_fast=0",
                                "--gtest_break_on_failure=0", "--gtest_output=", "--gtest_brief=1"},
                  .environment = {{"WARPLAB_COURSE", lesson.root},
                                  {"TMPDIR", folder.path()},
                                  {"GTEST_TOTAL_SHARDS", "1"},
                                  {"GTEST_SHARD_INDEX", "0"}}};
  if (!options.which_gpu.empty()) command.environment["CUDA_VISIBLE_DEVICES"] = options.which_gpu;

  std::string output;
  Child suite(command, [&](std::string_view text) { output += text; });
  const Deadline deadline = after(options.patience);
  std::optional<LessonResult> verdict;
  while (const std::optional<std::string> line = suite.receive(deadline)) {
    const Json message = Json::parse(*line);
    if (message.at("say") == "progress") {
      if (listener.on_progress) listener.on_progress(message.at("done"), message.at("size"));
      continue;
    }
    if (message.at("say") == "ptx") {
      if (listener.on_ptx) listener.on_ptx(message.at("text"));
      continue;
    }
    LessonResult result = message.at("result");
    apply_threshold(result, lesson, options);
    if (!options.hints) withhold_hints(result);
    result.score = score(result, options.points);
    if (message.at("say") == "result") {
      verdict = std::move(result);
    } else if (listener.on_small_stage) {
      listener.on_small_stage(result);
    }
  }

  const Exit exit = suite.wait(deadline);
  if (exit.timed_out)
    throw Error("the checks of {} take over {} seconds", lesson.name, options.patience.count());
  const std::string last_words = split(trimmed(output), '\n').back();
  if (exit.signal != 0) {
    throw Error("the suite of {} has stopped ({}) after: {}", lesson.name, strsignal(exit.signal),
                last_words);
  }
  if (!verdict) throw Error("{}", last_words);
  return *verdict;
}

/// The compiler looks beside a file first, so only in a copy does it find the lesson's header.
LessonResult run_suite_on_copy(const Lesson& lesson, const std::filesystem::path& file,
                               const OwnFiles& own_files, CheckOptions options,
                               const CheckListener& listener) {
  const StagedAnswer copy(lesson, read_file(file), own_files);
  options.own_files = copy.own_files;
  LessonResult result = run_suite(lesson, copy.file, options, listener);
  for (std::string* name : file_names(result)) {
    const std::filesystem::path path = std::filesystem::path(*name).lexically_normal();
    const std::filesystem::path own = path.lexically_relative(copy.file.parent_path());
    if (path == copy.file) *name = file;
    if (own_files.contains(own)) *name = (file.parent_path() / own).lexically_normal();
  }
  return result;
}

LessonResult run_suite_twice_if_killed(const Lesson& lesson, const std::filesystem::path& file,
                                       const CheckOptions& options, const CheckListener& listener) {
  // A file that needs a sandbox must not lead us to its neighbours.
  const Includes includes =
      options.sandbox == Sandbox::none ? includes_on_disk(lesson, file) : Includes{};
  for (int tries = 0; tries < 2; ++tries) {
    LessonResult result = includes.hides_lesson_file
                              ? run_suite_on_copy(lesson, file, includes.files, options, listener)
                              : run_suite(lesson, file, options, listener);
    if (!was_killed(result)) return result;
  }
  throw Error(
      "there is no verdict, since the host code was killed, twice, perhaps for want of memory");
}

/// Most first answers fail at a small size, which a simulator that is not optimised yet can tell.
/// Nothing if this one gets further, or takes long.
std::optional<LessonResult> early_failure(const Lesson& lesson, const std::filesystem::path& file,
                                          CheckOptions options) {
  options.patience = std::chrono::seconds(15);
  const auto give_up = [](const auto&...) { throw Error("the large sizes follow"); };
  try {
    LessonResult result = run_suite_twice_if_killed(lesson, file, options, {give_up, give_up});
    for (const Check early : {Check::compiles, Check::correct, Check::safe}) {
      if (result[early].status == Status::fail) return result;
    }
  } catch (const Error&) {  // If it was not the wait, it comes again.
  }
  return std::nullopt;
}

}  // namespace

LessonResult check(const Lesson& lesson, const std::filesystem::path& file,
                   const CheckOptions& options, const CheckListener& listener) {
  if (!simulator_is_optimised()) {
    if (const std::optional<LessonResult> result = early_failure(lesson, file, options))
      return *result;
    optimise_simulator();
  }
  return run_suite_twice_if_killed(lesson, file, options, listener);
}

bool was_killed(const LessonResult& result) {
  return std::ranges::any_of(result.checks, [](const CheckResult& check) {
    return std::ranges::any_of(check.findings, [](const Finding& finding) {
      return finding.signal == SIGKILL || finding.signal == SIGTERM;
    });
  });
}

std::vector<Finding*> all_findings(LessonResult& result) {
  std::vector<Finding*> findings;
  for (CheckResult& check : result.checks) {
    for (Finding& finding : check.findings) findings.push_back(&finding);
  }
  for (KernelProfile& kernel : result.kernels) {
    for (Finding& advice : kernel.advice) findings.push_back(&advice);
  }
  return findings;
}

std::vector<SourceLine*> forecast_places(LessonResult& result) {
  std::vector<SourceLine*> places;
  if (result.forecast) places.push_back(&result.forecast->where);
  for (KernelProfile& kernel : result.kernels)
    places.insert(places.end(), {&kernel.where, &kernel.limit_line});
  return places;
}

std::vector<std::string*> file_names(LessonResult& result) {
  std::vector<std::string*> names{&result.file};
  for (LineCost& line : result.lines) names.push_back(&line.where.file);
  for (Finding* finding : all_findings(result))
    names.insert(names.end(), {&finding->where.file, &finding->other.file});
  for (SourceLine* place : forecast_places(result)) names.push_back(&place->file);
  return names;
}

void withhold_hints(LessonResult& result) {
  for (Finding* finding : all_findings(result)) {
    const bool states_a_rule = finding->kind == Kind::compile_error ||
                               finding->kind == Kind::forbidden_call ||
                               finding->kind == Kind::unsupported;
    if (!states_a_rule) finding->suggestion.clear();
  }
}

bool passes(const LessonResult& result) {
  return result[Check::efficient].status == Status::pass && !result.any(Status::fail);
}

}  // namespace warplab
