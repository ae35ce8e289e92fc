#include "cli/student/running_check.hpp"

#include "model/error.hpp"
#include "model/json.hpp"
#include "process/toolchain.hpp"

namespace warplab::cli {

RunningCheck::RunningCheck(const Lesson& lesson, const std::string& device)
    : child_({.arguments = {warplab_program(), "check", lesson.name, "--json", "--device", device},
              .environment = {{"TMPDIR", folder_.path()}},
              .interactive = true},
             [this](std::string_view text) { output_ += text; }) {
  progress_.show("checking " + short_path(lesson.exercise()));
}

bool RunningCheck::has_ended() {
  const Deadline deadline = after(std::chrono::milliseconds(20));
  return !child_.receive(deadline) && std::chrono::steady_clock::now() < deadline;
}

LessonResult RunningCheck::result() {
  progress_.clear();
  const Json json = Json::parse(output_, nullptr, false);
  if (!json.is_object()) throw Error("the check has stopped without a verdict");
  if (json.contains("error")) throw Error("{}", json["error"].get<std::string>());
  return json.at("lessons").at(0);
}

bool RunningCheck::passed() {
  return child_.wait(Deadline::max()).succeeded();
}

}  // namespace warplab::cli
