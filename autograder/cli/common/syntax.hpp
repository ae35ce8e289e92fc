#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "cli/commands.hpp"
#include "cli/common/choices.hpp"
#include "course/coursework.hpp"

/// The options that several commands have.
namespace warplab::cli {

inline void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON document and nothing else");
}

inline void add_device_option(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "auto uses a GPU if there is one; gpu requires one")
      ->check(CLI::IsMember({"auto", "sim", "gpu"}))
      ->capture_default_str();
}

inline void add_gpu_option(CLI::App& command, std::string& gpu) {
  command.add_option("--gpu", gpu,
                     "Forecast for this GPU: a profile's model, or a part such as H200");
}

inline void add_quick_flag(CLI::App& command, bool& quick) {
  command.add_flag("--quick", quick, "Leave out the large sizes, so that a pass does not count");
}

struct OneLessonArguments {
  std::string lesson;  ///< If empty, the first unfinished one.
};

inline CLI::Option* add_one_lesson(CLI::App& command, OneLessonArguments& arguments) {
  return command.add_option("lesson", arguments.lesson, "A number or folder name");
}

inline void add_lessons(CLI::App& command, LessonArguments& arguments) {
  command.add_option("lessons", arguments.lessons, "Numbers or folder names");
  add_json_flag(command, arguments.json);
}

inline void add_run_options(CLI::App& command, RunArguments& arguments) {
  add_lessons(command, arguments);
  add_device_option(command, arguments.device);
  command.add_option("--seed", arguments.seed, "Repeat the run that had this seed")
      ->check(CLI::NonNegativeNumber);
}

inline CLI::Option* add_assignment_option(CLI::App& command, std::string& file) {
  return command.add_option("--assignment", file, "An assignment's file")->check(CLI::ExistingFile);
}

/// `[--lessons LIST | --assignment F]`, for chosen_coursework().
inline void add_assignment_options(CLI::App& command, AssignmentChoice& arguments) {
  command.add_option("--lessons", arguments.lessons, "Such as 1-4 or 1,3,7-9")
      ->excludes(add_assignment_option(command, arguments.assignment));
}

/// For `export`, and for the command that its package runs.
struct PlatformArguments : AssignmentChoice {
  std::string platform;
  std::string count_unmeasured;
  bool no_sandbox = false;

  [[nodiscard]] bool count_forecast() const { return count_unmeasured == "forecast"; }
};

inline void add_platform_options(CLI::App& command, PlatformArguments& arguments) {
  command.add_option("platform", arguments.platform, "Where uploads are graded")
      ->required()
      ->type_name("{gradescope,prairielearn}");
  command.add_flag("--no-sandbox", arguments.no_sandbox, "Grade even where no sandbox is allowed");
  command
      .add_option("--count-unmeasured", arguments.count_unmeasured,
                  "Give the points for bandwidth by an estimate")
      ->check(CLI::IsMember({"forecast"}));
}

}  // namespace warplab::cli
