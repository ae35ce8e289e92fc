#pragma once

#include <string>
#include <string_view>

#include "model/json.hpp"

/// Pictures whose x is in percent and whose y is in pixels: they fit any width, and their text
/// keeps its size. A style is a class of docs/site/pictures.css or figures.css.
namespace warplab::svg {

struct Picture {
  std::string shapes;  ///< Markup, from the functions below.
  int height = 0;
};

std::string box(std::string_view style, double x, double width, double y, double height);
std::string line(std::string_view style, double x1, double y1, double x2, double y2);
std::string dot(std::string_view style, double x, double y);

/// Words that go with a label's text.
struct Extras {
  std::string_view minor{};  ///< Before it, and left out on a narrow screen.
  std::string_view aside{};  ///< After it, and fainter.
};

/// `y` is its middle.
std::string label(std::string_view style, double x, double y, std::string_view text,
                  Extras extras = {});

/// For the template site/picture.html. `description` is for those who cannot see it.
Json values(const Picture& picture, std::string_view description);

/// A file that needs no other, with a title above the picture and a description below it.
std::string document(const Picture& picture, std::string_view title, std::string_view description,
                     std::string_view stylesheet);

}  // namespace warplab::svg
