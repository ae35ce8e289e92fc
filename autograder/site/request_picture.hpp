#pragma once

#include <string>
#include <string_view>

#include "model/cost.hpp"
#include "site/svg.hpp"

namespace warplab {

/// A request's lanes, joined to their bytes in sectors, to their banks with a row for each
/// wavefront, or to their turns. docs/site/pictures.js draws the first two for the explorer.
svg::Picture request_picture(const Example& example);

/// An HTML figure: that picture, what it shows in words and as a table, and links to the explorer
/// and to `file`, which holds the picture alone. The request is one of `snippet`'s.
std::string request_figure(const Example& example, std::string_view snippet, std::string_view file);

}  // namespace warplab
