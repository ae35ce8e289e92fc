#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warplab {

inline constexpr int class_state_format = 1;

/// Where things are in `grade`'s output folder.
struct GradeFolder {
  std::filesystem::path root;  ///< Absolute.

  [[nodiscard]] std::filesystem::path results() const { return root / "results.json"; }
  [[nodiscard]] std::filesystem::path marks() const { return root / "marks.csv"; }
  [[nodiscard]] std::filesystem::path gradebook() const { return root / "gradebook-filled.csv"; }
  [[nodiscard]] std::filesystem::path question_scores() const {
    return root / "question-scores.csv";
  }
  [[nodiscard]] std::filesystem::path class_page() const { return root / "class.html"; }
  [[nodiscard]] std::filesystem::path feedback() const { return root / "feedback"; }
  [[nodiscard]] std::filesystem::path feedback_zip() const { return root / "feedback.zip"; }
  [[nodiscard]] std::filesystem::path adjustments() const { return root / "adjustments.toml"; }

  /// What one run leaves for the next.
  [[nodiscard]] std::filesystem::path state() const { return root / "grading-state"; }
  [[nodiscard]] std::filesystem::path class_state() const { return state() / "class.json"; }
  [[nodiscard]] std::filesystem::path students() const { return state() / "students.json"; }
  [[nodiscard]] std::filesystem::path lists() const { return state() / "lists.json"; }
  [[nodiscard]] std::filesystem::path records() const { return state() / "records"; }
  [[nodiscard]] std::filesystem::path slurm() const { return state() / "slurm"; }
  [[nodiscard]] std::filesystem::path ptx(const std::string& lesson, const std::string& key) const {
    return state() / "ptx" / lesson / (key + ".ptx");
  }
};

/// Makes the folder if need be, and keeps other runs out of it until this object or process ends.
/// Throws an Error if another run has it, or if it holds something that `grade` did not make.
class FolderClaim {
 public:
  explicit FolderClaim(const GradeFolder& folder);
  FolderClaim(const FolderClaim&) = delete;
  FolderClaim& operator=(const FolderClaim&) = delete;
  ~FolderClaim();

 private:
  int descriptor_ = -1;
};

/// What stays the same for a class from run to run.
struct ClassState {
  std::string secret;                        ///< Seeds are made from it.
  std::string gpu;                           ///< The model that the class is timed on, once known.
  std::map<std::string, double> thresholds;  ///< Of that model's profile, for machines without it.
  std::map<std::string, double> scales;      ///< The sizes that those hold at, where known.
  std::vector<std::string> lessons;          ///< Those of the last run,
  std::string lesson_list;                   ///< and its `--lessons`
  std::string assignment_file;               ///< or `--assignment`.
  std::map<std::string, double> references{};  ///< The references' shares, beside `thresholds`.
};

/// With a new secret, if none is stored.
ClassState read_class_state(const GradeFolder& folder);
void write_class_state(const GradeFolder& folder, const ClassState& state);

}  // namespace warplab
