#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplab {

/// A block of code or a drawing, indented and within `width` columns. Where a line is too long, its
/// comment moves above it, comments are filled anew, and code goes on in the next line.
std::vector<std::string> code_lines(std::string_view code, std::size_t width);

}  // namespace warplab
