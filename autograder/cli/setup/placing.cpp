#include "cli/setup/placing.hpp"

#include <fmt/core.h>

#include "model/error.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {

void refuse_own_folder(const Course& course, const std::filesystem::path& folder) {
  if (std::filesystem::exists(folder) && std::filesystem::equivalent(course.root, folder)) {
    throw Error("{} is the course that would be copied. To update it, run this in the newer copy",
                folder.string());
  }
}

void print_placement(const Placement& placement, const std::string& what,
                     const std::string& folder) {
  fmt::print("{}", wrapped(fmt::format("{} {} in {}", placement.updated ? "Updated" : "Wrote", what,
                                       folder),
                           0));
  for (const std::string& name : placement.answers)
    fmt::print("  kept the answer in {}\n", printable(name));
  for (const std::string& name : placement.set_aside)
    fmt::print("  kept your changed copy as {}\n", printable(name));
}

}  // namespace warplab::cli
