#include "cli/check/stage_view.hpp"

#include <fmt/ranges.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cstdlib>

#include "model/text.hpp"
#include "report/check_text.hpp"

namespace warplab::cli {
namespace {

constexpr std::size_t bar_columns = 20;

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

/// What has scrolled off the screen cannot be erased, so the text must fit above the bar.
std::vector<std::string> rows_that_fit(std::string_view text) {
  winsize screen{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &screen);
  const std::size_t most = std::max(screen.ws_row != 0 ? screen.ws_row - 2 : 22, 1);
  std::vector<std::string> rows = split(trimmed(text), '\n');
  if (rows.size() > most) {
    rows.resize(most);
    rows.back() = "  ...";
  }
  rows.emplace_back();
  return rows;
}

}  // namespace

StageView::StageView(bool with_verdict) : with_verdict_(with_verdict && can_redraw()) {}

void StageView::start(const std::string& file) {
  status_ = "checking " + short_path(file);
  show();
}

void StageView::small_stage(const LessonResult& result) {
  gpu_follows_ = result.gpu.has_value();
  const Style style = Style::of(stderr);
  if (with_verdict_) {
    verdict_ = fmt::format("{}\n{}\n\n{}",
                           style.paint(Tone::strong, "Not final: only the small sizes have run"),
                           short_path(result.file), small_stage_text(result, style));
  }
  show();
}

void StageView::progress(double done, const std::string& size) {
  done_ = std::clamp(done, done_, 1.0);  // Each launch of a call counts from the start again.
  const auto filled = static_cast<std::size_t>(done_ * bar_columns);
  status_ =
      fmt::format("large sizes{} [{:.<{}}] {:3.0f}%  {}", gpu_follows_ ? ", then the GPU" : "",
                  std::string(filled, '#'), bar_columns, 100 * done_, size);
  show();
}

void StageView::hide() {
  line_.clear();
  // Row by row, since some terminals keep a screen that is erased whole in their history.
  for (; verdict_rows_ != 0; --verdict_rows_) std::fputs("\x1b[A\r\x1b[K", stderr);
}

void StageView::show() {
  if (verdict_rows_ == 0 && !verdict_.empty()) {
    const std::vector<std::string> rows = rows_that_fit(verdict_);
    std::fflush(stdout);
    line_.clear();
    fmt::print(stderr, "{}\n", unwrapped(fmt::format("{}", fmt::join(rows, "\n"))));
    verdict_rows_ = rows.size();
  }
  if (!status_.empty()) line_.show(status_);
}

}  // namespace warplab::cli
