#include "explain/launch/blame.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <regex>

#include "explain/launch/outline.hpp"
#include "model/error.hpp"
#include "model/generated.hpp"
#include "process/shell_word.hpp"

namespace warplab {
namespace {

/// nvcc's commonest complaints of an argument, as patterns, and what a learner is told.
constexpr std::array<std::pair<const char*, const char*>, 9> plain_words{{
    {R"re(static assertion failed with "(.*)")re", "$1"},
    {R"re(identifier "(row|column)" is undefined)re",
     "`$1` is known only after the `=` of a buffer with two sizes"},
    {R"re(identifier "(.*)" is undefined)re",
     "`$1` is not declared, by the file or by an earlier --buffer"},
    {"a __global__ function call must be configured",
     "a kernel needs its blocks and threads, like <<<4, 256>>>, after its name"},
    {"a host function call cannot be configured", "this is no kernel, so leave out the <<< >>>"},
    {"too (few|many) arguments in function call", "it has too $1 arguments"},
    {R"re(argument of type "(.*)" is incompatible with parameter of type "(.*)")re",
     "it gives `$1` where `$2` is needed"},
    {R"re(no instance of .*function.* "(.*)" matches the argument list.*)re",
     "no form of `$1` takes these arguments"},
    {"expected (.*)", "this is not C++ as it stands: the compiler expected $1"},
}};

std::string in_plain_words(const std::string& message) {
  for (const auto& [pattern, words] : plain_words) {
    if (std::smatch match; std::regex_match(message, match, std::regex(pattern)))
      return match.format(words);
  }
  return std::regex_replace(message, std::regex(R"(warplab_(type|list|buffer|value)_)"), "");
}

bool lacks_an_angle(const std::string& launch) {
  const auto has = [&](const char* marks) { return launch.find(marks) != std::string::npos; };
  return has("<<") && has(">>(") && !(has("<<<") && has(">>>"));
}

/// The last of them that a launch names.
const Launchable* called_by(const TypedArgument& launch, const std::vector<Launchable>& all) {
  const std::string code = bare_code(launch.text);
  const Launchable* called = nullptr;
  for (const Launchable& one : all) {
    if (has_word(code, split_declaration(one.name).name)) called = &one;
  }
  return called;
}

std::string signatures_of(const std::vector<Launchable>& all) {
  std::string text;
  for (const Launchable& one : all)
    text += fmt::format("\n  {}{}", one.is_kernel ? "__global__ " : "", one.signature());
  return text;
}

/// Quoted only if it must be.
std::string typed_word(const std::string& text) {
  static const std::regex plain(R"([\w./=+-]{1,500})");
  return std::regex_match(text, plain) ? text : shell_word(text);
}

}  // namespace

void blame_arguments(const Finding& rejection, const Launches& launches, const Build& build) {
  if (!is_generated(rejection.where.file)) return;
  for (const TypedArgument& argument : arguments_of(launches)) {
    // An error in one of our templates goes on to say which argument has asked for it.
    const bool in_template = rejection.where.file.ends_with(".cuh") &&
                             rejection.detail.find(argument.file) != std::string::npos;
    if (rejection.where.file != argument.file && !in_template) continue;
    std::string reason = in_plain_words(rejection.message);
    if (argument.flag == "--launch" && lacks_an_angle(argument.text))
      reason = "a launch has three angle brackets on each side, like <<<4, 256>>>";
    if (const auto all = launchables_in(build.sources);
        argument.flag == "--launch" && !all.empty()) {
      const Launchable* called = called_by(argument, all);
      reason += ". The file has:" + signatures_of(called == nullptr ? all : std::vector{*called});
    }
    argument.refuse(reason);
  }
}

void blame_arguments(Explanation& explanation, const Launches& launches, const Build& build) {
  const std::vector<TypedArgument> arguments = arguments_of(launches);
  const std::vector<Launchable> all = launchables_in(build.sources);
  const auto argument_at = [&](const SourceLine& place) {
    const auto found = std::ranges::find(arguments, place.file, &TypedArgument::file);
    return found == arguments.end() ? nullptr : &*found;
  };
  const auto move_place = [&](SourceLine& place) {
    if (!is_generated(place.file)) return;
    const TypedArgument* launch = argument_at(place);
    const Launchable* called = launch == nullptr ? nullptr : called_by(*launch, all);
    place = called != nullptr
                ? called->where
                : SourceLine{std::filesystem::absolute(build.sources.front()).lexically_normal()};
  };
  // A call that is on no line of the user's files has got the number 0.
  const auto reword = [](std::string& text) {
    static const std::regex no_line(R"(on line 0\b)");
    text = std::regex_replace(text, no_line, "in a --launch");
  };
  const auto settle = [&](Finding& finding) {
    reword(finding.message);
    if (const TypedArgument* argument = argument_at(finding.where)) {
      if (argument->flag != "--launch" || finding.signal != 0) {
        argument->refuse(finding.suggestion.empty() ? finding.message
                                                    : finding.message + ". " + finding.suggestion);
      }
      finding.detail += argument->quoted() + '\n';
    }
    move_place(finding.where);
    move_place(finding.other);
  };
  std::ranges::for_each(explanation.findings, settle);
  for (LineCost& line : explanation.lines) {
    move_place(line.where);
    reword(line.array);
  }
  for (KernelProfile& kernel : explanation.kernels) {
    kernel.name = std::regex_replace(kernel.name, std::regex("__wrap_main::"), "");  // A lambda's.
    move_place(kernel.where);
    move_place(kernel.limit_line);
    std::ranges::for_each(kernel.advice, settle);
  }
}

std::string without_generated_code(std::string text, const Launches& launches) {
  if (const std::size_t own = text.find(fmt::format("\n{}", generated_folder));
      own != std::string::npos)
    text.resize(own + 1);
  for (const TypedArgument& argument : arguments_of(launches)) {
    const std::regex mention(R"((line \d+ of )?)" + argument.file + R"((\(\d+\))?)");
    text = std::regex_replace(text, mention, std::string(argument.flag));
  }
  return text;
}

void ask_for_launch(const Build& build) {
  const std::vector<Launchable> all = launchables_in(build.sources);
  if (all.empty()) {
    throw Error(
        "the program has no `main`. Name every one of its source files, or say what to run with "
        "--launch, as docs/explain.md shows");
  }
  std::string command = "./warplab explain";
  for (const std::filesystem::path& source : build.sources) command += ' ' + typed_word(source);
  for (const std::filesystem::path& folder : build.include_folders)
    command += " -I " + typed_word(folder);
  for (const std::string& define : build.defines) command += " -D " + typed_word(define);
  // A host function knows the grid that its kernels need, and the last is likely to call the rest.
  const auto host = std::find_if_not(all.rbegin(), all.rend(), std::mem_fn(&Launchable::is_kernel));
  throw Error(
      "there is no `main`, so say what to run with --launch. The file has:{}\n\n"
      "Try this, with sizes that suit it:\n  {} \\\n    {}",
      signatures_of(all), command,
      fmt::join((host == all.rend() ? all.front() : *host).example_flags(), " \\\n    "));
}

}  // namespace warplab
