#pragma once

#include <filesystem>
#include <string>

#include "cli/check/checking.hpp"
#include "course/own_files.hpp"

namespace warplab::cli {

/// A server's result names files with no folders. This leads them to `file` and its own files.
LessonResult with_local_paths(LessonResult result, const std::filesystem::path& file,
                              const OwnFiles& own_files);

/// Sends a file and its own files to the server behind `link`, and waits for the verdict.
LessonResult check_remotely(const std::string& link, const Lesson& lesson,
                            const std::filesystem::path& file, const CheckOptions& options,
                            Audience audience);

}  // namespace warplab::cli
