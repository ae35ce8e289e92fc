#pragma once

#include <chrono>
#include <optional>

namespace warplab::cli {

/// Single keys from standard input, which need not be a terminal. There may be one at a time.
///
/// The terminal gets its settings back whenever this process stops, ends or crashes. A signal to
/// end, such as Ctrl-C's, waits until this object goes, so that the caller can clean up.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// Waits at most so long. In the background, it leaves the terminal alone.
  std::optional<char> key(std::chrono::milliseconds patience);

  /// Whether a signal has asked this process to end.
  [[nodiscard]] static bool interrupted();

  /// Whether no key can come any more.
  [[nodiscard]] bool exhausted() const { return exhausted_; }

 private:
  bool exhausted_ = false;
};

}  // namespace warplab::cli
