#include "grading/check.hpp"

#include <cstring>

#include "grading/score.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {

LessonResult check(const Lesson& lesson, const std::filesystem::path& file,
                   const CheckOptions& options) {
  const ScratchFolder folder;
  Command command{
      .arguments = {library_folder() / (lesson.name + "-suite"), "--file=" + file.string(),
                    options.use_gpu ? "--device=auto" : "--device=sim",
                    fmt::format("--seed={}", options.seed),
                    "--result=" + (folder / "result.json").string(),
                    fmt::format("--architecture={}", options.architecture.name()),
                    fmt::format("--sandbox={}", name(options.sandbox)),
                    // These outrank any GTEST_ variables, which could leave out cases.
                    options.only_time_at ? "--gtest_filter=Bandwidth/*" : "--gtest_filter=*",
                    "--gtest_repeat=1", "--gtest_shuffle=0", "--gtest_fail_fast=0",
                    "--gtest_break_on_failure=0", "--gtest_output="},
      .environment = {{"WARPLAB_COURSE", lesson.root},
                      {"TMPDIR", folder.path()},
                      {"GTEST_TOTAL_SHARDS", "1"},
                      {"GTEST_SHARD_INDEX", "0"}}};
  if (!options.which_gpu.empty()) command.environment["CUDA_VISIBLE_DEVICES"] = options.which_gpu;
  if (options.threshold)
    command.arguments.push_back(fmt::format("--threshold={}", *options.threshold));
  if (const auto scale = options.only_time_at ? options.only_time_at : options.scale)
    command.arguments.push_back(fmt::format("--scale={}", *scale));
  if (!options.input.empty()) command.arguments.push_back("--input=" + options.input);
  if (!options.gpu_model.empty()) command.arguments.push_back("--gpu-model=" + options.gpu_model);
  for (const std::string& technique : options.required)
    command.arguments.push_back("--require=" + technique);
  for (const std::string& technique : options.forbidden)
    command.arguments.push_back("--forbid=" + technique);
  const Outcome outcome = run(command, options.patience);
  if (outcome.exit.timed_out)
    throw Error("the checks of {} take over {} seconds", lesson.name, options.patience.count());
  const std::string last_words = split(trimmed(outcome.output), '\n').back();
  if (outcome.exit.signal != 0) {
    throw Error("the suite of {} has stopped ({}) after: {}", lesson.name,
                strsignal(outcome.exit.signal), last_words);
  }
  if (!std::filesystem::exists(folder / "result.json")) throw Error("{}", last_words);
  LessonResult result = Json::parse(read_file(folder / "result.json"));
  result.score = score(result, options.points);
  return result;
}

bool passes(const LessonResult& result) {
  return result[Check::efficient].status == Status::pass && !result.any(Status::fail);
}

}  // namespace warplab
