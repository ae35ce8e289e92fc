#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// GitHub's Markdown, as cmark-gfm reads it. Lessons, the terminal and the site all walk this tree.
namespace warplab::markdown {

enum class Type : std::uint8_t {
  group,  ///< Blocks, such as a whole document.
  paragraph,
  heading,
  list,
  item,
  quote,
  code_block,
  rule,
  table,  ///< Its first row is its head.
  row,
  cell,
  fold,        ///< A `details` element.
  html_block,  ///< One tag or comment that starts a line.
  markup,      ///< HTML that the program has put in. No text is ever parsed as this.
  text,
  code,
  emphasis,
  strong,
  link,
  image,
  soft_break,
  line_break,
  html,  ///< One tag or comment in a line.
};

struct Node {
  Type type = Type::group;
  std::string text{};  ///< Words, code or HTML; a link's or an image's target; a fold's summary.
  std::vector<Node> children{};
  int line = 0;       ///< Where it starts, from 1.
  int last_line = 0;  ///< Of a fold.

  int level = 0;               ///< Of a heading.
  std::string language{};      ///< Of a block of code.
  std::optional<int> start{};  ///< A list's first number, if it has numbers.
  bool tight = false;          ///< No blank line parts a list's items.
  std::string alignments{};    ///< For each column of a table: 'l', 'c', 'r' or 0.
};

Node parse(std::string_view source);

/// Visits a node and then those below it, in the order of the text.
void for_each(Node& node, const std::function<void(Node&)>& visit);

/// The words, without the marks of code, emphasis and links.
std::string plain_text(const Node& node);

bool is_comment(const Node& node);

/// Whether a document's first block is a heading of the first level.
bool starts_with_title(const Node& document);

}  // namespace warplab::markdown
