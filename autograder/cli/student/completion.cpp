#include <fmt/ranges.h>

#include "cli/common/commands.hpp"
#include "cli/student/student.hpp"
#include "course/course.hpp"
#include "process/shell_word.hpp"

namespace warplab::cli {
namespace {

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

}  // namespace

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

}  // namespace warplab::cli
