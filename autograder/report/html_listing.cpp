#include "report/html_listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "model/json.hpp"
#include "model/text.hpp"
#include "report/bank_turns.hpp"
#include "report/html.hpp"
#include "report/lane_picture.hpp"
#include "report/terminal.hpp"

namespace warplab {
namespace {

constexpr int context_lines = 3;
constexpr std::uint64_t shades = 4;

std::vector<std::string> listed_lines(std::istream&& stream) {
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  if (!lines.empty() && lines[0].starts_with(utf8_bom)) lines[0].erase(0, utf8_bom.size());
  return lines;
}

/// No lines if the file cannot be read: a `#line` directive can name anything.
std::vector<std::string> lines_of_file(const std::string& name) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(name, ignored)) return {};
  return listed_lines(std::ifstream(name));
}

std::string cost_tag(const LineCost& cost) {
  return fmt::format(R"(<span class="tag">{}: {}{}, {:.1f}&times; ideal</span>)",
                     name(cost.operation), cost.upper_bound ? "&le; " : "",
                     counted(static_cast<double>(cost.traffic.cost), cost_unit(cost.space)),
                     cost.traffic.ratio());
}

std::string worst_request_figure(const LineCost& cost) {
  return request_figure(
      cost.worst,
      fmt::format("<b>{} {}</b>, {}. The worst is in {}.", name(cost.space), name(cost.operation),
                  counted(static_cast<double>(cost.traffic.requests), "request"),
                  html_text(cost.worst.warp)));
}

}  // namespace

std::string request_figure(const Example& example, const std::string& caption) {
  Json request = example;
  request["phases"] = phases_of(example);
  request["sharing"] = shares_words(example);
  return fmt::format(R"(<figure data-request="{}"><figcaption>{} {}</figcaption></figure>)",
                     html_text(dump(request)), caption, html_text(example_summary(example)));
}

Listing::Listing(const Explanation& explanation,
                 const std::vector<std::filesystem::path>& sources) {
  for (const auto& source : sources)
    file_named(std::filesystem::absolute(source).lexically_normal()).whole = true;
  add_lines(explanation);
}

Listing::Listing(const Explanation& explanation, const std::string& name, const std::string& text,
                 std::size_t index) {
  files_[name] = {index, true, listed_lines(std::istringstream(text))};
  add_lines(explanation);
}

void Listing::add_lines(const Explanation& explanation) {
  for (const LineCost& cost : explanation.lines) {
    Line& line = file_named(cost.where.file).lines[cost.where.line];
    line.costs.push_back(&cost);
    line.cost += cost.traffic.cost;
    highest_cost_ = std::max(highest_cost_, line.cost);
  }
  for (const Finding& finding : explanation.findings) {
    for (const SourceLine& place : {finding.where, finding.other}) {
      if (place.line == 0) continue;
      Line& line = file_named(place.file).lines[place.line];
      (finding.advice ? line.advice : line.faults).insert(finding.kind);
    }
  }
}

Listing::File& Listing::file_named(const std::string& name) {
  const auto [entry, fresh] = files_.try_emplace(name, File{files_.size()});
  if (fresh) entry->second.text = lines_of_file(name);
  return entry->second;
}

std::string Listing::File::code(int line) const {
  return fmt::format(R"(<span class="number">{}</span><code>{}</code>)", line,
                     line >= 1 && line <= std::ssize(text) ? html_text(text[line - 1]) : "");
}

std::set<int> Listing::File::shown_lines() const {
  std::set<int> shown;
  for (const auto& [number, line] : lines) shown.insert(number);
  for (int number = 1; number <= std::ssize(text); ++number) {
    const auto near = lines.lower_bound(number - context_lines);
    if (whole || (near != lines.end() && near->first <= number + context_lines))
      shown.insert(number);
  }
  return shown;
}

std::string Listing::link(const SourceLine& place) const {
  const auto file = files_.find(place.file);
  std::string text = html_text(place_text(place));
  if (file == files_.end() || !file->second.lines.contains(place.line)) return text;
  return fmt::format(R"(<a href="#f{}-{}">{}</a>)", file->second.index, place.line, text);
}

std::string Listing::quote(const SourceLine& place) const {
  if (place.line == 0) return {};
  return fmt::format(R"(<div class="row">{}</div>)", files_.at(place.file).code(place.line));
}

std::string Listing::row(const File& file, int number) const {
  const auto found = file.lines.find(number);
  if (found == file.lines.end())
    return fmt::format(R"(<div class="row">{}</div>)", file.code(number));
  const Line& line = found->second;
  std::string tags;
  std::string figures;
  for (const Kind kind : line.faults)
    tags += fmt::format(R"(<span class="tag fault">{}</span>)", name(kind));
  for (const Kind kind : line.advice)
    tags += fmt::format(R"(<span class="tag advice">{}</span>)", name(kind));
  for (const LineCost* cost : line.costs) {
    tags += cost_tag(*cost);
    figures += worst_request_figure(*cost);
  }
  const std::string content =
      fmt::format(R"({}<span class="tags">{}</span>)", file.code(number), tags);
  if (figures.empty())
    return fmt::format(R"(<div class="row" id="f{}-{}">{}</div>)", file.index, number, content);
  return fmt::format(
      R"(<details id="f{}-{}"><summary class="row shade{}">{}</summary>{}</details>)", file.index,
      number, (line.cost * shades + highest_cost_ - 1) / highest_cost_, content, figures);
}

std::string Listing::html() const {
  std::map<std::size_t, std::string> sections;
  for (const auto& [name, file] : files_) {
    std::string& section = sections[file.index];
    section = fmt::format("<h3>{}</h3>\n<div class=\"code\">\n", html_text(short_path(name)));
    int previous = 0;
    for (const int number : file.shown_lines()) {
      if (number - previous > 1) section += R"(<div class="row number">&vellip;</div>)";
      section += row(file, number) + '\n';
      previous = number;
    }
    section += "</div>\n";
  }
  std::string all;
  for (const auto& [index, section] : sections) all += section;
  return all;
}

}  // namespace warplab
