// Moodle: NAME_PARTICIPANT_assignsubmission_PLUGIN, then a folder's files or _FILE.
#include <algorithm>

#include "classroom/downloads/roster.hpp"
#include "classroom/formats/names.hpp"

namespace warplab::downloads {

Roster moodle_roster(const Listing& files) {
  constexpr std::string_view marker = "_assignsubmission_";
  Roster roster{Platform::moodle};
  for (const Listed& file : files) {
    const std::string top = file.top();
    const std::size_t at = top.find(marker);
    if (at == std::string::npos || at == 0) {
      roster.strays.push_back(file);
      continue;
    }
    // The default team has a name but no number.
    std::string name = top.substr(0, at);
    std::string id = name;
    const std::size_t last = name.rfind('_');
    if (last != std::string::npos && is_digits(name.substr(last + 1))) {
      id = name.substr(last + 1);
      name.erase(last);
    }
    std::replace(name.begin(), name.end(), '_', ' ');
    roster.owner(id, name).files.push_back(
        without_prefix(file, std::min(top.find('_', at + marker.size()), top.size())));
  }
  return roster;
}

}  // namespace warplab::downloads
