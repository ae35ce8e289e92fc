#include "markdown/tree.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

namespace warplab::markdown {
namespace {

Type type_of(cmark_node* node) {
  // By name, since the extensions' types have no fixed numbers.
  static const std::map<std::string_view, Type> types{{"paragraph", Type::paragraph},
                                                      {"heading", Type::heading},
                                                      {"list", Type::list},
                                                      {"item", Type::item},
                                                      {"block_quote", Type::quote},
                                                      {"code_block", Type::code_block},
                                                      {"thematic_break", Type::rule},
                                                      {"table", Type::table},
                                                      {"table_header", Type::row},
                                                      {"table_row", Type::row},
                                                      {"table_cell", Type::cell},
                                                      {"html_block", Type::html_block},
                                                      {"text", Type::text},
                                                      {"code", Type::code},
                                                      {"emph", Type::emphasis},
                                                      {"strong", Type::strong},
                                                      {"link", Type::link},
                                                      {"image", Type::image},
                                                      {"softbreak", Type::soft_break},
                                                      {"linebreak", Type::line_break},
                                                      {"html_inline", Type::html}};
  const auto found = types.find(cmark_node_get_type_string(node));
  return found != types.end() ? found->second : Type::group;
}

/// Without its children or its line.
Node fields_of(cmark_node* from) {
  Node node{.type = type_of(from),
            .level = cmark_node_get_heading_level(from),
            .tight = cmark_node_get_list_tight(from) != 0};
  if (const char* literal = cmark_node_get_literal(from)) node.text = literal;
  if (const char* url = cmark_node_get_url(from)) node.text = url;
  if (const char* info = cmark_node_get_fence_info(from)) node.language = info;
  if (cmark_node_get_list_type(from) == CMARK_ORDERED_LIST)
    node.start = cmark_node_get_list_start(from);
  if (node.type == Type::table) {
    const std::uint8_t* sides = cmark_gfm_extensions_get_table_alignments(from);
    node.alignments.assign(sides, sides + cmark_gfm_extensions_get_table_columns(from));
  }
  return node;
}

int line_breaks_in(std::string_view text) {
  return static_cast<int>(std::ranges::count(text, '\n'));
}

std::vector<Node> parse_blocks(std::string_view source, int lines_before);

/// To cmark, a tag that starts a line makes all up to the next blank line HTML. Here only the tag
/// is, so that a fold or a comment needs no blank line after it.
void add_html_block(Node html, std::vector<Node>& blocks) {
  const std::string all = html.text.substr(html.text.find('<'));
  const std::string_view closing = all.starts_with("<!--")        ? "-->"
                                   : all.starts_with("<summary>") ? "</summary>"
                                                                  : ">";
  html.text = all.substr(0, std::min(all.find(closing), all.size()) + closing.size());
  blocks.push_back(html);
  const std::size_t rest = all.find_first_not_of(" \t\r\n", html.text.size());
  if (rest == std::string::npos) return;
  const int lines_before = html.line - 1 + line_breaks_in(all.substr(0, rest));
  std::ranges::move(parse_blocks(all.substr(rest), lines_before), std::back_inserter(blocks));
}

/// cmark's lines are not reliable within a paragraph, so there
/// `line` counts them.
std::vector<Node> children_of(cmark_node* parent, int lines_before, int& line) {
  std::vector<Node> nodes;
  for (cmark_node* from = cmark_node_first_child(parent); from != nullptr;
       from = cmark_node_next(from)) {
    Node node = fields_of(from);
    const bool block = (cmark_node_get_type(from) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK;
    if (block && node.type != Type::cell) {
      // A paragraph that a table interrupts has no line, but the table has the paragraph's.
      cmark_node* placed = cmark_node_get_start_line(from) != 0 ? from : cmark_node_next(from);
      line = std::max(line, lines_before + cmark_node_get_start_line(placed));
    }
    node.line = line;
    node.children = children_of(from, lines_before, line);
    if (node.type == Type::soft_break || node.type == Type::line_break ||
        node.type == Type::paragraph)
      ++line;
    if (node.type == Type::code || node.type == Type::html)
      line += cmark_node_get_end_line(from) - cmark_node_get_start_line(from);
    if (node.type == Type::html_block) {
      add_html_block(std::move(node), nodes);
    } else {
      nodes.push_back(std::move(node));
    }
  }
  return nodes;
}

std::vector<Node> parse_blocks(std::string_view source, int lines_before) {
  // While it parses, cmark-gfm keeps its extensions' special characters in a global table.
  static std::mutex one_at_a_time;
  std::unique_lock lock(one_at_a_time);
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
      cmark_parser_new(CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_SOURCEPOS), cmark_parser_free);
  for (const char* extension : {"table", "autolink"})
    cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(extension));
  cmark_parser_feed(parser.get(), source.data(), source.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(
      cmark_parser_finish(parser.get()), cmark_node_free);
  lock.unlock();
  int line = 0;
  return children_of(document.get(), lines_before, line);
}

bool is_tag(const Node& node, std::string_view start) {
  return node.type == Type::html_block && node.text.starts_with(start);
}

/// Makes a fold of each `details` tag, its closing tag and the blocks between them.
void gather_folds(Node& parent) {
  constexpr std::string_view summary = "<summary>";
  std::vector<Node> blocks;
  std::vector<std::ptrdiff_t> open;
  for (Node& block : parent.children) {
    if (is_tag(block, "<details")) open.push_back(std::ssize(blocks));
    if (!is_tag(block, "</details") || open.empty()) {
      blocks.push_back(std::move(block));
      continue;
    }
    const auto start = blocks.begin() + open.back();
    open.pop_back();
    auto body = start + 1;
    *start = {.type = Type::fold, .text = "Details", .line = start->line, .last_line = block.line};
    if (body != blocks.end() && is_tag(*body, summary)) {
      start->text = body->text.substr(summary.size(), body->text.rfind("</") - summary.size());
      ++body;
    }
    std::move(body, blocks.end(), std::back_inserter(start->children));
    blocks.erase(start + 1, blocks.end());
  }
  parent.children = std::move(blocks);
}

}  // namespace

Node parse(std::string_view source) {
  Node document{.children = parse_blocks(source, 0), .line = 1};
  for_each(document, gather_folds);
  return document;
}

void for_each(Node& node, const std::function<void(Node&)>& visit) {
  visit(node);
  for (Node& child : node.children) for_each(child, visit);
}

std::string plain_text(const Node& node) {
  if (node.type == Type::soft_break || node.type == Type::line_break) return " ";
  if (node.type == Type::text || node.type == Type::code ||
      (node.type == Type::html && !is_comment(node)))
    return node.text;
  std::string text;
  for (const Node& child : node.children) text += plain_text(child);
  return text;
}

bool is_comment(const Node& node) {
  return (node.type == Type::html || node.type == Type::html_block) &&
         node.text.starts_with("<!--");
}

bool starts_with_title(const Node& document) {
  return !document.children.empty() && document.children.front().level == 1;
}

}  // namespace warplab::markdown
