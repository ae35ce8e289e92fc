#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/common/progress_line.hpp"
#include "cli/common/syntax.hpp"
#include "course/building.hpp"
#include "report/terminal.hpp"
#include "site/site.hpp"

namespace warplab::cli {
namespace {

struct DocsArguments {
  std::string folder;  // Empty for build/site in the course.
};

int run_docs(const DocsArguments& arguments) {
  const Course course = open_course();
  const std::filesystem::path folder = arguments.folder.empty()
                                           ? course.root / "build" / "site"
                                           : std::filesystem::absolute(arguments.folder);
  check_site_folder(folder);
  optimise_simulator();
  ProgressLine progress;
  progress.show("Making the site. The first time, each lesson's example has to run.");
  const Site site = make_site(course);
  write_site(folder, site.files);
  progress.clear();
  if (!site.lacking.empty()) {
    fmt::print("{}", wrapped(printable(fmt::format(
                                 "The pages refer to files that this copy of the course lacks: {}.",
                                 fmt::join(site.lacking, ", "))),
                             0));
  }
  fmt::print("The site is ready. Open this in a browser:\n{}\n",
             printable((folder / "index.html").lexically_normal().string()));
  return exit_success;
}

}  // namespace

void add_docs(CommandLine& line) {
  auto [command, arguments] =
      line.add("docs", "Make the site: lessons, explorer, manual and reference", run_docs);
  command.add_option("--out", arguments.folder, "Its folder; by default build/site");
}

}  // namespace warplab::cli
