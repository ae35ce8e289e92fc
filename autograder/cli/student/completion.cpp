#include <fmt/ranges.h>

#include "cli/common/syntax.hpp"
#include "course/course.hpp"
#include "model/text.hpp"
#include "process/shell_word.hpp"

namespace warplab::cli {
namespace {

/// What a shell may offer in one place of a command line.
struct Completions {
  std::vector<std::string> words;
  bool lessons = false;
  bool files = false;
};

struct OptionSyntax {
  std::string name;
  std::string description;
  bool takes_value = false;
  Completions value;
};

struct CommandSyntax {
  std::string name;
  std::string description;
  std::vector<OptionSyntax> options;
  Completions operands;
};

struct CompletionArguments {
  std::string shell;
  std::vector<CommandSyntax> commands;
};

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
    if (option->get_group().empty()) continue;  // It is hidden.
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

// Lessons are looked up at each press of Tab. That needs no run of warplab, which might build it.
constexpr std::string_view bash_script = R"(_warplab() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD-1]}}
  local command=${{COMP_WORDS[1]}} offers='' lessons='' files='' manifest offer
  [[ $word == = ]] && word=''
  [[ $before == = ]] && before=${{COMP_WORDS[COMP_CWORD-2]}}
  ((COMP_CWORD > 1)) || command=''
  case "$command $before $word" in
{cases}  esac
  if [[ $lessons ]]; then
    for manifest in {lessons}/*/lesson.toml; do
      manifest=${{manifest%/*}}
      [[ -d $manifest ]] && offers+=" ${{manifest##*/}}"
    done
  fi
  COMPREPLY=()
  for offer in $offers; do
    [[ $offer == "$word"* || $offer == "0$word"* ]] && COMPREPLY+=("$offer")
  done
  if [[ $files ]]; then compopt -o default; fi
}}
complete -F _warplab warplab
)";

constexpr std::string_view zsh_script = R"(#compdef warplab
_warplab() {{
  local word=$words[CURRENT] before=$words[CURRENT-1] command=$words[2]
  ((CURRENT > 2)) || command=''
  local offers lessons files
  case "$command $before $word" in
{cases}  esac
  compadd -- ${{=offers}}
  [[ -n $lessons ]] && compadd -M 'L:|=0' -- {lessons}/*/lesson.toml(N:h:t)
  [[ -n $files ]] && _files
  ((compstate[nmatches] > 0))
}}
if [[ $funcstack[1] == _warplab ]]; then _warplab; else compdef _warplab warplab; fi
)";

constexpr std::string_view fish_start = R"(function __warplab_lessons
  for manifest in {lessons}/*/lesson.toml
    basename (dirname $manifest)
  end
end
complete -c warplab -e
complete -c warplab -f
)";

/// The arms of a `case` on "COMMAND WORD-BEFORE WORD", which bash and zsh write alike.
std::string shell_cases(const std::vector<CommandSyntax>& commands) {
  std::string cases;
  const auto add = [&](const std::string& pattern, const Completions& offers) {
    cases += fmt::format("    {}) offers={}{}{} ;;\n", pattern,
                         shell_word(fmt::format("{}", fmt::join(offers.words, " "))),
                         offers.lessons ? " lessons=1" : "", offers.files ? " files=1" : "");
  };
  Completions names;
  for (const CommandSyntax& command : commands) {
    names.words.push_back(command.name);
    Completions options;
    for (const OptionSyntax& option : command.options) {
      options.words.push_back(option.name);
      if (option.takes_value)
        add(fmt::format("'{} {} '*", command.name, option.name), option.value);
    }
    add(fmt::format("'{} '*' -'*", command.name), options);
    add(fmt::format("'{} '*", command.name), command.operands);
  }
  add("' '*' -'*", {.words = {"--help", "--version"}});
  add("' '*", names);
  return cases;
}

std::string fish_offers(const Completions& offers) {
  const std::string words = fmt::format("{}{}", offers.lessons ? "(__warplab_lessons) " : "",
                                        fmt::join(offers.words, " "));
  return (offers.files ? " -F" : " -f") + (words.empty() ? "" : " -a " + shell_word(words, true));
}

std::string fish_rules(const std::vector<CommandSyntax>& commands) {
  std::string rules;
  for (const CommandSyntax& command : commands) {
    rules += fmt::format("complete -c warplab -n __fish_use_subcommand -a {} -d {}\n", command.name,
                         shell_word(command.description, true));
    const std::string rule =
        fmt::format("complete -c warplab -n '__fish_seen_subcommand_from {}'", command.name);
    rules += rule + fish_offers(command.operands) + '\n';
    for (const OptionSyntax& option : command.options) {
      const bool is_long = option.name.starts_with("--");
      rules +=
          fmt::format("{} -{} {} -d {}{}\n", rule, is_long ? 'l' : 's',
                      option.name.substr(is_long ? 2 : 1), shell_word(option.description, true),
                      option.takes_value ? " -r" + fish_offers(option.value) : "");
    }
  }
  return rules;
}

int run_completion(const CompletionArguments& arguments) {
  const bool fish = arguments.shell == "fish";
  const std::string lessons = shell_word((course_root() / "lessons").string(), fish);
  const std::string_view script = fish                        ? fish_start
                                  : arguments.shell == "bash" ? bash_script
                                                              : zsh_script;
  fmt::print(fmt::runtime(script), fmt::arg("lessons", lessons),
             fmt::arg("cases", shell_cases(arguments.commands)));
  if (fish) fmt::print("{}", fish_rules(arguments.commands));
  return exit_success;
}

}  // namespace

void add_completion(CommandLine& line) {
  const auto completion =
      line.add("completion", "Print a shell's completion script", run_completion);
  completion.first.add_option("shell", completion.second.shell)
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  // Other commands are added after this one, so they are looked at only once parsing has begun.
  completion.first.preparse_callback(
      [&app = line.app, &arguments = completion.second](std::size_t) {
        for (const CLI::App* command : std::as_const(app).get_subcommands({})) {
          if (command->get_group().empty()) continue;  // It is hidden.
          arguments.commands.push_back({command->get_name(), command->get_description(), {}, {}});
          add_syntax_of(*command, arguments.commands.back());
        }
      });
}

}  // namespace warplab::cli
