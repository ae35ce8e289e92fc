#include "site/search_index.hpp"

#include <fmt/core.h>

namespace warplab {

void SearchIndex::add(const Page& page, const std::vector<Section>& sections) {
  for (const Section& section : sections) {
    entries_.push_back(
        {{"address", page.file + (section.anchor.empty() ? "" : '#' + section.anchor)},
         {"page", page.title},
         {"heading", section.title},
         {"text", section.words}});
  }
}

std::string SearchIndex::script() const {
  return fmt::format("const SEARCH_INDEX = {};\n", dump(entries_, 0));
}

}  // namespace warplab
