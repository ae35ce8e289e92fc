#pragma once

#include <string>

#include "model/pictures.hpp"

namespace warplab {

/// Its title, its drawing and its caption, narrow enough for the indent of a block of code.
std::string picture_text(const LessonPicture& picture);

}  // namespace warplab
