#include "reading/markdown_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "model/text.hpp"
#include "reading/code_lines.hpp"
#include "report/columns.hpp"

namespace warplab {
namespace {

using markdown::Node;
using markdown::Type;
using TextLines = std::vector<std::string>;

/// Stands for a space at which a line must not break. printable() lets none through from the text.
constexpr char kept_space = '\x01';
constexpr std::size_t longest_unbroken = 48;
constexpr std::size_t narrowest_column = 8;

std::string unbroken(std::string text) {
  if (text.size() <= longest_unbroken) std::ranges::replace(text, ' ', kept_space);
  return text;
}

TextLines flowed(const std::string& text, std::size_t width) {
  TextLines lines;
  for (const std::string& line : split(text, '\n')) {
    for (std::string& part : broken_lines(line, width)) {
      std::ranges::replace(part, kept_space, ' ');
      lines.push_back(part);
    }
  }
  return lines;
}

TextLines set_off(const TextLines& lines, std::string_view lead, std::string_view hang) {
  TextLines result = split(hanging(lines, lead, hang), '\n');
  result.pop_back();
  return result;
}

/// Narrows the widest column until all fit.
std::vector<std::size_t> column_widths(const std::vector<TextLines>& rows, std::size_t room) {
  std::vector<std::size_t> widths(rows.front().size(), 1);
  for (const TextLines& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at)
      widths[at] = std::max(widths[at], columns_of(row.at(at)));
  }
  while (std::accumulate(widths.begin(), widths.end(), 2 * widths.size()) > room) {
    std::size_t& widest = *std::ranges::max_element(widths);
    if (widest <= narrowest_column) break;
    --widest;
  }
  return widths;
}

TextLines table_row(const TextLines& cells, const std::vector<std::size_t>& widths) {
  TextLines lines;
  std::size_t start = 0;
  for (std::size_t at = 0; at < widths.size(); start += widths[at++] + 2) {
    const TextLines cell = flowed(cells[at], widths[at]);
    lines.resize(std::max(lines.size(), cell.size()));
    for (std::size_t line = 0; line < cell.size(); ++line)
      lines[line] = padded_to(lines[line], start) + cell[line];
  }
  return set_off(lines, "  ", "  ");
}

struct MarkdownLayout {
  Style style;
  const WayTo& way_to;

  /// Word by word, so that no colour runs past the end of a line.
  [[nodiscard]] std::string stressed(const std::string& text) const {
    TextLines words = split(text, ' ');
    for (std::string& word : words) word = style.paint(Tone::strong, word);
    return fmt::format("{}", fmt::join(words, " "));
  }

  [[nodiscard]] std::string spans(const Node& parent) const {
    std::string text;
    for (const Node& child : parent.children) text += span(child);
    return text;
  }

  [[nodiscard]] std::string span(const Node& node) const {
    switch (node.type) {
      case Type::text: return printable(node.text);
      case Type::code: return unbroken('`' + printable(node.text) + '`');
      case Type::soft_break: return " ";
      case Type::line_break: return "\n";
      case Type::emphasis: return style.colour ? stressed(spans(node)) : '*' + spans(node) + '*';
      case Type::strong: return stressed(spans(node));
      case Type::link:
      case Type::image: {
        const std::string text = spans(node);
        const std::string way = printable(way_to(node.text));
        return way.empty() || way == text ? text : fmt::format("{} ({})", text, unbroken(way));
      }
      default: return {};
    }
  }

  [[nodiscard]] TextLines heading(const Node& node, std::size_t width) const {
    TextLines lines = flowed(stressed(spans(node)), width);
    lines.emplace_back(columns_of(lines.front()), node.level == 1   ? '='
                                                  : node.level == 2 ? '-'
                                                                    : '.');
    return lines;
  }

  [[nodiscard]] TextLines list(const Node& node, std::size_t width) const {
    int number = node.start.value_or(0);
    TextLines lines;
    for (const Node& item : node.children) {
      const std::string mark = node.start ? fmt::format("{}. ", number++) : "- ";
      if (!node.tight && !lines.empty()) lines.emplace_back();
      const TextLines own = set_off(blocks(item, width - mark.size(), node.tight), mark,
                                    std::string(mark.size(), ' '));
      lines.insert(lines.end(), own.begin(), own.end());
    }
    return lines;
  }

  [[nodiscard]] TextLines table(const Node& node, std::size_t width) const {
    std::vector<TextLines> rows;
    for (const Node& row : node.children) {
      rows.emplace_back();
      for (const Node& cell : row.children) rows.back().push_back(spans(cell));
    }
    const std::vector<std::size_t> widths = column_widths(rows, width);
    TextLines rule;
    for (const std::size_t columns : widths) rule.emplace_back(columns, '-');
    rows.insert(rows.begin() + 1, rule);
    TextLines lines;
    for (const TextLines& row : rows) {
      const TextLines own = table_row(row, widths);
      lines.insert(lines.end(), own.begin(), own.end());
    }
    return lines;
  }

  [[nodiscard]] TextLines block(const Node& node, std::size_t width) const {
    switch (node.type) {
      case Type::paragraph: return flowed(spans(node), width);
      case Type::heading: return heading(node, width);
      case Type::list: return list(node, width);
      case Type::code_block: return code_lines(printable(node.text), width);
      case Type::quote: return set_off(blocks(node, width - 2, false), "| ", "| ");
      case Type::rule: return {std::string(width, '-')};
      case Type::table: return table(node, width);
      case Type::group:
      case Type::fold: return blocks(node, width, false);
      default: return {};
    }
  }

  [[nodiscard]] TextLines blocks(const Node& parent, std::size_t width, bool tight) const {
    TextLines lines;
    for (const Node& child : parent.children) {
      const TextLines own = block(child, std::max(width, 2 * narrowest_column));
      if (!tight && !lines.empty() && !own.empty()) lines.emplace_back();
      lines.insert(lines.end(), own.begin(), own.end());
    }
    return lines;
  }
};

}  // namespace

std::string markdown_text(const Node& document, Style style, const WayTo& way_to) {
  return hanging(MarkdownLayout{style, way_to}.blocks(document, terminal_columns, false), "", "");
}

}  // namespace warplab
