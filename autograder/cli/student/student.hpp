#pragma once

#include <string>
#include <vector>

/// The commands of the student's loop. An empty `lesson` means the first unfinished one.
namespace warplab::cli {

struct OneLessonArguments {
  std::string lesson;
};
int run_hint(const OneLessonArguments& arguments);
int run_quiz(const OneLessonArguments& arguments);
int run_reset(const OneLessonArguments& arguments);

struct WatchArguments : OneLessonArguments {
  std::string device = "auto";
};
int run_watch(const WatchArguments& arguments);

struct ReadArguments : OneLessonArguments {
  bool answers = false;
};
int run_read(const ReadArguments& arguments);

struct ListArguments {
  bool json = false;
};
int run_list(const ListArguments& arguments);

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
int run_completion(const CompletionArguments& arguments);

}  // namespace warplab::cli
