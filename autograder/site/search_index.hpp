#pragma once

#include <string>
#include <vector>

#include "model/json.hpp"
#include "site/markdown_html.hpp"
#include "site/outline.hpp"

namespace warplab {

/// What docs/site/search.js looks through: the words of each section of the site.
class SearchIndex {
 public:
  void add(const Page& page, const std::vector<Section>& sections);

  /// A page that is read from disk may load a script, and no other kind of data.
  [[nodiscard]] std::string script() const;

 private:
  Json entries_ = Json::array();
};

}  // namespace warplab
