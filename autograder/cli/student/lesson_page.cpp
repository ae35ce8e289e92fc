#include "cli/student/lesson_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "authoring/lesson_pictures.hpp"
#include "authoring/share_chart.hpp"
#include "cli/common/progress_line.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "reading/markdown_text.hpp"
#include "reading/picture_text.hpp"
#include "reading/snippet.hpp"
#include "report/lane_picture.hpp"

namespace warplab::cli {
namespace {

constexpr std::string_view simulating = "running the lesson's example on the simulator";

/// 0 for a page that is in no lesson's folder.
int lesson_number_of(const std::filesystem::path& page) {
  return std::atoi(page.parent_path().filename().c_str());
}

std::string fenced(const std::string& text) {
  return "````\n" + text + "````\n";
}

std::string hidden_note(const std::string& summary, int lesson) {
  if (summary != "Answer" || lesson == 0)
    return fmt::format("({} hidden. Read with `--answers` to see it.)", summary);
  return fmt::format("(Answer hidden. Try `./warplab quiz {}`, or read with `--answers`.)", lesson);
}

std::string share_bars(const ShareChart& chart, std::string_view yardstick) {
  constexpr double columns_of_a_copy = 30;
  std::size_t label_columns = 0;
  for (const ShareBar& bar : chart.bars) label_columns = std::max(label_columns, bar.label.size());
  std::string text = fmt::format("Shares of {} on the {}\n", yardstick, chart.gpu);
  for (const ShareBar& bar : chart.bars) {
    const long length = std::lround(std::clamp(bar.share, 0.0, 1.2) * columns_of_a_copy);
    text += fmt::format("{:{}}  {:.2f} {}\n", bar.label, label_columns, bar.share,
                        std::string(length, bar.role == ShareBar::Role::threshold ? '-' : '#'));
  }
  return fenced(text);
}

std::string measured_shares(const std::filesystem::path& root, const SharesDirective& directive) {
  const std::string_view yardstick = description(yardstick_of(root, directive));
  std::string text;
  for (const ShareChart& chart : share_charts(root, directive))
    text += share_bars(chart, yardstick);
  return text.empty() ? fenced(fmt::format("Shares of {}: not measured yet.\n", yardstick)) : text;
}

}  // namespace

LessonPage::LessonPage(const std::filesystem::path& root, std::filesystem::path file)
    : root_(root), file_(std::move(file)), figures_(root) {}

std::string LessonPage::text(std::string_view source, bool unfolded, const std::string& preface) {
  using markdown::parse;
  markdown::Node tree = lesson_tree(
      source,
      {.snippet =
           [&](const SnippetDirective& snippet) {
             return parse(fenced(read_snippet(root_ / snippet.file, snippet.name).code));
           },
       .lanes =
           [&](const LanesDirective& lanes) { return parse(picture(lanes.file, lanes.figure)); },
       .shares =
           [&](const SharesDirective& shares) { return parse(measured_shares(root_, shares)); },
       .picture = [&](const PictureDirective& directive) { return parse(picture(directive)); },
       .malformed =
           [](const TextFault& fault) {
             return parse(fenced(fmt::format("Line {}: {}\n", fault.line, fault.message)));
           }});
  markdown::for_each(tree, [&](markdown::Node& node) {
    if (node.type != markdown::Type::fold) return;
    if (unfolded) {
      node.children.insert(node.children.begin(), parse(fmt::format("**{}:**", node.text)));
    } else {
      node = parse(hidden_note(node.text, lesson_number_of(file_)));
    }
  });
  if (!preface.empty()) {
    tree.children.insert(tree.children.begin() + (markdown::starts_with_title(tree) ? 1 : 0),
                         {markdown::Type::paragraph, {}, {{markdown::Type::text, preface}}});
  }
  return markdown_text(tree, Style::of(stdout),
                       [&](const std::string& target) { return way_to(target); });
}

double LessonPage::figure(const std::filesystem::path& example, const FigureName& name) {
  ProgressLine progress;
  progress.show(simulating);
  return figures_.figure(example, name);
}

std::string LessonPage::picture(const std::filesystem::path& example, const FigureName& name) {
  ProgressLine progress;
  progress.show(simulating);
  try {
    const Example request = figures_.costliest_request(example, name);
    const std::string lanes = lane_picture(request, 2);
    // lane_picture() leaves room for the indent that a block of code gets.
    std::string text;
    for (const std::string& line : split(lanes, '\n')) {
      if (!line.empty()) text += line.substr(2) + '\n';
    }
    return fenced(text.empty() ? example_summary(request) + '\n' : text);
  } catch (const Error& error) {
    return fenced(fmt::format("No picture: {}\n", error.what()));
  }
}

std::string LessonPage::picture(const PictureDirective& directive) {
  ProgressLine progress;
  if (!directive.file.empty()) progress.show(simulating);
  try {
    return fenced(picture_text(lesson_picture(directive, figures_)));
  } catch (const Error& error) {
    return fenced(fmt::format("No picture: {}\n", error.what()));
  }
}

std::string LessonPage::way_to(const std::string& target) const {
  if (target.find(':') != std::string::npos) return target;
  const std::string path = target.substr(0, target.find('#'));
  if (path.empty()) return {};
  const std::filesystem::path file = (file_.parent_path() / path).lexically_normal();
  if (file.filename() == "introduction.md") return "./warplab read intro";
  if (file.filename() != "lesson.md") return short_path(file);
  return fmt::format("./warplab read {}", lesson_number_of(file));
}

}  // namespace warplab::cli
