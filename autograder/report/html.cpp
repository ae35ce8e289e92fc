#include "report/html.hpp"

#include <algorithm>

#include "report/mustache.hpp"
#include "report/terminal.hpp"
#include "template_files.hpp"

namespace warplab {
namespace {

std::string valid_utf8(std::string text) {
  const auto ascii = [](unsigned char byte) { return byte < 0x80; };
  return std::ranges::all_of(text, ascii) ? text : Json::parse(dump(text)).get<std::string>();
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string result;
  for (const char letter : valid_utf8(printable(text))) {
    switch (letter) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      case '\'': result += "&#39;"; break;
      default: result += letter;
    }
  }
  return result;
}

std::string render_html(const std::string& file, const Json& values) {
  static const Mustache templates(template_files());
  return templates.render(file, values) + '\n';
}

}  // namespace warplab
