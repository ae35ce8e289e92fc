#include "packaging/upload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "classroom/downloads/intake.hpp"
#include "course/own_files.hpp"
#include "grading/assigned.hpp"
#include "grading/result_text.hpp"
#include "grading/score.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "packaging/platform_package.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

constexpr const char* stopped_early =
    "The grader was stopped before it had finished with this answer.";

Points points_here(const UploadJob& upload, const Points& points) {
  return upload.count_forecast ? points : without_bandwidth(points);
}

/// Each lesson as unmeasured, for that reason.
UploadReport unchecked_report(const UploadJob& upload, const Assignment& assignment,
                              const std::string& reason) {
  UploadReport report{
      .bandwidth_points = assignment.lesson_points() - points_without_gpu(assignment),
      .counts_forecast = upload.count_forecast};
  for (const Lesson& lesson : assignment.lessons) {
    const double worth = total(points_here(upload, assignment.terms.at(lesson.name).points));
    report.lessons.push_back({lesson_heading(lesson), {0, worth, worth}, wrapped(reason, 0)});
  }
  if (assignment.due && assignment.late != LatePolicy{})
    report.notes.emplace_back("Any penalty for late work is applied with the final mark.");
  return report;
}

/// An answer may take more than its even part of the time, but leaves some for those after it.
std::chrono::seconds patience_for_one_of(std::size_t answers, Deadline deadline) {
  const auto left =
      std::chrono::floor<std::chrono::seconds>(deadline - std::chrono::steady_clock::now());
  return std::max(std::chrono::seconds(0), 2 * left / static_cast<long>(answers + 1));
}

void take_forecast(LessonResult& result) {
  const std::optional<double> points = forecast_points(result);
  result[Check::bandwidth].summary =
      points ? fmt::format("the forecast stands for it, and gives {:g} of its {:g} points", *points,
                           result.score.unmeasured_points)
             : "there is no forecast to stand for it";
  if (points) result.score = {result.score.points + *points, result.score.max_points, 0};
}

void check_answer(const UploadJob& upload, const Lesson& lesson, const fs::path& file,
                  CheckOptions options, UploadedLesson& uploaded) {
  options.points = points_here(upload, options.points);
  try {
    const StagedAnswer copy(lesson, read_file(file), kept_own_files(file));
    options.own_files = copy.own_files;
    LessonResult result = check(lesson, copy.file, options);
    if (result[Check::bandwidth].status == Status::unmeasured) {
      result[Check::bandwidth].summary =
          "timed later, on " + (options.gpu_model.empty() ? "a GPU" : "the " + options.gpu_model);
      if (upload.count_forecast) take_forecast(result);
    }
    fs::current_path(copy.file.parent_path());  // Findings then name the file alone.
    uploaded.score = result.score;
    uploaded.text = result_text(lesson, result, {});
    fs::current_path(file.parent_path());
  } catch (const std::runtime_error& error) {
    uploaded.text = wrapped(fmt::format("This answer could not be checked: {}.", error.what()), 0);
  }
}

void save_results(const UploadJob& upload, const UploadReport& report) {
  write_file(upload.results, dump(upload_results(upload.platform, report), 2) + '\n');
}

}  // namespace

Sandbox begin_upload(const UploadJob& upload, const Assignment& assignment, bool allow_no_sandbox) {
  const Sandbox sandbox = best_sandbox();
  if (sandbox == Sandbox::none && !allow_no_sandbox) {
    save_results(upload, unchecked_report(
                             upload, assignment,
                             "This machine allows no sandbox, so the answer was not run. Tell your "
                             "instructor, who can export the package again with --no-sandbox."));
    throw Error("this machine allows no sandbox. To grade without one, give --no-sandbox");
  }
  save_results(upload, unchecked_report(upload, assignment, stopped_early));
  return sandbox;
}

std::size_t check_upload(const UploadJob& upload, const Assignment& assignment, Sandbox sandbox) {
  const CheckOptions base{
      .use_gpu = false, .seed = std::random_device()(), .sandbox = sandbox, .may_shrink = false};
  UploadReport report = unchecked_report(upload, assignment, stopped_early);
  const ScratchFolder work;
  const Submission given = read_upload(upload.files, assignment.lessons, work.path());
  std::size_t answers = given.files.size();
  for (std::size_t at = 0; at < assignment.lessons.size(); ++at) {
    const Lesson& lesson = assignment.lessons[at];
    UploadedLesson& uploaded = report.lessons[at];
    if (const auto missing = given.missing.find(lesson.name); missing != given.missing.end()) {
      uploaded.missing = !missing->second.undecided;
      if (uploaded.missing) uploaded.score.unmeasured_points = 0;
      uploaded.text = wrapped(
          fmt::format("{} Upload your answer as {}.cu.", missing->second.reason, lesson.name), 0);
    } else {
      CheckOptions options = options_for(assignment, lesson, base);
      options.patience = patience_for_one_of(answers--, upload.deadline);
      check_answer(upload, lesson, given.files.at(lesson.name).path, options, uploaded);
    }
    save_results(upload, report);
  }
  return given.files.size();
}

}  // namespace warplab
