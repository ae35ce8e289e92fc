#include "course/progress.hpp"

#include <fmt/ranges.h>

#include "course/course.hpp"
#include "course/own_files.hpp"
#include "course/stored.hpp"
#include "course/stub.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/file_lock.hpp"

namespace warplab {

void to_json(Json& json, const LessonProgress& own) {
  json = {{"fingerprint", own.fingerprint},
          {"passed", own.passed},
          {"timed", own.timed},
          {"points", own.points},
          {"hints_seen", own.hints_seen},
          {"terms", own.terms},
          {"large_stage", own.large_stage},
          {"forecast", own.forecast},
          {"skipped", own.skipped},
          {"speeds", own.speeds}};
}

void from_json(const Json& json, LessonProgress& own) {
  own = {json.at("fingerprint"),
         json.at("passed"),
         json.at("timed"),
         json.at("points"),
         json.at("hints_seen"),
         json.value("terms", ""),
         json.value("large_stage", false),
         json.value("forecast", std::optional<Forecast>()),
         json.value("skipped", false),
         json.value("speeds", SpeedHistory())};
}

WARPLAB_DEFINE_JSON(Progress, lessons)

std::string Progress::terms_of(const Lesson& lesson) const {
  const auto found = assignment.terms.find(lesson.name);
  const Terms terms = found == assignment.terms.end() ? Terms{} : found->second;
  const std::string threshold = fmt::format(
      "{}{}", terms.threshold.value_or(0),
      terms.threshold_of_reference ? fmt::format(" x{}", *terms.threshold_of_reference) : "");
  return text_fingerprint(fmt::format("{} {} {} {} {} {} {}", lesson.judged_by, terms.points,
                                      terms.required, terms.forbidden, threshold, assignment.gpu,
                                      assignment.architecture.name()));
}

bool Progress::has_new_terms(const Lesson& lesson) const {
  const auto found = lessons.find(lesson.name);
  return found != lessons.end() && !found->second.terms.empty() &&
         found->second.terms != terms_of(lesson);
}

bool Progress::is_held_by_forecast(const Lesson& lesson) const {
  if (standing(lesson) != Standing::waits_for_gpu) return false;
  const LessonProgress& own = lessons.at(lesson.name);
  return own.forecast && own.forecast->verdict() == Forecast::Verdict::fail && !own.skipped;
}

bool Progress::finished(const Lesson& lesson) const {
  return standing(lesson) >= Standing::waits_for_gpu && !is_held_by_forecast(lesson);
}

Standing Progress::standing(const Lesson& lesson) const {
  const std::string now = answer_fingerprint(lesson, lesson.exercise());
  if (now.empty() || fingerprint(lesson.exercise()) == fingerprint(stub_file(lesson)))
    return Standing::not_started;
  const auto found = lessons.find(lesson.name);
  if (found == lessons.end() || found->second.fingerprint != now || has_new_terms(lesson))
    return Standing::not_checked;
  if (!found->second.passed) return Standing::not_passed;
  if (!found->second.large_stage) return Standing::not_checked;
  return found->second.timed ? Standing::done : Standing::waits_for_gpu;
}

void Progress::note(const Lesson& lesson, const std::string& fingerprint,
                    const LessonResult& result, bool passed) {
  LessonProgress& own = lessons[lesson.name];
  if (has_new_terms(lesson)) own = {.hints_seen = own.hints_seen};
  const bool same_file = own.fingerprint == fingerprint;
  // A run with no GPU says nothing new about a file that has been timed.
  const bool timing_stands = same_file && own.timed && passed && !result.bandwidth;
  if (!timing_stands) {
    own.passed = passed;
    own.timed = result.bandwidth.has_value();
    own.points = result.score.points;
  }
  own.fingerprint = fingerprint;
  own.terms = terms_of(lesson);
  own.large_stage = true;
  own.forecast = result.forecast;
  own.skipped = own.skipped && same_file;
  note_speed(own.speeds, result, fingerprint);
}

Progress read_progress(const std::filesystem::path& root) {
  const std::filesystem::path file = state_folder(root) / "progress.json";
  Progress progress =
      std::filesystem::exists(file) ? read_stored<Progress>(file, progress_format) : Progress{};
  if (std::filesystem::exists(root / assignment_file_name))
    progress.assignment = own_assignment(open_course(root));
  return progress;
}

void update_progress(const std::filesystem::path& root,
                     const std::function<void(Progress&)>& change) {
  const FileLock turn(fmt::format("warplab-progress-{}.lock", getuid()));
  turn.hold(FileLock::Mode::exclusive);
  Progress progress = read_progress(root);
  change(progress);
  const std::filesystem::path draft = state_folder(root) / "progress.draft";
  write_stored(draft, progress_format, progress);
  flush_to_disk(draft);
  std::filesystem::rename(draft, state_folder(root) / "progress.json");
}

}  // namespace warplab
