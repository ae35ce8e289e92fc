#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.hpp"
#include "model/machine.hpp"

namespace warplab {

inline constexpr int profile_format = 1;

/// Goes up with each change to the timing that moves shares. Method 1 copied exactly half of a
/// task's bytes, round or not, so its shares can be 4% higher.
inline constexpr int timing_method = 2;

/// Each answer's share, by its file's name.
using Shares = std::map<std::string, double>;

/// What one lesson's answers reach on one model of GPU.
struct LessonProfile {
  double threshold = 0;
  double reference = 0;
  double reference_gb_per_s = 0;
  Shares others;
  Shares slow;             ///< Mistakes that are at least 5% under the threshold.
  Shares left_to_budget;   ///< Mistakes that are not.
  Shares ladder;           ///< The kernels of example.cu, by their names.
  double tuned = 0;        ///< The mark to beat, if the lesson has a tuned solution.
  Shares tuned_without{};  ///< The tuned solution with one step undone, by the step's name.
  double scale = 0;  ///< The part of the timed size that all this holds for. 0 if it is not known.
  int method = timing_method;

  [[nodiscard]] bool is_outdated() const { return method < timing_method; }
};

struct Profile {
  std::string gpu;
  std::string nvcc;
  std::map<std::string, LessonProfile> lessons;
  std::optional<Machine> machine{};
};

/// The threshold is 0.9 of the reference's share, or lower, so that every other correct answer
/// clears it by 5%.
LessonProfile lesson_profile(double reference, double reference_gb_per_s, const Shares& others,
                             const Shares& mistakes, double tuned = 0,
                             const Shares& tuned_without = {});

/// The course's own profile of a GPU, in profiles/; or with `local`, the one that `check` made
/// for itself on this machine.
std::filesystem::path profile_file(const std::filesystem::path& root, const std::string& gpu,
                                   bool local);

/// An empty profile if there is no such file.
Profile read_profile(const std::filesystem::path& file);
void write_profile(const std::filesystem::path& file, const Profile& profile);

/// The profiles in profiles/, in the order of their GPUs' names.
std::vector<Profile> shipped_profiles(const std::filesystem::path& root);

/// A lesson's threshold on each GPU that the course has a profile of.
std::map<std::string, double> shipped_thresholds(const Lesson& lesson);

/// The course's figures for a lesson on a GPU, or else the local ones.
std::optional<LessonProfile> find_profile(const Lesson& lesson, const std::string& gpu);

}  // namespace warplab
