#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "course/assignment.hpp"
#include "grading/check.hpp"
#include "report/terminal.hpp"

/// What `check` and the bare command share.
namespace warplab::cli {

/// Who follows a check while it runs.
enum class Audience : std::uint8_t { person, script, watch };

/// Notes a whole check of the exercise, whose fingerprint was `checked`.
void note_progress(const Lesson& lesson, const std::string& checked, const LessonResult& result);

/// Checks a file on an assignment's terms, with this machine's GPU if it has one.
LessonResult check_on_terms(const Assignment& assignment, const Lesson& lesson,
                            const std::filesystem::path& file, const CheckOptions& base,
                            const std::optional<std::string>& gpu, const CheckListener& listener);

/// Does that for an audience, after calibrating a GPU that has no threshold.
LessonResult check_against(const Assignment& assignment, const Lesson& lesson,
                           const std::filesystem::path& file, const CheckOptions& base,
                           const std::optional<std::string>& gpu, Audience audience);

/// Whether this GPU, if there is one, can give the course's own assignment a bandwidth verdict.
bool can_time_marks(const Course& course, const std::optional<std::string>& gpu);

/// Checks a file against the course's own assignment. A check of the student's own exercise is
/// noted in their progress, unless it leaves sizes out.
LessonResult check_and_note(const Lesson& lesson, const std::filesystem::path& file,
                            const CheckOptions& options, const std::optional<std::string>& gpu,
                            Audience audience);

/// Brings compile_commands.json up to date, or warns that it cannot.
void help_editors(const Course& course);

/// With what has changed since the last version, if the check was noted in the progress.
void print_result(const Lesson& lesson, const LessonResult& result);

/// With `needs_gpu`, an unmeasured bandwidth means that the job was not done.
int exit_status_of(const std::vector<LessonResult>& results, bool needs_gpu);

}  // namespace warplab::cli
