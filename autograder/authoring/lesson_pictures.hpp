#pragma once

#include "authoring/example_figures.hpp"
#include "model/error.hpp"
#include "model/pictures.hpp"
#include "reading/lesson_text.hpp"

namespace warplab {

/// The text is not at fault: this machine lacks a tool, or the GPU's profile its speeds.
struct NoProfile : Error {
  using Error::Error;
};

/// What a directive shows, from a run of its example and the default GPU's profile. Throws an Error
/// if the example has no such kernel or access, or the picture would have nothing to show.
LessonPicture lesson_picture(const PictureDirective& directive, ExampleFigures& figures);

}  // namespace warplab
