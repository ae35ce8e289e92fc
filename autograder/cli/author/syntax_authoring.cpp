// The syntax of the commands that make lessons, handouts and packages.
#include "cli/author/authoring.hpp"
#include "cli/common/syntax.hpp"

namespace warplab::cli {
namespace {

void add_platform_options(CLI::App& command, std::string& platform, bool& no_sandbox) {
  command.add_option("platform", platform, "Where uploads are graded")
      ->required()
      ->type_name("{gradescope,prairielearn}");
  command.add_flag("--no-sandbox", no_sandbox, "Grade even where no sandbox is allowed");
}

void add_handout(CLI::App& app, Action& action) {
  auto [command, arguments] = add_command(
      app, action, "handout", "Make or update a student's copy, with no solutions", run_handout);
  command.add_option("folder", arguments.folder, "A new folder, or a handout")->required();
  add_assignment_options(command, arguments);
}

void add_new(CLI::App& app, Action& action) {
  auto [command, arguments] = add_command(app, action, "new", "Start a lesson", run_new);
  command.add_option("name", arguments.name, "Such as 13-row-sums")->required();
  command.add_option("--in", arguments.folder, "A private folder, outside the course");
}

void add_export(CLI::App& app, Action& action) {
  auto [command, arguments] = add_command(
      app, action, "export", "Make a package for Gradescope or PrairieLearn", run_export);
  add_platform_options(command, arguments.platform, arguments.no_sandbox);
  command.add_option("out", arguments.out, "A new folder, or a name that ends in .zip")->required();
  add_assignment_options(command, arguments);
  command.add_option("--image", arguments.image, "The name of PrairieLearn's Docker image");
}

void add_grade_upload(CLI::App& app, Action& action) {
  auto [command, arguments] = add_command(
      app, action, "grade-upload", "Grade one upload, as such a package does", run_grade_upload);
  add_platform_options(command, arguments.platform, arguments.no_sandbox);
  command.add_option("upload", arguments.upload, "The folder of the student's files")->required();
  command.add_option("results", arguments.results, "The results.json to write")->required();
  add_assignment_options(command, arguments);
  command.add_option("--seconds", arguments.seconds, "The time for all answers together")
      ->check(CLI::Range(1, 24 * 60 * 60))
      ->capture_default_str();
}

}  // namespace

void add_authoring_commands(CLI::App& app, Action& action) {
  const auto init =
      add_command(app, action, "init", "Start the course in a folder of your own", run_init);
  init.first.add_option("folder", init.second.folder, "A new folder")->required();
  add_new(app, action);
  add_handout(app, action);
  add_export(app, action);
  add_grade_upload(app, action);
}

}  // namespace warplab::cli
