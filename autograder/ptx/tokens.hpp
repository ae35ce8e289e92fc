#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/module.hpp"

namespace warplab::ptx {

/// PTX text as a stream of words, numbers, strings and punctuation, with one token in view.
/// A word keeps its inner dots (`ld.global.u32`, `%tid.x`); a directive ends at the next dot.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  /// The token in view; empty at the end of the text.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] bool at_word() const;
  [[nodiscard]] bool at_number() const;
  [[nodiscard]] bool at_directive() const { return token_.starts_with('.'); }

  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);

  std::string_view word();
  std::string string();

  /// An integer or floating-point literal, with its sign.
  Operand literal();

  /// An integer from 0 to `limit`.
  std::uint64_t count(std::uint64_t limit);

  /// Any number of `+ N` and `- N`, summed.
  std::int64_t offset();

  /// Takes tokens up to and including `token`.
  void skip_past(std::string_view token);

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void skip_blanks();
  [[nodiscard]] std::size_t token_length() const;

  std::string_view rest_;
  std::string_view token_;
  int line_ = 1;
  std::size_t taken_ = 0;
};

}  // namespace warplab::ptx
