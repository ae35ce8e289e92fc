#include "cli/check/running_check.hpp"

#include <cstdio>

#include "cli/commands.hpp"
#include "course/building.hpp"
#include "model/program.hpp"
#include "model/text.hpp"
#include "process/toolchain.hpp"

namespace warplab::cli {
namespace {

Command check_command(const Lesson& lesson, const std::string& device, bool quick,
                      const ScratchFolder& folder) {
  require_suites({lesson});  // Here, since each save kills the check.
  Command command{
      .arguments = {warplab_program(), "check", lesson.name, "--for-watch", "--device", device},
      .environment = {{"TMPDIR", folder.path()}}};
  if (quick) command.arguments.emplace_back("--quick");
  return command;
}

void send_to_watch(const Json& message) {
  dprintf(channel_descriptor, "%s\n", dump(message).c_str());
}

}  // namespace

RunningCheck::RunningCheck(const Lesson& lesson, const std::string& device, bool quick)
    : child_(check_command(lesson, device, quick, folder_),
             [this](std::string_view text) { printed_ += text; }) {
  view_.start(lesson.exercise());
}

bool RunningCheck::has_ended() {
  const Deadline deadline = after(std::chrono::milliseconds(20));
  while (const std::optional<std::string> line = child_.receive(deadline)) hear(Json::parse(*line));
  const bool ended = std::chrono::steady_clock::now() < deadline;
  pass_on_warnings();
  return ended;
}

void RunningCheck::hear(const Json& message) {
  if (message.at("say") == "progress") {
    view_.progress(message.at("done"), message.at("size"));
  } else if (message.at("say") == "small") {
    view_.small_stage(message.at("result"));
  } else {
    result_ = message.at("result").get<LessonResult>();
  }
}

void RunningCheck::pass_on_warnings() {
  if (!printed_.ends_with('\n')) return;
  view_.hide();
  std::fflush(stdout);
  for (const std::string& line : split(trimmed(printed_), '\n'))
    fmt::print(stderr, "{}", wrapped(line, 0));
  printed_.clear();
  view_.show();
}

std::optional<LessonResult> RunningCheck::result() {
  view_.hide();
  if (!result_ && child_.wait(Deadline::max()).code != exit_unable)
    fmt::print(stderr, "warplab: the check has stopped without a verdict\n");
  return result_;
}

bool RunningCheck::passed() {
  return child_.wait(Deadline::max()).succeeded();
}

CheckListener listener_for_watch() {
  return {[](const LessonResult& result) {
            send_to_watch({{"say", "small"}, {"result", result}});
          },
          [](double done, const std::string& size) {
            send_to_watch({{"say", "progress"}, {"done", done}, {"size", size}});
          }};
}

void tell_watch(const LessonResult& result) {
  send_to_watch({{"say", "result"}, {"result", result}});
}

}  // namespace warplab::cli
