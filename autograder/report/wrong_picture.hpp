#pragma once

#include <string>

#include "model/wrong_map.hpp"

namespace warplab {

/// The map in up to 8 lines of letters, under a caption that says what they mean.
std::string wrong_picture(const WrongMap& map, std::size_t indent);

}  // namespace warplab
