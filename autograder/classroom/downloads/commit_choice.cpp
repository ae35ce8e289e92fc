#include "classroom/downloads/commit_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/downloads/choice.hpp"
#include "classroom/downloads/recognition.hpp"
#include "classroom/downloads/repository.hpp"
#include "course/assignment.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "process/toolchain.hpp"

namespace warplab::downloads {
namespace {

/// A text for each of some lessons, by the lesson's name.
using ByLesson = std::map<std::string, std::string>;

ByLesson for_each_lesson(const std::vector<Lesson>& lessons, const std::string& text) {
  ByLesson texts;
  for (const Lesson& lesson : lessons) texts[lesson.name] = text;
  return texts;
}

/// The repository that holds all of a student's files. One among them may be a library's.
std::optional<Listed> enclosing_repository(const Listing& files) {
  for (const Listed& git : files) {
    if (git.kind != FileKind::repository) continue;
    const std::string root = git.name.substr(0, git.name.size() - git.base().size());
    if (std::ranges::all_of(files, [&](const Listed& file) {
          return file.kind == FileKind::folder || file.name.starts_with(root);
        }))
      return git;
  }
  return std::nullopt;
}

/// The answers that are more than a stub. For one that is undecided, the reason stands in.
ByLesson work_in(const Listing& files, const std::vector<Lesson>& lessons, Unpacking& unpacking) {
  const Listing opened = with_archives_opened(files, unpacking);
  const Choice choice = choose_answers(opened, lessons);
  ByLesson work;
  for (const Lesson& lesson : lessons) {
    if (const auto answer = choice.answers.find(lesson.name); answer != choice.answers.end()) {
      std::string text = read_file(answer->second->stored);
      for (const auto& own : choice.own_files.at(lesson.name)) text += own.second;
      if (!is_stub(text, lesson)) work[lesson.name] = without_carriage_returns(text);
    } else if (choice.missing.at(lesson.name).undecided) {
      work[lesson.name] = "undecided";
    }
  }
  return work;
}

std::vector<std::string> lessons_changed(const ByLesson& before, const ByLesson& after) {
  std::vector<std::string> changed;
  for (const auto& [lesson, text] : after) {
    if (!before.contains(lesson) || before.at(lesson) != text) changed.push_back(lesson);
  }
  return changed;
}

std::string commit_label(const Commit& commit, const TimeZone& zone) {
  constexpr std::chrono::sys_seconds last_year =
      std::chrono::sys_days(std::chrono::year(9999) / 1 / 1);
  return fmt::format("{} of {}", commit.id.substr(0, 10),
                     time_text(zone, std::min(commit.time, last_year)));
}

ByLesson take_commit(Owner& owner, const Repository& repository, const Cut& cut,
                     const TimeZone& zone, const std::vector<Lesson>& lessons,
                     Unpacking& unpacking) {
  const std::vector<Commit> history = repository.history();
  const auto in_time = [&](const Commit& commit) { return commit.time <= cut.time; };
  const auto marked = std::ranges::find_if(history, in_time);
  if (marked == history.end() && repository.shallow())
    throw Error("the clone is shallow, and stops short of the deadline");

  Submission& student = owner.student;
  const Listing checked_out = std::exchange(owner.files, {});
  if (marked == history.end()) {
    student.notes.emplace_back("No commit is from before the deadline.");
  } else {
    owner.files = repository.files(*marked);
    student.submitted = marked->time;
    student.notes.push_back(fmt::format("Marked at commit {}.", commit_label(*marked, zone)));
  }
  if (cut.settled) return {};
  if (!std::all_of(marked, history.end(), in_time)) {
    return for_each_lesson(
        lessons, fmt::format("Commit {} follows one from after the deadline, so a date is wrong. "
                             "`days_late` settles it.",
                             commit_label(*marked, zone)));
  }

  // Other work is flagged beside an answer that came in time. In place of one, it must be settled.
  const ByLesson work = work_in(owner.files, lessons, unpacking);
  ByLesson undecided;
  const auto flag = [&](const std::string& lesson, const std::string& reason) {
    if (work.contains(lesson)) {
      student.attention.push_back(fmt::format("{}: {}", lesson, reason));
    } else {
      undecided[lesson] = reason;
    }
  };
  const ByLesson latest = marked == history.begin()
                              ? work
                              : work_in(repository.files(history.front()), lessons, unpacking);
  for (const std::string& lesson : lessons_changed(work, latest)) {
    if (!cut.takes_late_work) break;
    flag(lesson, fmt::format("There is work from after the deadline, up to commit {}. "
                             "`days_late = N` marks what was there N days late; 0 leaves it out.",
                             commit_label(history.front(), zone)));
  }
  for (const std::string& lesson :
       lessons_changed(latest, work_in(checked_out, lessons, unpacking))) {
    flag(lesson,
         "There is work that is not committed. Without its .git, the folder is marked as it is; "
         "`days_late = 0` leaves that work out.");
  }
  return undecided;
}

}  // namespace

ByLesson choose_commit(Owner& owner, const Timing& timing, const std::vector<Lesson>& lessons,
                       Unpacking& unpacking) {
  const std::optional<Cut> cut = timing.cut_for(owner.student.id);
  const std::optional<Listed> found = enclosing_repository(owner.files);
  const auto is_work = [](const Listed& file) {
    return file.kind != FileKind::repository && file.kind != FileKind::folder;
  };
  if (!found || (!cut && std::ranges::any_of(owner.files, is_work))) return {};
  owner.student.cut = cut;
  const std::filesystem::path git = found->stored.empty() ? "" : find_on_path("git");
  try {
    if (found->stored.empty()) throw Error("{}", found->problem);
    const Repository repository(git, found->stored, unpacking);
    return take_commit(owner, repository, cut.value_or(Cut{std::chrono::sys_seconds::max()}),
                       timing.zone, lessons, unpacking);
  } catch (const Error& error) {
    return for_each_lesson(lessons,
                           fmt::format("The repository cannot be read: {}.", error.what()));
  }
}

}  // namespace warplab::downloads
