#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/downloads/intake.hpp"
#include "classroom/verdicts/grade_folder.hpp"
#include "classroom/verdicts/record.hpp"
#include "course/assignment.hpp"
#include "grading/workers.hpp"

namespace warplab {

/// One file to check.
struct Answer {
  std::string lesson;
  std::string file;
  std::string sha256;
  std::string own_files{};  ///< A digest of the files that it includes; empty if it has none.

  /// The same for answers that share a verdict.
  [[nodiscard]] std::string key() const {
    return own_files.empty() ? sha256 : sha256 + '-' + own_files;
  }
};
WARPLAB_DECLARE_JSON(Answer)

/// A student's answer to a lesson, if they handed one in.
std::optional<Answer> answer_of(const Submission& student, const std::string& lesson);

/// What this machine can check with.
struct GradingHost {
  Tools tools;
  Sandbox sandbox = Sandbox::none;
  std::vector<std::string> gpus{};  ///< Of the class's model, as CUDA_VISIBLE_DEVICES names them.
};

/// An assignment's checks, with the results that are stored for one class.
class Batch {
 public:
  Batch(GradeFolder folder, const Assignment& assignment, const ClassState& state);

  /// The answer's record, unless it was judged by other rules or by another version of warplab. Its
  /// result is scored as of now.
  [[nodiscard]] std::optional<Record> record(const Answer& answer) const;

  /// The answer's record as it was written, whatever its rules.
  [[nodiscard]] std::optional<Record> stored(const Answer& answer) const;

  /// Whether a check with these tools would tell us anything new.
  [[nodiscard]] bool needs_check(const Answer& answer, const Tools& tools, bool can_time) const;

  /// Those of the class's answers that do. Files that are the same are given once.
  [[nodiscard]] std::vector<Answer> work(const Intake& intake, const Tools& tools,
                                         bool can_time) const;

  /// What one check takes of the answer that needs the most.
  [[nodiscard]] std::uint64_t memory_for(const std::vector<Answer>& answers) const;

  /// Throws if a hidden size of these answers' lessons fails the reference, as it would the class.
  void try_hidden_sizes(const std::vector<Answer>& answers) const;

  /// Checks an answer with its own seed, and stores nothing. A failure of the grader is in the
  /// record. `turn` chooses among the host's GPUs.
  [[nodiscard]] Record check_answer(const Answer& answer, const GradingHost& host,
                                    const Workers& workers = {}, std::size_t turn = 0) const;

  /// Checks those that need it, side by side, and stores each record at once. `done` is
  /// called after each answer, by one thread at a time, and says whether to go on.
  void run(const std::vector<Answer>& answers, const GradingHost& host, const Workers& workers,
           const std::function<bool(std::size_t)>& done) const;

  /// A try that failed, or had no GPU, keeps what it can of an earlier one.
  void store(const Answer& answer, Record record) const;

 private:
  struct Part {
    Lesson lesson;
    CheckOptions options;
    Rules rules;
    std::string forecast_by;
  };

  [[nodiscard]] std::filesystem::path record_file(const Answer& answer) const;

  GradeFolder folder_;
  std::string secret_;
  std::map<std::string, Part> parts_;
};

}  // namespace warplab
