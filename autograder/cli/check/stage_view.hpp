#pragma once

#include <cstddef>
#include <string>

#include "cli/common/progress_line.hpp"
#include "grading/check.hpp"

namespace warplab::cli {

/// A check under way, on a terminal: the small stage's verdict, and a bar for the large stage. It
/// all goes away again, so that only the final report stays.
class StageView {
 public:
  /// Without `with_verdict`, or if standard output goes elsewhere, it keeps to one line.
  explicit StageView(bool with_verdict);
  StageView(const StageView&) = delete;
  StageView& operator=(const StageView&) = delete;
  ~StageView() { hide(); }

  void start(const std::string& file);
  void small_stage(const LessonResult& result);
  void progress(double done, const std::string& size);

  /// Makes way for other output, until the next show().
  void hide();
  void show();

 private:
  bool with_verdict_;
  bool gpu_follows_ = false;
  double done_ = 0;
  std::string verdict_;
  std::size_t verdict_rows_ = 0;  ///< That are on the screen.
  std::string status_;
  ProgressLine line_;
};

}  // namespace warplab::cli
