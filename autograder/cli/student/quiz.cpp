#include <fmt/core.h>
#include <unistd.h>

#include <iostream>
#include <optional>

#include "cli/check/guidance.hpp"
#include "cli/common/syntax.hpp"
#include "cli/student/lesson_page.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "reading/reply.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

/// Nothing at the end of the input. At a keyboard, asks again until it gets a number or nothing.
std::optional<std::string> ask_for_reply(std::string_view unit) {
  const bool typed = isatty(STDIN_FILENO) != 0;
  while (true) {
    fmt::print("Your answer: ");
    std::fflush(stdout);
    std::string line;
    const bool more = static_cast<bool>(std::getline(std::cin, line));
    std::string reply(trimmed(line));
    if (!typed || !more) fmt::print("{}\n", printable(reply));
    if (!more || reply == "q") return std::nullopt;
    if (reply.empty() || number_in_reply(reply, unit)) return reply;
    fmt::print("That is not one number of {}s.{}\n", unit,
               typed ? " Enter alone shows the answer, and q quits." : "");
    if (!typed) return reply;
  }
}

std::string verdict_on_reply(const std::string& reply, bool right, const std::string& answer) {
  const Style style = Style::of(stdout);
  if (reply.empty()) return fmt::format("The simulator counts {}.", answer);
  return fmt::format("{} The simulator counts {}.",
                     right ? style.paint(Tone::good, "Right.") : style.paint(Tone::bad, "No."),
                     answer);
}

int run_quiz(const OneLessonArguments& arguments) {
  const Course course = open_course();
  const Lesson& lesson = named_or_current(course, arguments.lesson);
  const std::filesystem::path file = lesson.folder() / "lesson.md";
  const std::filesystem::path example = lesson.folder() / "example.cu";
  std::vector<Question> questions = parse_lesson_text(read_file(file)).questions;
  std::erase_if(questions, [](const Question& question) { return !question.answer; });
  if (questions.empty()) {
    throw Error("lesson {0} has no question to mark. Try: ./warplab read {0} --answers",
                lesson.number);
  }
  LessonPage page(lesson.root, file);
  int asked = 0;
  int right = 0;
  for (const Question& question : questions) {
    const FigureName& name = question.answer->figure;
    const double answer = page.figure(example, name);
    fmt::print("{}\n", page.text(fmt::format("## Lesson {}, question {} of {}\n\n{}", lesson.number,
                                             asked + 1, questions.size(), question.text)));
    const std::optional<std::string> reply = ask_for_reply(name.unit());
    if (!reply) break;
    const std::optional<double> number = number_in_reply(*reply, name.unit());
    const bool is_right = number && same_figure(*number, answer);
    ++asked;
    if (is_right) ++right;
    std::string explanation = question.explanation;
    if (parse_lesson_text(explanation).lanes.empty())
      explanation += "\nThe costliest request:\n\n" + page.picture(example, name);
    fmt::print("{}\n\n{}\n", verdict_on_reply(*reply, is_right, counted(answer, name.unit())),
               page.text(explanation));
  }
  fmt::print("{} of {} right. Next: ./warplab watch {}\n", right, asked, lesson.number);
  return exit_success;
}

}  // namespace

void add_quiz(CommandLine& line) {
  auto [command, arguments] = line.add("quiz", "Ask a lesson's questions", run_quiz);
  add_one_lesson(command, arguments);
}

}  // namespace warplab::cli
