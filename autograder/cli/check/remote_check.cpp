#include "cli/check/remote_check.hpp"

#include <fmt/ranges.h>

#include "cli/check/stage_view.hpp"
#include "course/building.hpp"
#include "grading/hand_in.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::cli {

LessonResult with_local_paths(LessonResult result, const std::filesystem::path& file,
                              const OwnFiles& own_files) {
  std::map<std::string, std::string> paths;
  for (const auto& own : own_files) {
    const std::filesystem::path path = (file.parent_path() / own.first).lexically_normal();
    paths.emplace(path.filename(), path);
    paths[own.first] = path;
  }
  paths[result.file] = file;
  for (std::string* name : file_names(result)) {
    if (paths.contains(*name)) *name = paths.at(*name);
  }
  return result;
}

LessonResult check_remotely(const std::string& link, const Lesson& lesson,
                            const std::filesystem::path& file, const CheckOptions& options,
                            Audience audience) {
  if (const std::optional<std::string> trouble = hand_in_problem(lesson, file))
    fmt::print(stderr, "{}", wrapped(printable(*trouble), 0));
  const OwnFiles own_files = includes_on_disk(lesson, file).files;
  const Json answer{{"lesson", lesson.name},
                    {"source", read_file(file)},
                    {"own_files", own_files},
                    {"seed", options.seed},
                    {"use_gpu", options.use_gpu},
                    {"quick", options.quick},
                    {"size", fmt::format("{}", fmt::join(options.only_size, "x"))}};
  const ScratchFolder folder;
  write_file(folder / "request.json", dump({{"link", link}, {"answer", answer}}));
  std::string printed;
  Child sender({{built_program("server"), "send", folder / "request.json"}},
               [&](std::string_view text) { printed += text; });
  ProgressLine waiting;
  std::optional<StageView> view;
  while (const std::optional<std::string> line = sender.receive(Deadline::max())) {
    const Json message = Json::parse(*line);
    if (message.at("say") == "wait") {
      view.reset();
      waiting.show(message.at("why").get<std::string>());
      continue;
    }
    waiting.clear();
    if (!view) view.emplace(audience == Audience::person).start(file);
    if (message.at("say") == "progress") {
      const std::string size = message.at("size");
      if (!size.empty()) view->progress(message.at("done"), size);
      continue;
    }
    LessonResult result = with_local_paths(message.at("result"), file, own_files);
    if (message.at("say") == "result") return result;
    view->small_stage(result);
  }
  sender.wait(Deadline::max());
  throw Error("{}", printed.empty() ? "the check has stopped without a verdict" : trimmed(printed));
}

}  // namespace warplab::cli
