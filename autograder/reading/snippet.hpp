#pragma once

#include <filesystem>
#include <string>

namespace warplab {

/// The part of a source file between two `//! [NAME]` lines.
struct Snippet {
  int first_line = 0;
  int last_line = 0;
  std::string code;  ///< Moved to the left margin, and without the marks of other snippets.
};

/// Throws an Error if the file has no such snippet.
Snippet read_snippet(const std::filesystem::path& file, const std::string& name);

}  // namespace warplab
