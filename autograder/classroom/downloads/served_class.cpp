#include "classroom/downloads/served_class.hpp"

#include <algorithm>

#include "course/stub.hpp"
#include "model/error.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

struct Attempt {
  int number = 0;
  SentAnswer answer;
  bool is_late = false;
};

std::chrono::sys_seconds time_sent(const SentAnswer& answer) {
  return std::chrono::sys_seconds(std::chrono::seconds(answer.time));
}

/// Null if there is none.
const Attempt* last_attempt(const std::vector<Attempt>& attempts, const Lesson& lesson,
                            bool late_too) {
  const auto last = std::find_if(attempts.rbegin(), attempts.rend(), [&](const Attempt& attempt) {
    return attempt.answer.lesson == lesson.name && (late_too || !attempt.is_late);
  });
  return last == attempts.rend() ? nullptr : &*last;
}

bool differ(const SentAnswer& one, const SentAnswer& other) {
  return one.source != other.source || one.own_files != other.own_files;
}

void take_answers(Submission& student, const std::vector<Attempt>& attempts,
                  const std::vector<Lesson>& lessons, const std::filesystem::path& folder) {
  // Lateness is the student's, not a lesson's, so one late answer would cost them in all lessons.
  const bool takes_late =
      student.cut && !student.cut->settled && std::ranges::all_of(attempts, &Attempt::is_late);
  const bool tells_of_late = student.cut && student.cut->takes_late_work && !student.cut->settled;
  std::filesystem::create_directories(folder);
  for (const Lesson& lesson : lessons) {
    const Attempt* last = last_attempt(attempts, lesson, true);
    const Attempt* counted = last_attempt(attempts, lesson, takes_late);
    if (tells_of_late && last != nullptr &&
        (counted == nullptr || differ(counted->answer, last->answer))) {
      student.attention.push_back(
          fmt::format("Attempt {}, at lesson {}, came after the deadline, and was not used. "
                      "`days_late = N` marks what was there N days late.",
                      last->number, lesson.number));
    }
    const std::filesystem::path copy = folder / (lesson.name + ".cu");
    if (counted == nullptr) {
      student.missing[lesson.name] = {fmt::format(
          "No answer to this lesson was sent to the server{}.", last == nullptr ? "" : " in time")};
      std::filesystem::remove(copy);
      continue;
    }
    write_file(copy, counted->answer.source);
    keep_own_files(copy, counted->answer.own_files);
    student.files[lesson.name] = {copy, fmt::format("attempt {}", counted->number)};
    student.submitted = std::max(student.submitted, std::optional(time_sent(counted->answer)));
  }
}

}  // namespace

Intake served_submissions(const ServerState& state, const std::vector<Lesson>& lessons,
                          const std::filesystem::path& work_folder, const Timing& timing) {
  Accounts accounts = state.read_accounts();
  if (!accounts.is_class) throw Error("it is the state of a server for one person, not a class");
  std::ranges::sort(accounts.students, {}, &Account::id);
  // To check the untouched exercise is to hand in nothing.
  std::map<std::string, std::string> stubs;
  for (const Lesson& lesson : lessons) stubs[lesson.name] = pristine_stub(lesson);
  Intake intake;
  for (const Account& account : accounts.students) {
    const std::vector<AttemptFolder> folders = state.attempts(account.id);
    if (folders.empty()) continue;
    Submission student{.id = account.id,
                       .name = account.name,
                       .other_ids = account.other_ids,
                       .file_name = safe_file_name(account.id),
                       .version = folders.back().number(),
                       .cut = timing.cut_for(account.id)};
    std::vector<Attempt> attempts;
    for (const AttemptFolder& folder : folders) {
      SentAnswer answer = folder.read_answer();
      const bool is_late = student.cut && time_sent(answer) > student.cut->time;
      if (stubs.contains(answer.lesson) && answer.source != stubs.at(answer.lesson))
        attempts.push_back({folder.number(), std::move(answer), is_late});
    }
    take_answers(student, attempts, lessons, answers_in(work_folder) / student.file_name);
    intake.students.push_back(std::move(student));
  }
  if (intake.students.empty()) throw Error("no student has sent an answer to that server yet");
  return intake;
}

}  // namespace warplab
