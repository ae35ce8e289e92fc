#include "site/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "authoring/example_figures.hpp"
#include "authoring/lesson_pictures.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "reading/lesson_text.hpp"
#include "reading/snippet.hpp"
#include "report/html.hpp"
#include "report/lane_picture.hpp"
#include "site/lesson_figure.hpp"
#include "site/request_picture.hpp"
#include "site/share_figure.hpp"

namespace warplab {
namespace {

using markdown::Node;
using markdown::Type;

Node markup_node(std::string html) {
  return {Type::markup, std::move(html)};
}

/// Where the section "The exercise" ends, or else the text.
auto end_of_exercise(const std::vector<Node>& blocks) {
  bool inside = false;
  for (auto block = blocks.begin(); block != blocks.end(); ++block) {
    if (block->type != Type::heading || block->level != 2) continue;
    if (inside) return block;
    inside = markdown::plain_text(*block).starts_with("The exercise");
  }
  return blocks.end();
}

/// Doxygen would obey an `endcode` in the code.
bool doxygen_colours(const Node& node) {
  return node.type == Type::code_block &&
         (node.language == "cpp" || node.language == "cuda" || node.language == "c++") &&
         !trimmed(node.text).empty() && node.text.find("endcode") == std::string::npos;
}

/// What lies between the next `start` and `end` in Doxygen's HTML. All up to there is removed.
std::string_view take_between(std::string_view& html, std::string_view start,
                              std::string_view end) {
  const std::size_t from = html.find(start);
  const std::size_t to =
      from == std::string_view::npos ? from : html.find(end, from + start.size());
  if (to == std::string_view::npos)
    throw Error("cannot make sense of a page from Doxygen: use Doxygen 1.9 to 1.18");
  const std::string_view found = html.substr(from + start.size(), to - from - start.size());
  html.remove_prefix(to);
  return found;
}

}  // namespace

Draft::Draft(const std::vector<Page>& pages, const Page& page, std::string stylesheet)
    : pages_(pages), page_(page), stylesheet_(std::move(stylesheet)), text_(resolved(page.text)) {
  if (markdown::starts_with_title(text_)) text_.children.erase(text_.children.begin());
}

std::string Draft::address_of(const std::string& target, bool image) {
  const bool outside = target.starts_with("https://") || target.starts_with("http://");
  if (outside || target.starts_with('#')) return image ? "" : target;  // The site fetches nothing.
  if (target.starts_with("mailto:")) return {};
  const std::size_t hash = std::min(target.find('#'), target.size());
  const std::filesystem::path source =
      (page_.source.parent_path() / target.substr(0, hash)).lexically_normal();
  const auto found = std::ranges::find(pages_, source, &Page::source);
  if (found != pages_.end() && !source.empty())
    return found->file + (found->part == Page::Part::front ? "" : target.substr(hash));
  if (!exists(page_.root / source)) {
    lacking_.insert(source);
  } else if (image && !source.string().starts_with("..") && source.is_relative()) {
    const std::string name =
        site_name(source.parent_path() / source.stem()) + source.extension().string();
    files_[name] = read_file(page_.root / source);
    return name;
  }
  return {};
}

Node Draft::resolved(std::string_view source) {
  ExampleFigures figures(page_.root);
  // A handout may lack the lesson that a directive draws on.
  const auto from_example = [&](const auto& directive, const auto& draw) -> Node {
    const std::filesystem::path folder = directive.file.parent_path();
    if (page_.lesson == nullptr && !exists(page_.root / folder)) {
      lacking_.insert(directive.file);
      return markup_node(render_html("site/lacking.html", folder.string()));
    }
    try {
      return draw();
    } catch (const NoProfile& reason) {
      return markup_node(render_html("site/no_picture.html", reason.what()));
    } catch (const Error& error) {
      throw Error("{}:{}: {}", page_.source.string(), directive.line, error.what());
    }
  };
  const auto snippet = [&](const SnippetDirective& directive) {
    return from_example(directive, [&] {
      return Node{.type = Type::code_block,
                  .text = read_snippet(page_.root / directive.file, directive.name).code,
                  .language = "cpp"};
    });
  };
  const auto lanes = [&](const LanesDirective& directive) {
    return from_example(directive, [&] {
      const FigureName& figure = directive.figure;
      const Example example = figures.costliest_request(directive.file, figure);
      const std::string title =
          fmt::format("A {} {} in {}: {}", name(figure.space), name(figure.operation),
                      figure.snippet, counted(example.cost, cost_unit(figure.space)));
      std::string stem = directive.file.parent_path().filename().string() + ' ' + figure.text();
      std::erase(stem, '#');
      const std::string file = site_name(stem) + ".svg";
      files_[file] =
          svg::document(request_picture(example), title, example_summary(example), stylesheet_);
      return markup_node(request_figure(example, figure.snippet, file));
    });
  };
  const auto shares = [&](const SharesDirective& directive) {
    return markup_node(share_figure(page_.root, directive));
  };
  const auto picture = [&](const PictureDirective& directive) {
    return from_example(
        directive, [&] { return markup_node(lesson_figure(lesson_picture(directive, figures))); });
  };
  // The text's other faults are in held numbers, which are for `verify` to judge.
  const auto malformed = [&](const TextFault& fault) -> Node {
    throw Error("{}:{}: {}", page_.source.string(), fault.line, fault.message);
  };
  return lesson_tree(source, {snippet, lanes, shares, picture, malformed});
}

std::string Draft::exercise_aids(std::string_view contract) {
  const Lesson& lesson = *page_.lesson;
  const bool has_example = exists(lesson.folder() / "example.cu");
  Json aids{{"function", lesson.function},
            {"contract", contract},
            {"example", has_example ? address_of("example.cu", false) : ""},
            {"hint_count", lesson.hints.size()}};
  int number = 0;
  for (const std::string& hint : lesson.hints)
    aids["hints"].push_back({{"number", ++number}, {"hint", hint}});
  return render_html("site/aids.html", aids);
}

std::string Draft::for_doxygen() {
  std::string page;
  if (page_.lesson != nullptr) page = fmt::format("\\ref {}()\n", page_.lesson->function);
  markdown::for_each(text_, [&](const Node& node) {
    if (doxygen_colours(node)) page += fmt::format("\n\\code{{.cpp}}\n{}\\endcode\n", node.text);
  });
  return page;
}

PageText Draft::finish(std::string_view from_doxygen) {
  if (page_.lesson != nullptr) {
    const std::string aids = exercise_aids(take_between(from_doxygen, "href=\"", "\""));
    text_.children.insert(end_of_exercise(text_.children), markup_node(aids));
  }
  markdown::for_each(text_, [&](Node& node) {
    if (!doxygen_colours(node)) return;
    const std::string start = R"(<div class="fragment">)";
    node = {Type::markup,
            start + std::string(take_between(from_doxygen, start, "<!-- fragment -->")),
            {{Type::text, node.text}}};
  });
  return bare_text();
}

PageText Draft::bare_text() {
  return markdown_html(
      text_, [this](const std::string& target, bool image) { return address_of(target, image); });
}

}  // namespace warplab
