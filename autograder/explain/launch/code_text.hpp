#pragma once

#include <string>
#include <string_view>
#include <vector>

/// The little that must be read of C++ before nvcc sees it: words and brackets.
namespace warplab {

/// With spaces in place of comments, literals in quotes and preprocessor lines.
std::string bare_code(std::string_view code);

/// In bare code, the partner of the round, square or curly bracket at `open`. npos if it has none.
std::size_t closing_bracket(std::string_view code, std::size_t open);

/// The names and numbers in bare code.
std::vector<std::string> words_in(std::string_view code);

bool has_word(std::string_view code, std::string_view word);

/// "const float* in" is the type "const float*" and the name "in".
struct Declared {
  std::string type;
  std::string name;
};

Declared split_declaration(std::string_view text);

}  // namespace warplab
