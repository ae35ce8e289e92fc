#include <fmt/core.h>

#include "cli/common/syntax.hpp"
#include "course/building.hpp"
#include "model/text.hpp"
#include "packaging/upload.hpp"

namespace warplab::cli {
namespace {

struct GradeUploadArguments : PlatformArguments {
  std::string upload;
  std::string results;
  int seconds = 570;
};

int run_grade_upload(const GradeUploadArguments& arguments) {
  const Assignment assignment = chosen_coursework(arguments).assignment;
  if (launcher()) require_suites(assignment.lessons);  // Otherwise the results say what is missing.
  const UploadJob upload{after(std::chrono::seconds(arguments.seconds)),
                         upload_platform_named(arguments.platform), arguments.upload,
                         std::filesystem::absolute(arguments.results), arguments.count_forecast()};
  const Sandbox sandbox = begin_upload(upload, assignment, arguments.no_sandbox);
  warn_of_other_nvcc(assignment);
  const std::size_t answers = check_upload(upload, assignment, sandbox);
  fmt::print("Checked {} with the sandbox: {}\n", counted(static_cast<double>(answers), "answer"),
             name(sandbox));
  return exit_success;
}

}  // namespace

void add_grade_upload(CommandLine& line) {
  auto [command, arguments] =
      line.add("grade-upload", "Grade one upload, as such a package does", run_grade_upload);
  add_platform_options(command, arguments);
  command.add_option("upload", arguments.upload, "The folder of the student's files")->required();
  command.add_option("results", arguments.results, "The results.json to write")->required();
  add_assignment_options(command, arguments);
  command.add_option("--seconds", arguments.seconds, "The time for all answers together")
      ->check(CLI::Range(1, 24 * 60 * 60))
      ->capture_default_str();
}

}  // namespace warplab::cli
