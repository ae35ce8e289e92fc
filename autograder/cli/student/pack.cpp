#include "classroom/downloads/pack.hpp"

#include <fmt/core.h>

#include "cli/common/choices.hpp"
#include "cli/common/syntax.hpp"
#include "course/assignment.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

struct PackArguments : LessonArguments {
  std::string out;
};

Json pack_json(const Pack& pack, const std::filesystem::path& zip) {
  Json files = Json::array();
  for (const PackedFile& file : pack.files)
    files.push_back({{"file", file.name}, {"sha256", file.sha256}, {"untouched", file.untouched}});
  return {{"format", json_format},
          {"zip", zip.string()},
          {"files", files},
          {"missing", pack.missing},
          {"warnings", pack.troubles}};
}

void print_pack_receipt(const Pack& pack, const std::filesystem::path& zip) {
  for (const PackedFile& file : pack.files)
    fmt::print("{}\n  SHA-256 {}\n", file.name, file.sha256);
  fmt::print("\n");
  const auto warn = [](const std::string& text) {
    const std::string lead = "Warning: ";
    fmt::print("{}", wrapped(text, lead.size(), Style::of(stdout).paint(Tone::doubtful, lead)));
  };
  for (const PackedFile& file : pack.files) {
    if (file.untouched) warn(file.name + " is still the untouched stub.");
  }
  for (const std::string& name : pack.missing) warn(name + " is missing, and was not packed.");
  for (const std::string& trouble : pack.troubles) warn(printable(trouble));
  fmt::print("{}", wrapped(fmt::format("Packed {} into {}. Hand that in, and keep this receipt.",
                                       counted(static_cast<double>(pack.files.size()), "file"),
                                       short_path(zip)),
                           0));
}

int run_pack(const PackArguments& arguments) {
  const Course course = open_course();
  const std::filesystem::path zip = arguments.out.empty()
                                        ? course.root / "answers.zip"
                                        : std::filesystem::absolute(arguments.out);
  const Pack pack =
      pack_answers(arguments.lessons.empty() ? own_assignment(course).lessons
                                             : chosen_lessons(course, arguments.lessons),
                   zip);
  if (arguments.json) {
    fmt::print("{}\n", dump(pack_json(pack, zip)));
  } else {
    print_pack_receipt(pack, zip);
  }
  return exit_success;
}

}  // namespace

void add_pack(CommandLine& line) {
  auto [command, arguments] = line.add("pack", "Zip your answers to hand in", run_pack);
  add_lessons(command, arguments);
  command.add_option("--out", arguments.out, "The zip; answers.zip in the course by default");
}

}  // namespace warplab::cli
