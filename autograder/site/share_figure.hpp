#pragma once

#include <filesystem>
#include <string>

#include "reading/lesson_text.hpp"

namespace warplab {

/// An HTML figure with a bar for each kernel or answer, on each GPU that the course at `root` has
/// a profile of. A figure that a profile lacks is shown as not measured.
std::string share_figure(const std::filesystem::path& root, const SharesDirective& directive);

}  // namespace warplab
