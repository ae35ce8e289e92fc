#pragma once

#include <string_view>

namespace warplab {

/// Code that warplab writes around the user's says, with `#line`, that it is from files in this
/// folder, which does not exist. So the tools' messages and the program's call stacks tell it
/// apart.
inline constexpr std::string_view generated_folder = "/generated-by-warplab/";

inline bool is_generated(std::string_view file) {
  return file.starts_with(generated_folder);
}

}  // namespace warplab
