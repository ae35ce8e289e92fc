#pragma once

#include <string>

#include "model/json.hpp"
#include "model/wrong_map.hpp"

namespace warplab {

/// The map in up to 8 lines of letters, under a caption that says what they mean.
std::string wrong_picture(const WrongMap& map, std::size_t indent);

/// The same for wrong_map.html, with every cell.
Json wrong_map_values(const WrongMap& map);

}  // namespace warplab
