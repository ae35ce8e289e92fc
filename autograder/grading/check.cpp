#include "grading/check.hpp"

#include <cstring>

#include "course/threshold.hpp"
#include "grading/score.hpp"
#include "model/error.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {

LessonResult check(const Lesson& lesson, const std::filesystem::path& file,
                   const CheckOptions& options, const CheckListener& listener) {
  const ScratchFolder folder;
  Command command{
      .arguments = {library_folder() / (lesson.name + "-suite"), "--file=" + file.string(),
                    "--options=" + dump(options),
                    // These outrank any GTEST_ variables, which could leave out cases.
                    options.only_time ? "--gtest_filter=Bandwidth/*" : "--gtest_filter=*",
                    "--gtest_repeat=1", "--gtest_shuffle=0", "--gtest_fail_fast=0",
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

bool passes(const LessonResult& result) {
  return result[Check::efficient].status == Status::pass && !result.any(Status::fail);
}

}  // namespace warplab
