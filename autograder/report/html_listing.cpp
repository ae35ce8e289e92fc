#include "report/html_listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "model/text.hpp"
#include "report/bank_turns.hpp"
#include "report/finding_text.hpp"
#include "report/lane_picture.hpp"
#include "report/terminal.hpp"
#include "report/wrong_picture.hpp"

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

Json cost_values(const LineCost& cost) {
  return {{"space", name(cost.space)},
          {"operation", name(cost.operation)},
          {"array", cost.array},
          {"retries", cost.retries ? retries_text(cost) : ""},
          {"upper_bound", cost.upper_bound},
          {"cost", counted(static_cast<double>(cost.traffic.cost), cost_unit(cost.space))},
          {"ratio", fmt::format("{:.1f}", cost.traffic.ratio())},
          {"requests", counted(static_cast<double>(cost.traffic.requests), "request")},
          {"worst", request_values(cost.worst)}};
}

}  // namespace

Json prose_values(std::string_view text) {
  std::vector<std::string> pieces = split(text, '`');
  if (pieces.size() % 2 == 0) pieces = {std::string(text)};
  Json values;
  for (const std::string& piece : pieces)
    values.push_back({{"text", piece}, {"is_code", values.size() % 2 == 1}});
  return values;
}

Json request_values(const Example& example) {
  Json request = example;
  request["phases"] = phases_of(example);
  request["sharing"] = shares_words(example);
  return {
      {"request", dump(request)}, {"warp", example.warp}, {"summary", example_summary(example)}};
}

Listing::Listing(const Explanation& explanation, const std::vector<std::filesystem::path>& sources,
                 std::size_t files_before)
    : files_before_(files_before) {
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
  for (const Finding& finding : explanation.findings) add_finding(finding);
  for (const KernelProfile& kernel : explanation.kernels) {
    for (const Finding& advice : kernel.advice) add_finding(advice);
    if (const SourceLine& place = kernel.limit_line; place.line != 0)
      file_named(place.file).lines[place.line].limits.insert(kernel.limit);
  }
}

void Listing::add_finding(const Finding& finding) {
  for (const SourceLine& place : {finding.where, finding.other}) {
    if (place.line == 0) continue;
    Line& line = file_named(place.file).lines[place.line];
    (finding.advice ? line.advice : line.faults).insert(finding.kind);
  }
}

Listing::File& Listing::file_named(const std::string& name) {
  const auto [entry, fresh] = files_.try_emplace(name, File{files_before_ + files_.size()});
  if (fresh) entry->second.text = lines_of_file(name);
  return entry->second;
}

std::string Listing::File::anchor(int line) const {
  return lines.contains(line) ? fmt::format("f{}-{}", index, line) : "";
}

Json Listing::File::code(int line) const {
  return {{"number", line}, {"code", line >= 1 && line <= std::ssize(text) ? text[line - 1] : ""}};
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

Json Listing::place_values(const SourceLine& place) const {
  if (place.line == 0) return {};
  const auto file = files_.find(place.file);
  return {{"place", place_text(place)},
          {"anchor", file == files_.end() ? "" : file->second.anchor(place.line)}};
}

Json Listing::finding_values(const Finding& finding) const {
  Json quoted;
  for (const SourceLine& place : std::set{finding.where, finding.other}) {
    if (place.line != 0) quoted.push_back(files_.at(place.file).code(place.line));
  }
  const auto file = files_.find(finding.where.file);
  return {{"kind", name(finding.kind)},
          {"is_advice", finding.advice},
          {"place", place_text(finding.where)},
          {"anchor", file == files_.end() ? "" : file->second.anchor(finding.where.line)},
          {"quoted", quoted},
          {"sentence", prose_values(finding_sentence(finding))},
          {"detail", finding.detail},
          {"map", finding.map ? wrong_map_values(*finding.map) : Json()},
          {"suggestion", prose_values(finding.suggestion)}};
}

Json Listing::row(const File& file, int number) const {
  Json values = file.code(number);
  const auto found = file.lines.find(number);
  if (found == file.lines.end()) return values;
  const Line& line = found->second;
  values["anchor"] = file.anchor(number);
  values["shade"] = (line.cost * shades + highest_cost_ - 1) / highest_cost_;
  for (const Kind kind : line.faults) values["fault_tags"].push_back(name(kind));
  for (const Kind kind : line.advice) values["advice_tags"].push_back(name(kind));
  for (const Limit limit : line.limits) values["limit_tags"].push_back(name(limit));
  for (const LineCost* cost : line.costs) values["costs"].push_back(cost_values(*cost));
  return values;
}

Json Listing::values() const {
  std::map<std::size_t, Json> by_index;
  for (const auto& [name, file] : files_) {
    Json rows;
    int previous = 0;
    for (const int number : file.shown_lines()) {
      rows.push_back(row(file, number));
      rows.back()["after_gap"] = number - previous > 1;
      previous = number;
    }
    by_index[file.index] = {{"file", short_path(name)}, {"rows", std::move(rows)}};
  }
  Json files;
  for (auto& [index, file] : by_index) files.push_back(std::move(file));
  return files;
}

}  // namespace warplab
