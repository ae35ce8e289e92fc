#include "course/profile.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "course/course.hpp"
#include "course/stored.hpp"

namespace warplab {
namespace {

constexpr double part_of_reference = 0.9;
constexpr double clearance = 0.05;

double thousandths(double share) {
  return std::round(share * 1000) / 1000;
}

}  // namespace

void to_json(Json& json, const LessonProfile& figures) {
  json = {{"threshold", figures.threshold},
          {"reference", figures.reference},
          {"reference_gb_per_s", figures.reference_gb_per_s},
          {"others", figures.others},
          {"slow", figures.slow},
          {"left_to_budget", figures.left_to_budget},
          {"ladder", figures.ladder},
          {"method", figures.method}};
  if (figures.scale != 0) json["scale"] = figures.scale;
  if (figures.tuned != 0) json["tuned"] = figures.tuned;
  if (!figures.tuned_without.empty()) json["tuned_without"] = figures.tuned_without;
}

void from_json(const Json& json, LessonProfile& figures) {
  figures = {json.at("threshold"),
             json.at("reference"),
             json.at("reference_gb_per_s"),
             json.at("others"),
             json.at("slow"),
             json.at("left_to_budget"),
             json.value("ladder", Shares{}),
             json.value("tuned", 0.0),
             json.value("tuned_without", Shares{}),
             json.value("scale", 0.0),
             json.value("method", 1)};
}

void to_json(Json& json, const Profile& profile) {
  json = {{"gpu", profile.gpu}, {"nvcc", profile.nvcc}};
  if (profile.machine) json["machine"] = *profile.machine;
  json["lessons"] = profile.lessons;
}

void from_json(const Json& json, Profile& profile) {
  profile = {json.at("gpu"), json.at("nvcc"), json.at("lessons")};
  if (json.contains("machine")) profile.machine = json["machine"].get<Machine>();
}

LessonProfile lesson_profile(double reference, double reference_gb_per_s, const Shares& others,
                             const Shares& mistakes, double tuned, const Shares& tuned_without) {
  LessonProfile profile{part_of_reference * reference, thousandths(reference),
                        std::round(reference_gb_per_s)};
  profile.tuned = thousandths(tuned);
  for (const auto& [step, share] : tuned_without) profile.tuned_without[step] = thousandths(share);
  for (const auto& [file, share] : others) {
    profile.others[file] = thousandths(share);
    profile.threshold = std::min(profile.threshold, share / (1 + clearance));
  }
  profile.threshold = std::floor(profile.threshold * 1000) / 1000;
  for (const auto& [file, share] : mistakes) {
    (share <= profile.threshold * (1 - clearance) ? profile.slow : profile.left_to_budget)[file] =
        thousandths(share);
  }
  return profile;
}

std::filesystem::path profile_file(const std::filesystem::path& root, const std::string& gpu,
                                   bool local) {
  std::string name;
  for (const unsigned char letter : gpu)
    name += std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : '-';
  return (local ? state_folder(root) : root) / "profiles" / (name + ".json");
}

Profile read_profile(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? read_stored<Profile>(file, profile_format) : Profile{};
}

void write_profile(const std::filesystem::path& file, const Profile& profile) {
  std::filesystem::create_directories(file.parent_path());
  write_stored(file, profile_format, profile);
}

std::vector<Profile> shipped_profiles(const std::filesystem::path& root) {
  std::vector<Profile> profiles;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(root / "profiles", missing)) {
    if (entry.path().extension() == ".json") profiles.push_back(read_profile(entry.path()));
  }
  std::ranges::sort(profiles, {}, &Profile::gpu);
  return profiles;
}

std::map<std::string, double> shipped_thresholds(const Lesson& lesson) {
  std::map<std::string, double> thresholds;
  for (const Profile& profile : shipped_profiles(lesson.root)) {
    if (profile.lessons.contains(lesson.name))
      thresholds[profile.gpu] = profile.lessons.at(lesson.name).threshold;
  }
  return thresholds;
}

std::optional<LessonProfile> find_profile(const Lesson& lesson, const std::string& gpu) {
  for (const bool local : {false, true}) {
    const Profile profile = read_profile(profile_file(lesson.root, gpu, local));
    if (profile.lessons.contains(lesson.name)) return profile.lessons.at(lesson.name);
  }
  return std::nullopt;
}

}  // namespace warplab
