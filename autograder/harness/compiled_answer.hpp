#pragma once

#include <filesystem>

#include "course/check_options.hpp"
#include "course/lesson.hpp"
#include "model/program.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {

/// An answer's file, compiled.
class CompiledAnswer {
 public:
  CompiledAnswer(const Lesson& lesson, std::filesystem::path file, const CheckOptions& options);

  std::optional<Program> program;
  Finding rejection;  ///< Why there is no program.

  /// Gives a result's findings their lines in the file. With a sandbox, they may name only it
  /// and its own files: a report quotes the line that a finding names, and a `#line` directive can
  /// name any file.
  void locate(LessonResult& result) const;
  void locate(std::vector<Finding>& findings) const;

 private:
  void keep_inside(SourceLine& place) const;

  std::filesystem::path file_;
  std::vector<std::filesystem::path> own_files_;
  Sandbox sandbox_;
  ScratchFolder folder_;
};

}  // namespace warplab
