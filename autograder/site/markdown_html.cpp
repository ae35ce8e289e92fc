#include "site/markdown_html.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "model/text.hpp"
#include "report/html.hpp"

namespace warplab {
namespace {

using markdown::Node;
using markdown::Type;

std::string anchor_for(std::string_view title) {
  std::string anchor;
  for (const unsigned char letter : title) {
    if (letter == ' ') anchor += '-';
    if (std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter >= 0x80)
      anchor += static_cast<char>(std::tolower(letter));
  }
  return anchor;
}

/// One line of the template site/element.html.
std::string html_element(const char* kind, const std::string& content, Json values = {}) {
  values[kind] = true;
  values["content"] = content;
  return std::string(trimmed(render_html("site/element.html", values)));
}

std::string authors_tag(const Node& tag) {
  static const std::set<std::string> harmless{"<br>",   "<kbd>", "</kbd>", "<sub>",
                                              "</sub>", "<sup>", "</sup>"};
  if (markdown::is_comment(tag)) return {};
  return harmless.contains(tag.text) ? tag.text : html_text(tag.text);
}

/// With single spaces between them.
void add_words(const Node& node, std::string& words) {
  const auto add = [&](std::string_view text) {
    for (const unsigned char letter : text) {
      if (std::isspace(letter) == 0) {
        words += static_cast<char>(letter);
      } else if (!words.empty() && words.back() != ' ') {
        words += ' ';
      }
    }
  };
  switch (node.type) {
    case Type::heading:
    case Type::fold:
    case Type::html: return;
    case Type::text:
    case Type::code: return add(node.text);
    case Type::code_block: add(node.text); break;
    default: break;
  }
  for (const Node& child : node.children) add_words(child, words);
  if (node.type != Type::emphasis && node.type != Type::strong && node.type != Type::link) add(" ");
}

struct HtmlLayout {
  const SiteLinker& linker;
  Json main_headings{};  ///< Those of the second level, so far.
  std::vector<Section> sections{{}};
  std::map<std::string, int> anchors{};

  /// In a `tight` list, paragraphs have no element of their own.
  std::string inside(const Node& parent, bool tight = false) {
    std::string content;
    for (const Node& child : parent.children) {
      content += tight && child.type == Type::paragraph ? inside(child) : html(child);
      if (parent.type == Type::group || parent.type == Type::fold) content += '\n';
    }
    return content;
  }

  std::string heading(const Node& node) {
    const std::string title = markdown::plain_text(node);
    std::string anchor = anchor_for(title);
    if (const int earlier = anchors[anchor]++; earlier > 0) anchor += '-' + std::to_string(earlier);
    if (node.level == 2) main_headings.push_back({{"anchor", anchor}, {"title", title}});
    sections.push_back({anchor, title});
    return html_element("heading", inside(node),
                        {{"level", std::max(node.level, 2)}, {"anchor", anchor}});
  }

  std::string list(const Node& node) {
    std::string items;
    for (const Node& item : node.children)
      items += html_element("item", inside(item, node.tight)) + '\n';
    return html_element(node.start ? "numbered" : "bullets", items,
                        {{"start", node.start.value_or(1)}});
  }

  std::string table(const Node& node) {
    std::string rows;
    for (const Node& row : node.children) {
      std::string cells;
      for (std::size_t at = 0; at < row.children.size(); ++at) {
        const char side = node.alignments.at(at);
        cells += html_element(rows.empty() ? "head_cell" : "cell", inside(row.children[at]),
                              {{"side", side == 'r'   ? "right"
                                        : side == 'c' ? "center"
                                                      : ""}});
      }
      rows += html_element("row", cells) + '\n';
    }
    return html_element("table", rows);
  }

  std::string link(const Node& node) {
    const bool image = node.type == Type::image;
    const std::string address = linker(node.text, image);
    if (address.empty()) return inside(node);
    return html_element(image ? "image" : "link", inside(node),
                        {{"address", address}, {"words", markdown::plain_text(node)}});
  }

  std::string html(const Node& node) {
    const auto element = [&](const char* kind) {
      return html_element(kind, inside(node), {{"text", node.text}});
    };
    switch (node.type) {
      case Type::paragraph: return element("paragraph");
      case Type::heading: return heading(node);
      case Type::list: return list(node);
      case Type::quote: return element("quote");
      case Type::code_block: return element("code_block");
      case Type::rule: return element("rule");
      case Type::table: return table(node);
      case Type::fold: return element("fold");
      case Type::markup: return node.text;
      case Type::text: return html_text(node.text);
      case Type::code: return element("code");
      case Type::emphasis: return element("emphasis");
      case Type::strong: return element("strong");
      case Type::link:
      case Type::image: return link(node);
      case Type::soft_break: return "\n";
      case Type::line_break: return element("line_break");
      case Type::html:
      case Type::html_block: return authors_tag(node);
      default: return inside(node);
    }
  }
};

}  // namespace

PageText markdown_html(const Node& document, const SiteLinker& linker) {
  constexpr std::size_t few_sections = 3;
  HtmlLayout layout{linker};
  std::string content;
  for (const Node& block : document.children) {
    content += layout.html(block) + '\n';
    add_words(block, layout.sections.back().words);
  }
  return {
      render_html("site/text.html", {{"many_sections", layout.main_headings.size() > few_sections},
                                     {"sections", layout.main_headings},
                                     {"content", content}}),
      layout.sections};
}

}  // namespace warplab
