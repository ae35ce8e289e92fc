#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <regex>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "model/file.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"
#include "support/lesson_sizes.hpp"

namespace warplab {

/// A copy of the course whose instructor has solved every exercise, on a machine with no GPU.
/// Lesson 2's large sizes are small.
class ScratchCourse : public testing::Test {
 protected:
  using Path = std::filesystem::path;
  static constexpr const char* answer_name = "02-uchar4-shared-copy.cu";

  ScratchCourse() {
    std::filesystem::create_directories(course_ / "exercises");
    for (const char* part : {"lessons", "solutions", "profiles"}) {
      std::filesystem::copy(Path(WARPLAB_SOURCE_DIR) / part, course_ / part,
                            std::filesystem::copy_options::recursive);
    }
    for (const Lesson& lesson : open_course(course_).lessons)
      std::filesystem::copy(lesson.solution(), lesson.exercise());
    shorten_large_stage(course_);
  }

  static void use_full_sizes(const Path& course) {
    write_file(second_manifest(course), read_file(second_manifest(WARPLAB_SOURCE_DIR)));
  }

  Outcome run_here(const std::vector<std::string>& words, const Path& directory = {}) {
    return run({words, directory.empty() ? folder_.path() : directory, environment_},
               std::chrono::seconds(900));
  }

  [[nodiscard]] Command warplab_command(const Path& course, std::vector<std::string> words) const {
    words.insert(words.begin(), warplab_program());
    Command command{words, folder_.path(), environment_};
    command.environment["WARPLAB_COURSE"] = course;
    return command;
  }

  Outcome warplab_in(const Path& course, const std::vector<std::string>& words) {
    return run(warplab_command(course, words), std::chrono::seconds(900));
  }

  /// What a command prints, which must end with that status.
  std::string warplab(const std::vector<std::string>& words, int status = 0) {
    const Outcome outcome = warplab_in(course_, words);
    EXPECT_EQ(outcome.exit.code, status) << outcome.output;
    return outcome.output;
  }

  static std::map<std::string, std::string> files_in(const Path& folder) {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file())
        files[entry.path().lexically_relative(folder)] = read_file(entry.path());
    }
    return files;
  }

  std::map<std::string, std::string> environment_{{"CUDA_VISIBLE_DEVICES", ""}};
  ScratchFolder folder_;
  Path course_ = folder_ / "a course";
  std::string right_answer_ = read_file(Path(WARPLAB_SOURCE_DIR) / "solutions" / answer_name);
};

/// With each run of white space as one space, since messages are wrapped.
inline std::string flat(const std::string& text) {
  return std::regex_replace(text, std::regex(R"(\s+)"), " ");
}

}  // namespace warplab
