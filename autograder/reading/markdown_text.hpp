#pragma once

#include <functional>
#include <string>

#include "markdown/tree.hpp"
#include "report/terminal.hpp"

namespace warplab {

/// Says how a reader at a terminal gets to a link's target; empty if there is nothing to add.
using WayTo = std::function<std::string(const std::string& target)>;

/// GitHub's Markdown, laid out for a terminal. HTML is left out.
std::string markdown_text(const markdown::Node& document, Style style, const WayTo& way_to);

}  // namespace warplab
