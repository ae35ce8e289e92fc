#include "cli/check/checking.hpp"

#include <algorithm>

#include "cli/check/change_text.hpp"
#include "cli/check/running_check.hpp"
#include "cli/check/stage_view.hpp"
#include "cli/commands.hpp"
#include "cli/common/choices.hpp"
#include "cli/common/thresholds.hpp"
#include "cli/common/warning.hpp"
#include "course/building.hpp"
#include "course/coursework.hpp"
#include "course/editor_support.hpp"
#include "course/own_files.hpp"
#include "course/progress.hpp"
#include "grading/assigned.hpp"
#include "grading/hand_in.hpp"
#include "grading/result_text.hpp"
#include "model/error.hpp"
#include "model/file.hpp"

namespace warplab::cli {
namespace {

/// Nothing unless the progress has noted this very check.
std::string noted_change(const Lesson& lesson, const LessonResult& result, Style style) {
  if (result.file != lesson.exercise()) return {};
  try {
    const SpeedHistory speeds = read_progress(course_root()).lessons[lesson.name].speeds;
    const SpeedSeries* series = series_ending_with(speeds, result);
    const bool noted = series != nullptr &&
                       series->latest.fingerprint == answer_fingerprint(lesson, lesson.exercise());
    return noted ? change_text(*series, style) : "";
  } catch (const Error&) {
    return {};  // Saving it has warned already.
  }
}

CheckListener listener_for(StageView& view) {
  return {[&view](const LessonResult& result) { view.small_stage(result); },
          [&view](double done, const std::string& size) { view.progress(done, size); }};
}

}  // namespace

void note_progress(const Lesson& lesson, const std::string& checked, const LessonResult& result) {
  update_progress(course_root(), [&](Progress& progress) {
    progress.note(lesson, checked, result, passes(result));
  });
}

LessonResult check_on_terms(const Assignment& assignment, const Lesson& lesson,
                            const std::filesystem::path& file, const CheckOptions& base,
                            const std::optional<std::string>& gpu, const CheckListener& listener) {
  const CheckOptions options = options_for(assignment, lesson, base);
  const bool other_gpu = gpu && !options.gpu_model.empty() && *gpu != options.gpu_model;
  return (other_gpu ? check_on_other_gpu : check)(lesson, file, options, listener);
}

LessonResult check_against(const Assignment& assignment, const Lesson& lesson,
                           const std::filesystem::path& file, const CheckOptions& base,
                           const std::optional<std::string>& gpu, Audience audience) {
  require_suite(lesson);
  warn_of_other_nvcc(assignment);
  const CheckOptions options = options_for(assignment, lesson, base);
  if (gpu && !options.threshold && options.only_size.empty()) calibrate_if_needed(lesson, *gpu);
  StageView view(audience == Audience::person);
  view.start(file);
  const CheckListener listener =
      audience == Audience::watch ? listener_for_watch() : listener_for(view);
  return check_on_terms(assignment, lesson, file, base, gpu, listener);
}

bool can_time_marks(const Course& course, const std::optional<std::string>& gpu) {
  const std::string target = own_assignment(course).gpu;
  return gpu && (target.empty() || *gpu == target);
}

LessonResult check_and_note(const Lesson& lesson, const std::filesystem::path& file,
                            const CheckOptions& options, const std::optional<std::string>& gpu,
                            Audience audience) {
  const std::string checked = file == lesson.exercise() ? answer_fingerprint(lesson, file) : "";
  const Course course = open_course();
  if (!checked.empty()) help_editors(course);
  LessonResult result = check_against(own_assignment(course), lesson, file, options, gpu, audience);
  if (!checked.empty() && std::filesystem::exists(file)) {
    if (const auto trouble = hand_in_problem(lesson, file)) {
      result[Check::compiles].findings.push_back(
          {.kind = Kind::compile_error, .where = {file}, .message = *trouble, .advice = true});
    }
  }
  // If it was saved again meanwhile, there is no telling which version the verdict is on.
  if (!options.quick && options.only_size.empty() && !checked.empty() &&
      checked == answer_fingerprint(lesson, file))
    try_to("save your progress", [&] { note_progress(lesson, checked, result); });
  return result;
}

void help_editors(const Course& course) {
  try_to("write compile_commands.json", [&] { write_compile_commands(course); });
}

void print_result(const Lesson& lesson, const LessonResult& result) {
  const Style style = Style::of(stdout);
  fmt::print("{}\n{}\n\n{}", style.paint(Tone::strong, lesson_heading(lesson)),
             short_path(result.file), result_text(lesson, result, style));
  if (const std::string change = noted_change(lesson, result, style); !change.empty())
    fmt::print("\n{}", change);
  std::fflush(stdout);
}

int exit_status_of(const std::vector<LessonResult>& results, bool needs_gpu) {
  if (std::ranges::any_of(results,
                          [](const LessonResult& result) { return result.any(Status::fail); }))
    return exit_failed;
  const auto complete = [&](const LessonResult& result) {
    if (!result.only_size.empty())
      return result[Check::correct].status == Status::pass &&
             result[Check::safe].status == Status::pass;
    return passes(result) && (!needs_gpu || result.bandwidth);
  };
  return std::ranges::all_of(results, complete) ? exit_success : exit_unable;
}

}  // namespace warplab::cli
