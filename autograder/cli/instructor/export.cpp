#include <fmt/core.h>

#include "cli/author/authoring.hpp"
#include "cli/common/commands.hpp"
#include "cli/common/placing.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "packaging/platform_package.hpp"
#include "packaging/upload_results.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

constexpr const char* zip_in_folder = "autograder.zip";

std::string gradescope_steps(const Assignment& assignment, const std::string& zip) {
  const double now = points_without_gpu(assignment);
  return fmt::format(
      "Upload {} as the autograder of a programming assignment, and set its autograder points to "
      "{:g}. The other {:g} need a GPU: see docs/gradescope.md.",
      zip, now, assignment.max_points() - now);
}

std::string prairielearn_steps(const Assignment& assignment) {
  const double now = points_without_gpu(assignment);
  return fmt::format(
      "Build and push the image in image/, copy questions/{} into your course, and give it {:g} "
      "auto points. The other {:g} need a GPU: see docs/prairielearn.md.",
      question_name(assignment), now, assignment.max_points() - now);
}

}  // namespace

int run_export(const ExportArguments& arguments) {
  const bool gradescope = upload_platform_named(arguments.platform) == UploadPlatform::gradescope;
  if (gradescope && !arguments.image.empty()) throw Error("--image is for prairielearn");
  const auto [course, assignment] = chosen_coursework(arguments);
  FileSet files = (gradescope ? gradescope_package : prairielearn_package)(
      course, assignment, {arguments.no_sandbox, arguments.image});
  const std::string kind = gradescope ? "Gradescope package" : "PrairieLearn package";
  const std::filesystem::path out = arguments.out;
  const std::filesystem::path zip = out.extension() == ".zip" ? out : out / zip_in_folder;
  Placement placement;
  if (zip == out) {
    place_in_zip(files, zip, kind);
  } else if (gradescope) {
    require_room_for_zip(zip, kind);  // Before the folder changes.
    placement = place(files, out, kind);
    // The folder keeps an instructor's edits, and the zip must have them too.
    for (auto& [name, content] : files) content = read_file(out / name);
    place_in_zip(files, zip, kind);
  } else {
    placement = place(files, out, kind);
  }
  print_placement(placement, "the " + kind, arguments.out);
  fmt::print(
      "{}",
      wrapped(gradescope ? gradescope_steps(assignment, zip) : prairielearn_steps(assignment), 0));
  return exit_success;
}

}  // namespace warplab::cli
