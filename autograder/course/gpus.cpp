#include "course/gpus.hpp"

#include <fmt/ranges.h>

#include <array>
#include <set>

#include "course/course.hpp"
#include "course/installation.hpp"
#include "course/profile.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

/// Each has a folder of profiles. The first to know a GPU's speeds has its say.
std::array<std::filesystem::path, 4> profile_homes(const std::filesystem::path& root) {
  return {root, state_folder(root), own_folder(), state_folder(own_folder())};
}

}  // namespace

Machine target_machine(const std::filesystem::path& root, const std::string& gpu) {
  std::optional<Machine> found;
  Machine stand_in = default_machine();
  if (!gpu.empty()) stand_in.name = gpu;
  for (const std::filesystem::path& home : profile_homes(root)) {
    const std::optional<Machine> own =
        read_profile(profile_file(home, stand_in.name, false)).machine;
    if (own && own->speeds) return *own;
    if (!found) found = own;
  }
  return found.value_or(stand_in);
}

std::string gpu_named(const std::filesystem::path& root, const std::string& part) {
  std::set<std::string> all;
  for (const std::filesystem::path& home : profile_homes(root)) {
    for (const Profile& profile : shipped_profiles(home)) all.insert(profile.gpu);
  }
  std::vector<std::string> fitting;
  for (const std::string& name : all) {
    if (ascii_lowered(name) == ascii_lowered(part)) return name;
    if (ascii_lowered(name).find(ascii_lowered(part)) != std::string::npos) fitting.push_back(name);
  }
  if (fitting.size() == 1) return fitting.front();
  if (fitting.empty()) {
    throw Error(
        "no profile is of a GPU called {}. There are: {}. `./warplab calibrate` on another adds it",
        part, fmt::join(all, ", "));
  }
  throw Error("--gpu {} could be any of: {}", part, fmt::join(fitting, ", "));
}

void require_speeds(const Machine& gpu) {
  if (gpu.speeds) return;
  throw Error(
      "the {}'s profile needs calibrating for it. On that GPU, run: ./warplab calibrate --speeds",
      gpu.name);
}

}  // namespace warplab
