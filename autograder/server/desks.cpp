#include "server/desks.hpp"

#include "classroom/formats/names.hpp"
#include "course/progress.hpp"
#include "course/stored.hpp"
#include "course/stub.hpp"
#include "model/text.hpp"
#include "server/refusal.hpp"

namespace warplab::server {
namespace {

void refuse_other_version(const EditedFile& file, const std::string& version) {
  if (file.version != version)
    throw Refusal(conflict, "the file has been changed elsewhere, and is left as it is");
}

}  // namespace

std::filesystem::path Desks::file_of(const std::string& student, const Lesson& lesson) const {
  return is_class_ ? state_.student(student) / "exercises" / (lesson.name + ".cu")
                   : lesson.exercise();
}

std::filesystem::path Desks::hints_file(const std::string& student, const Lesson& lesson) const {
  return state_.student(student) / "hints" / (lesson.name + ".json");
}

EditedFile Desks::read(const std::string& student, const Lesson& lesson) const {
  const std::filesystem::path file = file_of(student, lesson);
  if (!std::filesystem::exists(file)) return {pristine_stub(lesson), ""};
  const std::string source = read_file(file);
  return {source, text_fingerprint(source)};
}

std::string Desks::save(const std::string& student, const Lesson& lesson, const EditedFile& edit) {
  const std::filesystem::path file = std::filesystem::weakly_canonical(file_of(student, lesson));
  const std::lock_guard lock(writing_);
  const EditedFile before = read(student, lesson);
  refuse_other_version(before, edit.version);
  // The editor was given a replacement for each byte that is not UTF-8.
  if (!is_utf8(before.source) && !is_class_) back_up(course_root(), file);
  std::filesystem::create_directories(file.parent_path());
  write_file(file, edit.source);
  return text_fingerprint(edit.source);
}

SentAnswer Desks::answer(const std::string& student, const Lesson& lesson,
                         const std::string& version) const {
  SentAnswer answer{lesson.name};
  if (!is_class_) {
    const Includes includes = includes_on_disk(lesson, lesson.exercise());
    answer.own_files = includes.files;
    // Without some of its files it is another answer, whose verdict must not go in the progress.
    if (includes.left_out.empty())
      answer.fingerprint = answer_fingerprint(lesson, lesson.exercise());
    if (is_confined_)
      std::erase_if(answer.own_files, [](const auto& own) { return own.first.starts_with("../"); });
  }
  const EditedFile file = read(student, lesson);
  refuse_other_version(file, version);
  answer.source = file.source;
  return answer;
}

int Desks::hints_seen(const std::string& student, const Lesson& lesson) const {
  if (!is_class_) return read_progress(course_root()).lessons[lesson.name].hints_seen;
  const std::filesystem::path file = hints_file(student, lesson);
  return std::filesystem::exists(file)
             ? read_stored<Json>(file, server_state_format).at("seen").get<int>()
             : 0;
}

void Desks::see_one_more_hint(const std::string& student, const Lesson& lesson) {
  const std::lock_guard lock(writing_);
  const int seen = std::min(hints_seen(student, lesson) + 1, static_cast<int>(lesson.hints.size()));
  if (is_class_) return store_durably(hints_file(student, lesson), {{"seen", seen}});
  update_progress(course_root(),
                  [&](Progress& progress) { progress.lessons[lesson.name].hints_seen = seen; });
}

}  // namespace warplab::server
