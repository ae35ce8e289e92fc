#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "classroom/downloads/intake.hpp"
#include "classroom/verdicts/grade_folder.hpp"
#include "likeness/traits.hpp"
#include "model/json.hpp"

/// Answers that may have been copied. It is evidence for the instructor: no mark depends on it, and
/// no student's page shows it.
namespace warplab {

/// One file of a pair: that of some students, or else a solution.
struct CopySide {
  std::vector<const Submission*> students;
  std::string solution{};  ///< Such as "solutions/10-reduction.cu".
  std::filesystem::path file{};
  std::vector<likeness::Span> passages{};  ///< What the other side has too.
};

struct Copy {
  enum Kind : std::uint8_t { identical, alike, solution };

  Kind kind = alike;
  const Lesson* lesson = nullptr;
  CopySide first;
  CopySide second{};  ///< Empty if the kind is `identical`.
  double source_likeness = 1;
  std::optional<double> ptx_likeness{};
};

/// From the answers and their stored PTX, so it compiles nothing. The result points into `lessons`
/// and `intake`.
std::vector<Copy> find_copies(const GradeFolder& folder, const std::vector<Lesson>& lessons,
                              const Intake& intake);

/// An answer followed by the files of its own that it includes, as far as they are compared.
likeness::Source compared_source(const std::filesystem::path& file);

/// results.json's `copies`.
Json copies_json(const std::vector<Copy>& copies);

}  // namespace warplab
