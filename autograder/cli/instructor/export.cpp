#include <fmt/core.h>

#include "cli/common/syntax.hpp"
#include "cli/setup/placing.hpp"
#include "course/gpus.hpp"
#include "course/profile.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "packaging/containers.hpp"
#include "packaging/platform_package.hpp"
#include "packaging/upload_results.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

struct ExportArguments : PlatformArguments {
  std::string out;
  std::string image;
};

constexpr const char* zip_in_folder = "autograder.zip";

std::string memory_warnings(const Assignment& assignment, const Container& container,
                            std::string_view outcome) {
  std::string text;
  for (const Lesson& lesson : lessons_too_large(assignment, container)) {
    text += wrapped(
        fmt::format("lesson {} needs {} MiB of memory, and the container has {}. {}", lesson.number,
                    grouped(container_mib(lesson)), grouped(container.memory_mib), outcome),
        9, "warning: ");
  }
  return text;
}

/// The package would give no right answer its points.
void require_speeds(const Course& course, const Assignment& assignment) {
  const Machine machine = target_machine(course.root, assignment.gpu);
  if (machine.speeds && (assignment.gpu.empty() || machine.name == assignment.gpu)) return;
  throw Error("there is no forecast for the {}. Run `calibrate` on one, or name another `gpu`",
              assignment.gpu.empty() ? machine.name : assignment.gpu);
}

/// Nor could it without the share that a threshold is a multiple of.
void require_references(const Course& course, const Assignment& assignment) {
  const std::string gpu = target_machine(course.root, assignment.gpu).name;
  for (const Lesson& lesson : assignment.lessons) {
    if (!assignment.terms.at(lesson.name).threshold_of_reference ||
        shipped_thresholds(lesson).contains(gpu))
      continue;
    throw Error(
        "'threshold_of_reference' needs lesson {0} in the profile of the {1}, which the forecast "
        "is for. Run ./warplab calibrate {0} on that GPU, or name another `gpu`",
        lesson.number, gpu);
  }
}

/// Where the points come from that the platform does not give.
std::string other_points(const Assignment& assignment, double now, std::string_view page) {
  const double others = assignment.max_points() - now;
  return others > 0 ? fmt::format("The other {:g} come from `grade`: see {}.", others, page)
                    : fmt::format("See {}.", page);
}

std::string gradescope_steps(const Assignment& assignment, double now, const std::string& zip) {
  const Container container = gradescope_container(assignment);
  const std::string upload = fmt::format(
      "Upload {} as the autograder of a programming assignment, and set its autograder points to "
      "{:g}. {}",
      zip, now, other_points(assignment, now, "docs/gradescope.md"));
  const std::string settings = fmt::format(
      "In its settings, choose the container with {:g} CPU and {:g} GB of memory, and a timeout of "
      "{} minutes. With less, a right answer may get no points there.",
      container.cores, static_cast<double>(container.memory_mib) / 1024, container.seconds / 60);
  return wrapped(upload, 0) + wrapped(settings, 0) +
         memory_warnings(assignment, container,
                         "Only `grade` will give a right answer its points.");
}

std::string prairielearn_steps(const Assignment& assignment, double now) {
  const Container container = prairielearn_container(assignment);
  const std::string steps = fmt::format(
      "Build and push the image in image/, copy questions/{} into your course, and give it {:g} "
      "auto points. {} The question's timeout is {} minutes.",
      question_name(assignment), now, other_points(assignment, now, "docs/prairielearn.md"),
      container.seconds / 60);
  return wrapped(steps, 0) +
         memory_warnings(assignment, container,
                         "An upload with a right answer to it will not be gradable. Have the "
                         "server's limit raised, or leave that lesson to `grade`.");
}

int run_export(const ExportArguments& arguments) {
  const bool gradescope = upload_platform_named(arguments.platform) == UploadPlatform::gradescope;
  if (gradescope && !arguments.image.empty()) throw Error("--image is for prairielearn");
  const auto [course, assignment] = chosen_coursework(arguments);
  if (arguments.count_forecast()) {
    require_speeds(course, assignment);
    require_references(course, assignment);
  }
  const FileSet files = (gradescope ? gradescope_package : prairielearn_package)(
      course, assignment, {arguments.no_sandbox, arguments.image, arguments.count_forecast()});
  const std::string kind = gradescope ? "Gradescope package" : "PrairieLearn package";
  const std::filesystem::path out = arguments.out;
  const std::filesystem::path zip = out.extension() == ".zip" ? out : out / zip_in_folder;
  Placement placement;
  if (zip == out) {
    place_in_zip(files, zip, kind);
  } else if (gradescope) {
    placement = place_with_zip(files, out, zip, kind);
  } else {
    placement = place(files, out, kind);
  }
  print_placement(placement, "the " + kind, arguments.out);
  const double now =
      arguments.count_forecast() ? assignment.lesson_points() : points_without_gpu(assignment);
  fmt::print("{}", gradescope ? gradescope_steps(assignment, now, zip)
                              : prairielearn_steps(assignment, now));
  return exit_success;
}

}  // namespace

void add_export(CommandLine& line) {
  auto [command, arguments] =
      line.add("export", "Make a package for Gradescope or PrairieLearn", run_export);
  add_platform_options(command, arguments);
  command.add_option("out", arguments.out, "A new folder, or a name that ends in .zip")->required();
  add_assignment_options(command, arguments);
  command.add_option("--image", arguments.image, "The name of PrairieLearn's Docker image");
}

}  // namespace warplab::cli
