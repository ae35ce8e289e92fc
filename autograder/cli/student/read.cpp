#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/check/checking.hpp"
#include "cli/check/guidance.hpp"
#include "cli/common/syntax.hpp"
#include "cli/student/lesson_page.hpp"
#include "course/parts.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::cli {
namespace {

struct ReadArguments : OneLessonArguments {
  bool answers = false;
};

/// False if there is no pager to be had.
bool shown_in_pager(const std::string& text) {
  const char* chosen = std::getenv("PAGER");
  if (isatty(STDOUT_FILENO) == 0 || (chosen != nullptr && *chosen == '\0')) return false;
  setenv("LESS", "FRX", 0);
  std::FILE* pager = popen(
      chosen != nullptr ? chosen : "command -v less >/dev/null || exit 127; exec less -R", "w");
  if (pager == nullptr) return false;
  // The reader may quit early, and Ctrl-C is the pager's to handle.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGINT, SIG_IGN);
  std::fputs(text.c_str(), pager);
  const int status = pclose(pager);
  constexpr int not_found = 127;
  return !WIFEXITED(status) || WEXITSTATUS(status) != not_found;
}

std::string introduction_text(const Course& course, bool answers) {
  const std::filesystem::path file = course.root / "lessons" / "introduction.md";
  return LessonPage(course.root, file).text(read_file(file), answers) +
         fmt::format("\nNext: ./warplab read {}\n", course.lessons.front().number);
}

/// Its part, what it needs, and whether the student has done that.
std::string place_in_course(const Course& course, const Lesson& lesson) {
  const std::string part = lesson.part.empty() ? "" : fmt::format("Part of \"{}\". ", lesson.part);
  const std::vector<int> needs = needs_of(course, lesson);
  if (needs.empty()) return std::string(trimmed(part));
  const std::string text = fmt::format("{}Needs {}", part, lessons_text(needs));
  Progress progress;
  try {
    progress = read_progress(course.root);
  } catch (const Error&) {
    return text + '.';  // A lesson can be read even if the progress cannot.
  }
  if (unmet_needs(course, progress, lesson).empty()) return text + ", which you have finished.";
  const std::vector<int> way = unfinished_of(course, progress, way_to(course, lesson));
  return fmt::format("{}. On the way here, you have yet to finish {}.", text, lessons_text(way));
}

std::string whole_lesson_text(const Course& course, const Lesson& lesson, bool answers) {
  const std::filesystem::path file = lesson.folder() / "lesson.md";
  return LessonPage(lesson.root, file)
             .text(read_file(file), answers, place_in_course(course, lesson)) +
         fmt::format("\nNext: ./warplab watch {}\n", lesson.number);
}

int run_read(const ReadArguments& arguments) {
  const Course course = open_course();
  const std::string text =
      arguments.lesson == "intro" || arguments.lesson == "introduction"
          ? introduction_text(course, arguments.answers)
          : whole_lesson_text(course, named_or_current(course, arguments.lesson),
                              arguments.answers);
  help_editors(course);
  if (!shown_in_pager(text)) fmt::print("{}", text);
  return exit_success;
}

}  // namespace

void add_read(CommandLine& line) {
  auto [command, arguments] = line.add("read", "Show a lesson, or the intro", run_read);
  add_one_lesson(command, arguments)->type_name("TEXT or {intro}");
  command.add_flag("--answers", arguments.answers, "Show its answers and folded code");
}

}  // namespace warplab::cli
