#include "course/lesson_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "model/text.hpp"

namespace warplab {
namespace {

/// A paragraph, or one line that stands alone.
struct TextPiece {
  enum Type : std::uint8_t { prose, verbatim, heading, directive, fold_start, fold_end };

  Type type = prose;
  int line = 0;
  std::string text;  ///< Ends in a line break.

  [[nodiscard]] int line_at(std::size_t offset) const {
    return line + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
  }
};

std::vector<std::string> words_in(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

TextPiece::Type type_of_line(std::string_view line) {
  if (line.empty()) return TextPiece::verbatim;
  const std::string_view word = line.substr(0, line.find(' '));
  if (word == "\\snippet" || word == "\\lanes" || word == "\\shares") return TextPiece::directive;
  if (word.find_first_not_of('#') == std::string_view::npos) return TextPiece::heading;
  if (line.starts_with("<details") || line.starts_with("<summary>")) return TextPiece::fold_start;
  return line == "</details>" ? TextPiece::fold_end : TextPiece::prose;
}

std::vector<TextPiece> pieces_of_text(std::string_view markdown) {
  if (markdown.starts_with(utf8_bom)) markdown.remove_prefix(utf8_bom.size());
  if (markdown.ends_with('\n')) markdown.remove_suffix(1);
  std::vector<TextPiece> pieces;
  std::string fence;
  int number = 0;
  for (std::string line : split(markdown, '\n')) {
    ++number;
    if (line.ends_with('\r')) line.pop_back();
    const std::string_view bare = trimmed(line);
    TextPiece::Type type = TextPiece::verbatim;
    if (!fence.empty()) {
      if (bare.starts_with(fence)) fence.clear();
    } else if (bare.starts_with("```") || bare.starts_with("~~~")) {
      fence = bare.substr(0, bare.find_first_not_of(bare.front()));
    } else {
      type = type_of_line(bare);
    }
    const bool continues = (type == TextPiece::prose || type == TextPiece::fold_start) &&
                           !pieces.empty() && pieces.back().type == type;
    if (!continues) pieces.push_back({type, number, {}});
    pieces.back().text += line + '\n';
  }
  return pieces;
}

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
  const auto space = access_word(match.str(2), Space::local);
  const auto operation = access_word(match.str(3), Operation::atomic);
  if (!space || !operation) return std::nullopt;
  return FigureName{match.str(1), *space, *operation,
                    match[4].matched ? std::stoi(match.str(4)) : 0,
                    !match[5].matched     ? Measure::each
                    : match[5] == "total" ? Measure::total
                                          : Measure::requests};
}

/// Adds a directive to its list, or else a fault.
void parse_directive(const TextPiece& piece, LessonText& parsed) {
  const std::vector<std::string> words = words_in(piece.text);
  const std::string path = words.size() > 1 ? words[1] : "";
  std::string usage;
  if (words.front() == "\\snippet") {
    if (words.size() == 3) return parsed.snippets.push_back({piece.line, path, words[2]});
    usage = "FILE NAME";
  } else if (words.front() == "\\lanes") {
    const auto figure = figure_named(piece.text.substr(piece.text.find(path) + path.size()));
    if (figure && figure->measure == Measure::each)
      return parsed.lanes.push_back({piece.line, path, *figure});
    usage = "FILE SNIPPET SPACE OP [#N]";
  } else {
    const std::vector<std::string> folders = split(path, '/');
    if (folders.size() > 1 && folders[0] == "lessons")
      return parsed.shares.push_back({piece.line, folders[1], {words.begin() + 2, words.end()}});
    if (path.starts_with("solutions/tuned/") && path.ends_with(".cu")) {
      return parsed.shares.push_back(
          {piece.line, std::filesystem::path(path).stem(), {words.begin() + 2, words.end()}, true});
    }
    usage = "lessons/NN-name [KERNEL...], or solutions/tuned/NN-name.cu [OTHER...]";
  }
  parsed.faults.push_back({piece.line, fmt::format("write {} {}", words.front(), usage)});
}

struct TextComment {
  std::size_t start = 0;
  std::size_t size = 0;
  std::string inside;
};

/// A paragraph's comments, and its words: the same text with code, comments and the targets of
/// links blanked out.
struct ProseParts {
  std::string words;
  std::vector<TextComment> comments;
};

ProseParts parts_of_prose(const std::string& text) {
  ProseParts parts{text, {}};
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = std::string_view(text).substr(at);
    std::string_view opening = rest.substr(0, rest.find_first_not_of('`'));
    std::string_view closing = opening;
    if (rest.starts_with("<!--") || rest.starts_with("](")) {
      opening = rest.front() == '<' ? "<!--" : "](";
      closing = rest.front() == '<' ? "-->" : ")";
    }
    const std::size_t end = rest.find(closing, opening.size());
    if (opening.empty() || end == std::string_view::npos) {
      at += std::max<std::size_t>(opening.size(), 1);
      continue;
    }
    const std::size_t size = end + closing.size();
    if (opening == "<!--")
      parts.comments.push_back({at, size, text.substr(at + opening.size(), end - opening.size())});
    parts.words.replace(at, size, size, '|');
    at += size;
  }
  return parts;
}

void parse_numbers(const TextPiece& piece, LessonText& parsed) {
  static const std::regex number_pattern(
      R"(\b(\d+(?:,\d{3})*(?:\.\d+)?)\b([*\s]+(?:sector|wavefront|request)s?\b)?)");
  const ProseParts parts = parts_of_prose(piece.text);
  const std::vector<std::smatch> numbers(
      std::sregex_iterator(parts.words.begin(), parts.words.end(), number_pattern), {});
  const auto fault = [&](std::size_t offset, std::string message) {
    parsed.faults.push_back({piece.line_at(offset), std::move(message)});
  };
  std::set<const std::smatch*> held;
  for (const TextComment& comment : parts.comments) {
    const std::smatch* last = nullptr;
    for (const std::smatch& number : numbers) {
      if (std::cmp_less(number.position(), comment.start)) last = &number;
    }
    const auto figure = figure_named(comment.inside);
    const std::string_view before = std::string_view(piece.text).substr(0, comment.start);
    const bool starts_line = trimmed(before.substr(before.rfind('\n') + 1)).empty();
    if (!figure && starts_line) continue;  // A note by the author.
    held.insert(last);
    if (!figure) {
      fault(comment.start, "write <!-- SNIPPET SPACE OP [#N] [requests|total] -->");
    } else if (starts_line) {
      fault(comment.start, "a comment must not start a line, where it would end the paragraph");
    } else if (last == nullptr) {
      fault(comment.start, fmt::format("no number comes before <!-- {} -->", figure->text()));
    } else {
      std::string digits = last->str(1);
      std::erase(digits, ',');
      parsed.held.push_back({piece.line_at(last->position()), std::stod(digits), *figure});
    }
  }
  for (const std::smatch& number : numbers) {
    if (!number[2].matched || held.contains(&number)) continue;
    fault(number.position(),
          fmt::format("\"{}\" needs a comment that holds it, such as <!-- SNIPPET SPACE OP -->",
                      fmt::join(words_in(number.str()), " ")));
  }
}

std::vector<Question> questions_in(const std::vector<TextPiece>& pieces,
                                   const std::vector<HeldNumber>& held) {
  static const std::regex numbering(R"(^\*\*\d+\.\*\*\s*)");
  std::vector<Question> questions;
  bool predicting = false;
  std::string Question::*part = nullptr;
  for (const TextPiece& piece : pieces) {
    std::smatch number;
    if (piece.type == TextPiece::heading || piece.type == TextPiece::fold_end) {
      if (piece.text.starts_with("## ")) predicting = trimmed(piece.text) == "## Predict";
      part = nullptr;
    } else if (piece.type == TextPiece::fold_start) {
      if (part != nullptr) part = &Question::explanation;
    } else if (predicting && piece.type == TextPiece::prose &&
               std::regex_search(piece.text, number, numbering)) {
      questions.push_back({piece.line, number.suffix().str(), {}, {}});
      part = &Question::text;
    } else if (part != nullptr) {
      Question& question = questions.back();
      question.*part += piece.text;
      const auto first = std::ranges::find_if(held, [&](const HeldNumber& one) {
        return one.line >= piece.line && one.line < piece.line_at(piece.text.size());
      });
      if (part == &Question::explanation && !question.answer && first != held.end())
        question.answer = *first;
    }
  }
  return questions;
}

std::string without_holding_comments(std::string text) {
  const std::vector<TextComment> comments = parts_of_prose(text).comments;
  for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
    if (figure_named(comment->inside)) text.erase(comment->start, comment->size);
  }
  return text;
}

std::string rewritten_directive(const TextPiece& piece, const Rewriter& rewriter) {
  LessonText one;
  parse_directive(piece, one);
  if (!one.snippets.empty() && rewriter.snippet) return rewriter.snippet(one.snippets.front());
  if (!one.lanes.empty() && rewriter.lanes) return rewriter.lanes(one.lanes.front());
  if (!one.shares.empty() && rewriter.shares) return rewriter.shares(one.shares.front());
  return piece.text;
}

std::string summary_of_fold(const std::string& opening) {
  static const std::regex summary("<summary>(.*)</summary>");
  std::smatch match;
  return std::regex_search(opening, match, summary) ? match.str(1) : "Details";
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

LessonText parse_lesson_text(std::string_view markdown) {
  const std::vector<TextPiece> pieces = pieces_of_text(markdown);
  LessonText parsed;
  for (const TextPiece& piece : pieces) {
    if (piece.type == TextPiece::directive) parse_directive(piece, parsed);
    if (piece.type == TextPiece::prose || piece.type == TextPiece::heading)
      parse_numbers(piece, parsed);
  }
  parsed.questions = questions_in(pieces, parsed.held);
  return parsed;
}

std::string rewritten(std::string_view markdown, const Rewriter& rewriter) {
  std::string text;
  std::vector<std::pair<std::size_t, std::string>> open_folds;  // Where each starts; its summary.
  for (const TextPiece& piece : pieces_of_text(markdown)) {
    if (piece.type == TextPiece::directive) {
      text += rewritten_directive(piece, rewriter);
    } else if (piece.type == TextPiece::fold_start && rewriter.fold) {
      open_folds.emplace_back(text.size(), summary_of_fold(piece.text));
    } else if (piece.type == TextPiece::fold_end && !open_folds.empty()) {
      const auto& [start, summary] = open_folds.back();
      text = text.substr(0, start) + rewriter.fold(summary, text.substr(start));
      open_folds.pop_back();
    } else {
      text += piece.type == TextPiece::verbatim ? piece.text : without_holding_comments(piece.text);
    }
    if (!text.ends_with('\n')) text += '\n';
  }
  return text;
}

}  // namespace warplab
