#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/request_record.hpp"
#include "model/result.hpp"
#include "reading/lesson_text.hpp"

namespace warplab {

inline constexpr int figures_format = 1;

struct ExampleRun {
  std::string made_from;  ///< Noted before the run, so that an edit during it outdates its counts.
  Explanation explanation;
  std::optional<RequestRecord> requests{};  ///< If it was profiled.
};

/// Runs an example.cu on the simulator. Profiling takes longer, so it is done only if it is asked
/// for, or if the lesson's text has a picture that needs it.
ExampleRun run_example(const std::filesystem::path& file, bool profiled = false);

/// What a profiled run of an example has shown.
struct ExampleProfile {
  std::vector<KernelProfile> kernels;
  RequestRecord requests;
  std::vector<std::string> notes;  ///< If no kernel has a profile, the last says why.
};

struct KeptFigures {
  std::string made_from;
  std::vector<LineCost> lines;
  std::optional<ExampleProfile> profile;
};

/// What the simulator counts in the lessons' examples. An example runs when it is first asked
/// about, which takes seconds, and its counts are kept in .warplab/figures until its sources, nvcc
/// or the simulator change.
///
/// `example` is the path of an example.cu, from the course's root or absolute. Each question throws
/// an Error if the example does not run, or has no such snippet or access.
class ExampleFigures {
 public:
  explicit ExampleFigures(std::filesystem::path root) : root_(std::move(root)) {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }

  /// Answers from this run, and keeps its counts in place of any earlier ones.
  void use(const std::filesystem::path& example, const ExampleRun& run);

  /// A cost for each request is rounded to one decimal.
  double figure(const std::filesystem::path& example, const FigureName& name);

  Example costliest_request(const std::filesystem::path& example, const FigureName& name);

  std::vector<LineCost> lines_named(const std::filesystem::path& example, const FigureName& name);

  const ExampleProfile& profile(const std::filesystem::path& example);

 private:
  const KeptFigures& figures_of(const std::filesystem::path& file, bool profiled);

  std::filesystem::path root_;
  std::map<std::filesystem::path, KeptFigures> figures_;
};

}  // namespace warplab
