#include "reading/lesson_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "model/text.hpp"

namespace warplab {
namespace {

using markdown::Node;
using markdown::Type;

// A directive goes through the parser as this kind of HTML, which is a block of its own wherever
// it stands, and is not read as Markdown.
constexpr std::string_view directive_start = "<?warplab ";
constexpr std::string_view directive_end = " ?>";

// Stands for each `>` in a directive, such as that of `tile<32>`, which would end the HTML.
constexpr char hidden_bracket = '\x02';

constexpr std::array directive_names{"\\snippet",   "\\lanes",      "\\shares",   "\\roofline",
                                     "\\occupancy", "\\divergence", "\\hierarchy"};

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string unmarked(std::string text) {
  for (std::size_t at = 0; (at = text.find(directive_start, at)) != std::string::npos;) {
    text.erase(at, directive_start.size());
    text.erase(std::min(text.find(directive_end, at), text.size()), directive_end.size());
  }
  std::ranges::replace(text, hidden_bracket, '>');
  return text;
}

bool is_directive(const Node& node) {
  return node.type == Type::html_block && node.text.starts_with(directive_start);
}

/// A text's lines, and its tree.
struct LessonSource {
  std::vector<std::string> lines;
  Node tree;

  explicit LessonSource(std::string_view source) {
    std::string text(source.substr(source.starts_with(utf8_bom) ? utf8_bom.size() : 0));
    std::erase(text, '\r');
    lines = split(text, '\n');
    std::vector<std::string> marked = lines;
    for (std::string& line : marked) {
      const std::vector<std::string> words = words_in(line);
      if (words.empty() || std::ranges::count(directive_names, words[0]) == 0) continue;
      std::ranges::replace(line, '>', hidden_bracket);
      line.insert(line.find('\\'), directive_start).append(directive_end);
    }
    tree = markdown::parse(fmt::format("{}", fmt::join(marked, "\n")));
    markdown::for_each(tree, [](Node& node) {
      // In code, such a line is only text.
      if (!is_directive(node)) node.text = unmarked(node.text);
    });
  }

  /// The lines from `first` to just before `end`.
  [[nodiscard]] std::string between(int first, int end) const {
    std::string text;
    for (int line = first; line < end; ++line) text += lines.at(line - 1) + '\n';
    return text;
  }
};

template <typename Enum>
std::optional<Enum> access_word(const std::string& word, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (name(static_cast<Enum>(value)) == word) return static_cast<Enum>(value);
  }
  return std::nullopt;
}

std::optional<FigureName> figure_named(const std::string& text) {
  static const std::regex grammar(
      R"(\s*(\S+)\s+(\w+)\s+(\w+)(?:\s+#([1-9]\d{0,3}))?(?:\s+(requests|total))?\s*)");
  std::smatch match;
  if (!std::regex_match(text, match, grammar)) return std::nullopt;
  const auto space = access_word(match.str(2), Space::constant);
  const auto operation = access_word(match.str(3), Operation::atomic);
  if (!space || !operation) return std::nullopt;
  return FigureName{match.str(1), *space, *operation,
                    match[4].matched ? std::stoi(match.str(4)) : 0,
                    !match[5].matched     ? Measure::each
                    : match[5] == "total" ? Measure::total
                                          : Measure::requests};
}

/// Adds a directive to its list, or else a fault.
void parse_directive(const Node& node, LessonText& parsed) {
  const std::string text = unmarked(node.text);
  const std::vector<std::string> words = words_in(text);
  const std::string path = words.size() > 1 ? words[1] : "";
  std::string usage;
  if (words.front() == "\\snippet") {
    if (words.size() == 3) return parsed.snippets.push_back({node.line, path, words[2]});
    usage = "FILE NAME";
  } else if (words.front() == "\\lanes" || words.front() == "\\divergence") {
    const auto figure =
        figure_named(text.substr(text.find(path, words.front().size()) + path.size()));
    if (figure && figure->measure == Measure::each) {
      if (words.front() == "\\lanes") return parsed.lanes.push_back({node.line, path, *figure});
      return parsed.pictures.push_back({node.line, PictureKind::divergence, path, {}, *figure});
    }
    usage = "FILE SNIPPET SPACE OP [#N]";
  } else if (words.front() == "\\roofline" || words.front() == "\\occupancy") {
    const PictureKind kind =
        words.front() == "\\roofline" ? PictureKind::roofline : PictureKind::occupancy;
    if (words.size() > 2)
      return parsed.pictures.push_back({node.line, kind, path, {words.begin() + 2, words.end()}});
    usage = "FILE KERNEL...";
  } else if (words.front() == "\\hierarchy") {
    if (words.size() == 1) return parsed.pictures.push_back({node.line, PictureKind::hierarchy});
    usage = "alone";
  } else {
    const std::vector<std::string> folders = split(path, '/');
    if (folders.size() > 1 && folders[0] == "lessons")
      return parsed.shares.push_back({node.line, folders[1], {words.begin() + 2, words.end()}});
    if (path.starts_with("solutions/tuned/") && path.ends_with(".cu")) {
      return parsed.shares.push_back(
          {node.line, std::filesystem::path(path).stem(), {words.begin() + 2, words.end()}, true});
    }
    usage = "lessons/NN-name [KERNEL...], or solutions/tuned/NN-name.cu [OTHER...]";
  }
  parsed.faults.push_back({node.line, fmt::format("write {} {}", words.front(), usage)});
}

/// A paragraph or the like as one string, with a bar for each piece of code or HTML.
struct Prose {
  struct Comment {
    std::size_t offset = 0;
    const Node* node = nullptr;
  };

  std::string words;
  std::vector<int> lines;  ///< Of each byte of the words.
  std::vector<Comment> comments;

  void add(const Node& node) {
    if (markdown::is_comment(node)) comments.push_back({words.size(), &node});
    for (const Node& child : node.children) add(child);
    switch (node.type) {
      case Type::text: words += node.text; break;
      case Type::soft_break:
      case Type::line_break: words += '\n'; break;
      case Type::emphasis:
      case Type::strong: break;
      default: words += '|';
    }
    lines.resize(words.size(), node.line);
  }
};

void parse_numbers(const Node& block, LessonText& parsed) {
  static const std::regex number_pattern(
      R"(\b(\d+(?:,\d{3})*(?:\.\d+)?)\b(\s+(?:sector|wavefront|request)s?\b)?)");
  Prose prose;
  prose.add(block);
  const std::string& words = prose.words;
  const std::vector<std::smatch> numbers(
      std::sregex_iterator(words.begin(), words.end(), number_pattern), {});
  std::set<const std::smatch*> held;
  for (const auto& [offset, comment] : prose.comments) {
    const std::smatch* last = nullptr;
    for (const std::smatch& number : numbers) {
      if (std::cmp_less(number.position(), offset)) last = &number;
    }
    const std::string inside = comment->text.substr(std::strlen("<!--"));
    const auto figure = figure_named(inside.substr(0, inside.rfind("-->")));
    const bool starts_line =
        comment->type == Type::html_block || words.substr(0, offset).ends_with('\n');
    if (!figure && starts_line) continue;  // A note by the author.
    held.insert(last);
    const auto fault = [&, line = comment->line](std::string message) {
      parsed.faults.push_back({line, std::move(message)});
    };
    if (!figure) {
      fault("write <!-- SNIPPET SPACE OP [#N] [requests|total] -->");
    } else if (starts_line) {
      fault("a comment must not start a line, where it would end the paragraph");
    } else if (last == nullptr) {
      fault(fmt::format("no number comes before <!-- {} -->", figure->text()));
    } else {
      std::string digits = last->str(1);
      std::erase(digits, ',');
      parsed.held.push_back({prose.lines[last->position()], std::stod(digits), *figure});
    }
  }
  for (const std::smatch& number : numbers) {
    if (!number[2].matched || held.contains(&number)) continue;
    parsed.faults.push_back(
        {prose.lines[number.position()],
         fmt::format("\"{}\" needs a comment that holds it, such as <!-- SNIPPET SPACE OP -->",
                     fmt::join(words_in(number.str()), " "))});
  }
}

std::vector<Question> questions_in(const LessonSource& source,
                                   const std::vector<HeldNumber>& held) {
  static const std::regex numbering(R"(^\*\*\d+\.\*\*\s*)");
  const std::vector<Node>& blocks = source.tree.children;
  std::vector<Question> questions;
  bool predicting = false;
  bool asking = false;
  for (auto block = blocks.begin(); block != blocks.end(); ++block) {
    const int end =
        block + 1 != blocks.end() ? block[1].line : static_cast<int>(source.lines.size()) + 1;
    const std::string text = source.between(block->line, end);
    std::smatch number;
    if (block->type == Type::heading) {
      if (block->level == 2) predicting = markdown::plain_text(*block) == "Predict";
      asking = false;
    } else if (predicting && block->type == Type::paragraph &&
               std::regex_search(text, number, numbering)) {
      questions.push_back({block->line, number.suffix().str(), {}, {}});
      asking = true;
    } else if (asking && block->type != Type::fold) {
      questions.back().text += text;
    } else if (asking && !block->children.empty()) {
      const int first = block->children.front().line;
      const int last = std::max(block->last_line, first + 1);
      questions.back().explanation = source.between(first, last);
      const auto answer = std::ranges::find_if(
          held, [&](const HeldNumber& one) { return one.line >= first && one.line < last; });
      if (answer != held.end()) questions.back().answer = *answer;
      asking = false;
    }
  }
  return questions;
}

}  // namespace

std::string FigureName::text() const {
  return fmt::format("{} {} {}{}{}", snippet, name(space), name(operation),
                     nth == 0 ? "" : fmt::format(" #{}", nth),
                     measure == Measure::each    ? ""
                     : measure == Measure::total ? " total"
                                                 : " requests");
}

std::string_view FigureName::unit() const {
  return measure == Measure::requests ? "request" : cost_unit(space);
}

LessonText parse_lesson_text(std::string_view source) {
  LessonSource text(source);
  LessonText parsed;
  markdown::for_each(text.tree, [&](const Node& node) {
    if (is_directive(node)) {
      parse_directive(node, parsed);
    } else if (node.type == Type::paragraph || node.type == Type::heading ||
               node.type == Type::row || node.type == Type::html_block) {
      parse_numbers(node, parsed);
    }
  });
  parsed.questions = questions_in(text, parsed.held);
  return parsed;
}

Node lesson_tree(std::string_view source, const Resolver& resolver) {
  Node tree = LessonSource(source).tree;
  markdown::for_each(tree, [&](Node& node) {
    if (!is_directive(node)) return;
    LessonText one;
    parse_directive(node, one);
    node = !one.snippets.empty()   ? resolver.snippet(one.snippets.front())
           : !one.lanes.empty()    ? resolver.lanes(one.lanes.front())
           : !one.shares.empty()   ? resolver.shares(one.shares.front())
           : !one.pictures.empty() ? resolver.picture(one.pictures.front())
                                   : resolver.malformed(one.faults.front());
  });
  return tree;
}

}  // namespace warplab
