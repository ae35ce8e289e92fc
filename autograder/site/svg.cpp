#include "site/svg.hpp"

#include <fmt/core.h>

#include "model/text.hpp"
#include "report/html.hpp"
#include "report/terminal.hpp"

namespace warplab::svg {

std::string box(std::string_view style, double x, double width, double y, double height) {
  return fmt::format(R"(<rect class="{}" x="{:.2f}%" y="{:g}" width="{:.2f}%" height="{:g}"/>)"
                     "\n",
                     style, x, y, width, height);
}

std::string line(std::string_view style, double x1, double y1, double x2, double y2) {
  return fmt::format(R"(<line class="{}" x1="{:.2f}%" y1="{:g}" x2="{:.2f}%" y2="{:g}"/>)"
                     "\n",
                     style, x1, y1, x2, y2);
}

std::string dot(std::string_view style, double x, double y) {
  return fmt::format(R"(<circle class="{}" cx="{:.2f}%" cy="{:g}" r="5"/>)"
                     "\n",
                     style, x, y);
}

std::string label(std::string_view style, double x, double y, std::string_view text,
                  Extras extras) {
  return render_html("site/label.svg", {{"style", style},
                                        {"x", fmt::format("{:.2f}", x)},
                                        {"y", fmt::format("{:g}", y)},
                                        {"text", text},
                                        {"minor", extras.minor},
                                        {"aside", extras.aside}});
}

Json values(const Picture& picture, std::string_view description) {
  return {{"description", description}, {"height", picture.height}, {"shapes", picture.shapes}};
}

std::string document(const Picture& picture, std::string_view title, std::string_view description,
                     std::string_view stylesheet) {
  constexpr int top = 48;
  std::string labels = label("name", 2, 24, title);
  int bottom = top + picture.height;
  for (const std::string& row : split(trimmed(wrapped(description, 0)), '\n'))
    labels += label("name aside", 2, bottom += 19, row);
  const int height = bottom + 22;
  return render_html("site/picture.svg", {{"title", title},
                                          {"description", description},
                                          {"stylesheet", stylesheet},
                                          {"height", height},
                                          {"backdrop_height", height - 1},
                                          {"labels", labels},
                                          {"top", top},
                                          {"picture_height", picture.height},
                                          {"shapes", picture.shapes}});
}

}  // namespace warplab::svg
