#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warplab::likeness {

struct Token {
  enum Kind : std::uint8_t { name, number, quoted, mark, comment };

  Kind kind = mark;
  std::string_view text;  ///< Within the source.
};

/// The tokens of C++ as it was typed, before the preprocessor. Any bytes will do, since answers
/// that do not compile are compared too, and hints mix code with prose.
std::vector<Token> tokens_of(std::string_view source);

/// Whether C++ or CUDA fixes this name, so that renaming cannot touch it.
bool is_fixed_name(std::string_view name);

}  // namespace warplab::likeness
