#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/marks.hpp"

namespace warplab {

/// A class, ready to be checked.
struct Grading {
  GradeFolder folder;
  ClassState state;
  Assignment assignment;
  Intake intake{};

  [[nodiscard]] Batch batch() const { return {folder, assignment, state}; }
};

/// The instructor's choices about what is written.
struct Reporting {
  ClassLists lists;
  Unmeasured unmeasured = Unmeasured::withhold;
  bool needs_gpu = false;
  Assumptions assumptions{};
};

/// What the terminal says at the end.
struct ClassSummary {
  std::map<std::filesystem::path, std::string> uploads;  ///< A sentence on each file of marks.
  std::size_t students = 0;
  std::size_t marked = 0;              ///< Students with a mark.
  std::size_t unsettled = 0;           ///< Students who still lack a verdict.
  std::size_t copies = 0;              ///< Pairs and groups of answers that are too alike.
  std::vector<std::string> concerns;   ///< About the whole class.
  std::vector<std::string> attention;  ///< About single students and files.
};

/// Writes results.json, the marks, the gradebook and the pages from the stored records, one student
/// at a time. Each file is replaced at a stroke.
ClassSummary write_class_files(const Grading& grading, const Reporting& reporting);

}  // namespace warplab
