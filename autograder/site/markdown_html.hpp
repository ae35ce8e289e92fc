#pragma once

#include <functional>
#include <string>
#include <vector>

#include "markdown/tree.hpp"

namespace warplab {

/// Gives the address in the site of a link's or an image's target, or "" if it has none.
using SiteLinker = std::function<std::string(const std::string& target, bool image)>;

/// From one heading to the next. What comes before the first has no anchor and no title.
struct Section {
  std::string anchor{};
  std::string title{};
  std::string words{};  ///< Without what is folded away, such as answers.
};

struct PageText {
  std::string html;
  std::vector<Section> sections;
};

/// A page's text, after a list of its sections if it has many. Headings get the anchors that GitHub
/// gives them. Comments are left out, and all but a few harmless tags are shown as text. The words
/// of a node of markup are those of its children.
PageText markdown_html(const markdown::Node& document, const SiteLinker& linker);

}  // namespace warplab
