#include "classroom/class_page.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "classroom/copies/side_by_side.hpp"
#include "model/text.hpp"
#include "report/html.hpp"
#include "report/html_listing.hpp"

namespace warplab {
namespace {

constexpr std::size_t leaderboard_places = 10;
constexpr std::size_t commonest_findings = 6;
constexpr int spread_bins = 10;

Json bar_values(std::string_view label, std::size_t count, std::size_t most) {
  return {{"label", label},
          {"count", count},
          {"percent", 100 * count / std::max<std::size_t>(most, 1)}};
}

Json commonest_values(const std::map<Kind, std::size_t>& students_with, std::size_t students) {
  std::vector<std::pair<Kind, std::size_t>> kinds(students_with.begin(), students_with.end());
  std::ranges::stable_sort(kinds, std::greater<>(), [](const auto& kind) { return kind.second; });
  kinds.resize(std::min(kinds.size(), commonest_findings));
  Json bars;
  for (const auto& [kind, count] : kinds) bars.push_back(bar_values(name(kind), count, students));
  return bars;
}

}  // namespace

Json student_values(const Submission& student) {
  std::string address;
  for (const unsigned char byte : student.file_name) address += fmt::format("%{:02X}", byte);
  return {{"name", student.name},
          {"id", student.id},
          {"id_differs", student.id != student.name},
          {"address", address}};
}

ClassPage::ClassPage(const Assignment& assignment)
    : assignment_(assignment), tallies_(assignment.lessons.size()) {}

void ClassPage::count(Tally& tally, const LessonMark& mark, const Json& student) {
  const LessonResult& result = mark.result;
  if (!mark.answer) {
    ++tally.missing;
    return;
  }
  tally.points += result.score.points;
  std::set<Kind> kinds;
  for (const Check check : all_checks) {
    ++tally.verdicts.at(static_cast<std::size_t>(check))[result[check].status];
    for (const Finding& finding : result[check].findings) kinds.insert(finding.kind);
  }
  for (const Kind kind : kinds) ++tally.students_with[kind];
  // An answer that breaks the lesson's rules, by calling a library for instance, is not ranked.
  if (!result.bandwidth || result[Check::efficient].status != Status::pass) return;
  tally.fastest.push_back({student, *result.bandwidth});
  std::ranges::stable_sort(tally.fastest, std::greater<>(),
                           [](const Timing& timing) { return timing.bandwidth.share; });
  tally.fastest.resize(std::min(tally.fastest.size(), leaderboard_places));
}

void ClassPage::add(const StudentMarks& marks, const Submission& student) {
  const Json who = student_values(student);
  Json points;
  bool any_open = false;
  for (std::size_t at = 0; at < tallies_.size(); ++at) {
    count(tallies_[at], marks.lessons[at], who);
    const bool open = is_open(marks.lessons[at], marks);
    points.push_back(open ? "–" : points_text(marks.lessons[at].result.score.points));
    any_open |= open;
  }
  students_.push_back({{"student", who},
                       {"points", points},
                       {"unmeasured", points_text(marks.score.unmeasured_points)},
                       {"days_late", marks.days_late},
                       {"mark", marks.mark ? points_text(*marks.mark) : ""},
                       {"notes", student.notes}});
  for (const std::string& text : marks.attention) {
    auto item = std::find_if(attention_.begin(), attention_.end(), [&](const Json& one) {
      return one.at("text").get_ref<const std::string&>() == text;
    });
    if (item == attention_.end())
      item = attention_.insert(item, Json{{"text", text}, {"prose", prose_values(text)}});
    Json& students = (*item)["who"];
    students.push_back({{"student", who}, {"follows", !students.empty()}});
  }
  any_notes_ |= !student.notes.empty();
  if (any_open && !marks.mark) return;  // Their 0 would say nothing of the class.
  totals_.push_back(marks.mark.value_or(marks.score.points * marks.share_kept));
  if (!marks.mark) ++without_mark_;
  if (const auto estimated = forecast_points(marks)) {
    students_.back()["estimated"] = points_text(*estimated);
    any_forecast_ = true;
  }
}

void ClassPage::show(const std::vector<Copy>& copies) {
  copies_ = side_by_side_values(copies);
}

std::vector<std::string> ClassPage::attention_lines() const {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> lines;
  for (const Json& item : attention_) {
    std::vector<std::string> ids;
    for (const Json& who : item.at("who")) ids.push_back(who.at("student").at("id"));
    const std::string more =
        ids.size() > most_named ? fmt::format(" and {} more", ids.size() - most_named) : "";
    ids.resize(std::min(ids.size(), most_named));
    lines.push_back(
        fmt::format("{}{}: {}", fmt::join(ids, ", "), more, item.at("text").get<std::string>()));
  }
  return lines;
}

Json ClassPage::spread_values() const {
  if (totals_.empty()) return {};
  const double most = assignment_.max_points();
  std::vector<double> sorted = totals_;
  std::ranges::sort(sorted);
  const std::size_t count = sorted.size();
  std::array<std::size_t, spread_bins + 1> bins{};  // Full marks have the last to themselves.
  for (const double total : sorted)
    ++bins.at(std::min(static_cast<int>(total * spread_bins / most + 1e-9), spread_bins));
  Json bars;
  for (int bin = spread_bins; bin >= 0; --bin) {
    std::string label = points_text(most * bin / spread_bins);
    if (bin < spread_bins) label += " to under " + points_text(most * (bin + 1) / spread_bins);
    bars.push_back(bar_values(label, bins.at(bin), std::ranges::max(bins)));
  }
  const double sum = std::accumulate(sorted.begin(), sorted.end(), 0.0);
  return {{"most", points_text(most)},
          {"mean", points_text(sum / static_cast<double>(count))},
          {"median", points_text((sorted[(count - 1) / 2] + sorted[count / 2]) / 2)},
          {"without_mark",
           without_mark_ == 0 ? "" : counted(static_cast<double>(without_mark_), "student")},
          {"bars", bars}};
}

Json ClassPage::lesson_values(const Lesson& lesson, const Tally& tally) const {
  const std::size_t files = students_.size() - tally.missing;
  Json values{
      {"number", lesson.number},
      {"heading", lesson_heading(lesson)},
      {"mean", points_text(tally.points / static_cast<double>(std::max<std::size_t>(files, 1)))},
      {"files", counted(static_cast<double>(files), "file")},
      {"missing", tally.missing},
      {"commonest", commonest_values(tally.students_with, files)}};
  for (const Check check : all_checks) {
    std::map<Status, std::size_t> counts = tally.verdicts.at(static_cast<std::size_t>(check));
    values["verdicts"].push_back({{"check", name(check)},
                                  {"pass", counts[Status::pass]},
                                  {"fail", counts[Status::fail]},
                                  {"unmeasured", counts[Status::unmeasured]},
                                  {"skipped", counts[Status::skipped]}});
  }
  int place = 0;
  for (const auto& [student, bandwidth] : tally.fastest) {
    values["fastest"].push_back({{"place", ++place},
                                 {"student", student},
                                 {"rate", rate_text(bandwidth)},
                                 {"share", fmt::format("{:.3f}", bandwidth.share)}});
  }
  return values;
}

std::string ClassPage::html(const std::vector<std::string>& concerns,
                            const std::vector<std::string>& unmatched,
                            const std::string& gpu) const {
  Json page{{"title", assignment_.title},
            {"class_size", counted(static_cast<double>(students_.size()), "student")},
            {"gpu", gpu},
            {"needs_attention", !attention_.empty() || !concerns.empty() || !unmatched.empty()},
            {"concerns", concerns},
            {"attention", attention_},
            {"unmatched", unmatched},
            {"any_forecast", any_forecast_},
            {"spread", spread_values()},
            {"students", students_},
            {"copies", copies_},
            {"any_notes", any_notes_}};
  for (std::size_t at = 0; at < tallies_.size(); ++at)
    page["lessons"].push_back(lesson_values(assignment_.lessons[at], tallies_[at]));
  return render_html("classroom/class.html", page);
}

}  // namespace warplab
