#pragma once

#include <string>

#include "model/pictures.hpp"

namespace warplab {

/// An HTML figure: the picture's title, its drawing, which is also told in words, and its caption.
std::string lesson_figure(const LessonPicture& picture);

}  // namespace warplab
