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
  json = {{"fingerprint", own.fingerprint}, {"passed", own.passed},         {"timed", own.timed},
          {"points", own.points},           {"hints_seen", own.hints_seen}, {"terms", own.terms},
          {"large_stage", own.large_stage}};
}

void from_json(const Json& json, LessonProgress& own) {
  own = {json.at("fingerprint"),
         json.at("passed"),
         json.at("timed"),
         json.at("points"),
         json.at("hints_seen"),
         json.value("terms", ""),
         json.value("large_stage", false)};
}

WARPLAB_DEFINE_JSON(Progress, lessons)

std::string Progress::terms_of(const Lesson& lesson) const {
  const auto found = assignment.terms.find(lesson.name);
  const Terms terms = found == assignment.terms.end() ? Terms{} : found->second;
  return text_fingerprint(fmt::format("{} {} {} {} {} {} {}", lesson.judged_by, terms.points,
                                      terms.required, terms.forbidden, terms.threshold.value_or(0),
                                      assignment.gpu, assignment.architecture.name()));
}

bool Progress::has_new_terms(const Lesson& lesson) const {
  const auto found = lessons.find(lesson.name);
  return found != lessons.end() && !found->second.terms.empty() &&
         found->second.terms != terms_of(lesson);
}

bool Progress::finished(const Lesson& lesson) const {
  return standing(lesson) >= Standing::waits_for_gpu;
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
