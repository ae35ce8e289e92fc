#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <string_view>

#include "report/terminal.hpp"

namespace warplab::cli {

/// A narrow terminal cuts these lines off. Wrapped, they would take more rows than get erased.
inline std::string unwrapped(std::string_view text) {
  return fmt::format("\x1b[?7l{}\x1b[?7h", text);
}

/// One line on standard error that says what is going on, and then goes away. Only on a terminal.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(std::string_view text) {
    if (isatty(STDERR_FILENO) == 0) return;
    std::fflush(stdout);
    fmt::print(stderr, "\r\x1b[K{}", unwrapped(printable(text.substr(0, terminal_columns - 1))));
    shown_ = true;
  }

  void clear() {
    if (shown_) std::fputs("\r\x1b[K", stderr);
    shown_ = false;
  }

 private:
  bool shown_ = false;
};

}  // namespace warplab::cli
