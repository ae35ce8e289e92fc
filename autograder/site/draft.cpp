#include "site/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "course/lesson_text.hpp"
#include "course/snippet.hpp"
#include "grading/example_figures.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "report/html.hpp"
#include "report/lane_picture.hpp"
#include "site/request_picture.hpp"
#include "site/share_figure.hpp"

namespace warplab {
namespace {

std::string folded(MarkdownPage& page, std::string_view summary, const std::string& body) {
  const std::string opening =
      page.block(fmt::format("<details><summary>{}</summary>\n", html_text(summary)));
  return opening + body + page.block("</details>\n");
}

/// Where the section "The exercise" ends, or else the text.
std::size_t end_of_exercise(const std::string& markdown) {
  const std::size_t start = markdown.find("\n## The exercise");
  if (start == std::string::npos) return markdown.size();
  return std::min(markdown.find("\n## ", start + 1), markdown.size());
}

}  // namespace

Draft::Draft(const std::vector<Page>& pages, const Page& page, std::string stylesheet)
    : pages_(pages),
      page_(page),
      stylesheet_(std::move(stylesheet)),
      markdown_(
          [this](const std::string& target, bool image) { return address_of(target, image); }) {
  const std::string text = resolved(page.text);
  const std::size_t cut = end_of_exercise(text);
  for_doxygen_ = markdown_.for_doxygen(text.substr(0, cut));
  if (page.lesson != nullptr) for_doxygen_ += exercise_aids();
  for_doxygen_ += markdown_.for_doxygen(text.substr(cut));
}

std::string Draft::address_of(const std::string& target, bool image) {
  const bool outside = target.starts_with("https://") || target.starts_with("http://");
  if (outside || target.starts_with('#')) return image ? "" : target;  // The site fetches nothing.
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

std::string Draft::resolved(std::string_view markdown) {
  ExampleFigures figures(page_.root);
  // A handout may lack the lesson that a directive draws on.
  const auto from_example = [&](const auto& directive, const auto& draw) -> std::string {
    const std::filesystem::path folder = directive.file.parent_path();
    if (page_.lesson == nullptr && !exists(page_.root / folder)) {
      lacking_.insert(directive.file);
      return markdown_.block(
          fmt::format(R"(<p class="unmeasured">This copy of the course does not have {}.</p>)",
                      html_text(folder.string())));
    }
    try {
      return draw();
    } catch (const Error& error) {
      throw Error("{}:{}: {}", page_.source.string(), directive.line, error.what());
    }
  };
  const auto snippet = [&](const SnippetDirective& directive) {
    return from_example(directive, [&] {
      return "````cpp\n" + read_snippet(page_.root / directive.file, directive.name).code +
             "````\n";
    });
  };
  const auto lanes = [&](const LanesDirective& directive) {
    return from_example(directive, [&] {
      const FigureName& figure = directive.figure;
      const Example example = figures.costliest_request(directive.file, figure);
      const std::string access =
          fmt::format("A {} {} in", name(figure.space), name(figure.operation));
      const std::string cost = counted(example.cost, cost_unit(figure.space));
      std::string stem = directive.file.parent_path().filename().string() + ' ' + figure.text();
      std::erase(stem, '#');
      const std::string file = site_name(stem) + ".svg";
      files_[file] = svg::document(request_picture(example),
                                   fmt::format("{} {}: {}", access, figure.snippet, cost),
                                   example_summary(example), stylesheet_);
      return markdown_.block(
          request_figure(example,
                         fmt::format("{} <code>{}</code> ({}): <strong>{}</strong>", access,
                                     html_text(figure.snippet), html_text(example.warp), cost),
                         file));
    });
  };
  const auto shares = [&](const SharesDirective& directive) {
    return markdown_.block(share_figure(page_.root, directive));
  };
  const auto fold = [&](const std::string& summary, const std::string& body) {
    return folded(markdown_, summary, body);
  };
  for (const TextFault& fault : parse_lesson_text(markdown).faults) {
    // The other faults are in held numbers, which are for `verify` to judge.
    if (trimmed(split(markdown, '\n')[fault.line - 1]).starts_with('\\'))
      throw Error("{}:{}: {}", page_.source.string(), fault.line, fault.message);
  }
  return rewritten(markdown, {snippet, lanes, shares, fold});
}

std::string Draft::exercise_aids() {
  const Lesson& lesson = *page_.lesson;
  const bool has_example = exists(lesson.folder() / "example.cu");
  std::string text =
      fmt::format("\nThe reference has the exact contract of \\ref {0}() \"{0}\"", lesson.function);
  text += markdown_.for_doxygen(
      has_example ? ". The kernels above are from [this lesson's example](example.cu).\n" : ".\n");
  for (std::size_t at = 0; at < lesson.hints.size(); ++at) {
    // A hint is plain text, in which a star is a product.
    const std::string hint = markdown_.block("<p>" + html_text(lesson.hints[at]) + "</p>");
    text += markdown_.for_doxygen(
        folded(markdown_, fmt::format("Hint {} of {}", at + 1, lesson.hints.size()), hint));
  }
  return text;
}

std::string Draft::finished(std::string_view html) const {
  constexpr std::size_t few_sections = 3;
  std::string items;
  for (const Section& section : markdown_.sections()) {
    items +=
        fmt::format("<li><a href=\"#{}\">{}</a></li>\n", section.anchor, html_text(section.title));
  }
  const std::string contents = markdown_.sections().size() <= few_sections
                                   ? ""
                                   : fmt::format(
                                         "<details class=\"sections\"><summary>On this "
                                         "page</summary>\n<ul>\n{}</ul></details>\n",
                                         items);
  return contents + markdown_.restored(html);
}

}  // namespace warplab
