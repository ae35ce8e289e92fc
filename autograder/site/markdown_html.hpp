#pragma once

#include <functional>
#include <string>

#include "markdown/tree.hpp"

namespace warplab {

/// Gives the address in the site of a link's or an image's target, or "" if it has none.
using SiteLinker = std::function<std::string(const std::string& target, bool image)>;

/// A page's text, after a list of its sections if it has many. Headings get the anchors that GitHub
/// gives them. Comments are left out, and all but a few harmless tags are shown as text.
std::string markdown_html(const markdown::Node& document, const SiteLinker& linker);

}  // namespace warplab
