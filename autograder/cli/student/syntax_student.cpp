// The syntax of the student's loop.
#include "cli/common/syntax.hpp"
#include "cli/student/student.hpp"
#include "model/text.hpp"

namespace warplab::cli {
namespace {

CLI::Option* add_one_lesson(CLI::App& command, OneLessonArguments& arguments) {
  return command.add_option("lesson", arguments.lesson, "A number or folder name");
}

/// CLI11 writes an option's choices into its type, as in TEXT:{auto,sim,gpu}.
Completions completions_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  Completions offers{.lessons = option.get_name().starts_with("lesson")};
  if (open != std::string::npos)
    offers.words = split(type.substr(open + 1, type.find('}') - open - 1), ',');
  offers.files = !offers.lessons && offers.words.empty() && type.starts_with("TEXT");
  return offers;
}

void add_syntax_of(const CLI::App& command, CommandSyntax& syntax) {
  for (const CLI::Option* option : command.get_options()) {
    const Completions offers = completions_of(*option);
    if (option->nonpositional()) {
      syntax.options.push_back({option->get_name(), option->get_description(),
                                option->get_items_expected_max() > 0, offers});
    } else {
      Completions& operands = syntax.operands;
      operands.words.insert(operands.words.end(), offers.words.begin(), offers.words.end());
      operands.lessons |= offers.lessons;
      operands.files |= offers.files;
    }
  }
}

void add_completion(CLI::App& app, Action& action) {
  const auto completion =
      add_command(app, action, "completion", "Print a shell's completion script", run_completion);
  completion.first.add_option("shell", completion.second.shell)
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  // Other commands are added after this one, so they are looked at only once parsing has begun.
  completion.first.preparse_callback([&app, &arguments = completion.second](std::size_t) {
    for (const CLI::App* command : std::as_const(app).get_subcommands({})) {
      if (command->get_group().empty()) continue;  // It is hidden.
      arguments.commands.push_back({command->get_name(), command->get_description(), {}, {}});
      add_syntax_of(*command, arguments.commands.back());
    }
  });
}

}  // namespace

void add_student_commands(CLI::App& app, Action& action) {
  const auto watch =
      add_command(app, action, "watch", "Check an exercise each time you save it", run_watch);
  add_one_lesson(watch.first, watch.second);
  add_device_option(watch.first, watch.second.device);

  const auto list = add_command(app, action, "list", "Show where each lesson stands", run_list);
  add_json_flag(list.first, list.second.json);

  const auto read = add_command(app, action, "read", "Show a lesson, or the intro", run_read);
  add_one_lesson(read.first, read.second)->type_name("TEXT or {intro}");
  read.first.add_flag("--answers", read.second.answers, "Show its answers and folded code");

  const auto quiz = add_command(app, action, "quiz", "Ask a lesson's questions", run_quiz);
  add_one_lesson(quiz.first, quiz.second);

  const auto hint =
      add_command(app, action, "hint", "Show one more hint for an exercise", run_hint);
  add_one_lesson(hint.first, hint.second);

  const auto pack = add_command(app, action, "pack", "Zip your answers to hand in", run_pack);
  add_lessons(pack.first, pack.second);
  pack.first.add_option("--out", pack.second.out, "The zip; answers.zip in the course by default");

  const auto reset =
      add_command(app, action, "reset", "Start an exercise again, and keep a backup", run_reset);
  add_one_lesson(reset.first, reset.second)->required();

  add_completion(app, action);
}

}  // namespace warplab::cli
