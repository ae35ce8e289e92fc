#pragma once

#include <string>
#include <string_view>

#include "model/json.hpp"

/// Pages and pictures are templates, which are given plain text and escape it.
namespace warplab {

/// Fills in a file of report/templates/. report/mustache.hpp has the language.
std::string render_html(const std::string& file, const Json& values);

/// Any bytes as text for an element or a quoted attribute. What is not UTF-8 is replaced.
std::string html_text(std::string_view text);

}  // namespace warplab
