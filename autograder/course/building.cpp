#include "course/building.hpp"

#include <unistd.h>

#include <cstdlib>

#include "model/error.hpp"
#include "model/file.hpp"
#include "process/child.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

void build_targets(std::vector<std::string> targets) {
  if (!launcher() || targets.empty()) return;
  targets.insert(targets.begin(), {find_on_path("bash"), *launcher(), "--build"});
  if (!run({.arguments = targets, .interactive = true}, std::chrono::hours(24)).exit.succeeded())
    throw Error("a part that this needs does not build. The whole log is in .warplab/build.log");
}

/// Another private folder may have had a lesson of the same name.
bool is_built(const Lesson& lesson) {
  const std::string suite = library_folder() / (lesson.name + "-suite");
  if (!std::filesystem::exists(suite)) return false;
  return !std::filesystem::exists(suite + ".cpp") ||
         fingerprint(suite + ".cpp") == fingerprint(lesson.folder() / "suite.cpp");
}

void build_suites(const std::vector<Lesson>& lessons) {
  std::vector<std::string> targets;
  targets.reserve(lessons.size());
  for (const Lesson& lesson : lessons) targets.push_back(lesson.name + "-suite");
  build_targets(targets);
  for (const Lesson& lesson : lessons) {
    if (!is_built(lesson)) {
      throw Error(
          "{} has not been built yet. Run the same command with ./warplab in a clone, which "
          "builds it. A bundle has the lessons that its clone had",
          lesson.name);
    }
  }
}

}  // namespace

std::optional<std::filesystem::path> launcher() {
  // It holds a process's id, since children inherit it.
  const char* launched = std::getenv("WARPLAB_LAUNCHED");
  if (launched == nullptr || launched != std::to_string(getpid())) return std::nullopt;
  return prefix_folder().parent_path().parent_path() / "warplab";
}

bool simulator_is_optimised() {
  return !launcher() || std::filesystem::exists(prefix_folder() / "optimised");
}

void optimise_simulator() {
  if (!simulator_is_optimised()) build_targets({"optimised"});
}

void require_suite(const Lesson& lesson) {
  build_suites({lesson});
}

void require_suites(const std::vector<Lesson>& lessons) {
  optimise_simulator();
  build_suites(lessons);
}

std::filesystem::path built_program(const std::string& name) {
  build_targets({name});
  std::filesystem::path program = library_folder() / name;
  if (!std::filesystem::exists(program))
    throw Error("{} has not been built. Run the same command with ./warplab in a clone",
                program.string());
  return program;
}

}  // namespace warplab
