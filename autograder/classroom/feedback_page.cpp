#include "classroom/feedback_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "course/own_files.hpp"
#include "model/file.hpp"
#include "report/check_page.hpp"
#include "report/forecast_text.hpp"
#include "report/html.hpp"
#include "report/html_profile.hpp"
#include "report/lane_picture.hpp"

namespace warplab {
namespace {

constexpr std::size_t most_listed_bytes = 128 << 10;
constexpr std::size_t most_findings_of_a_check = 10;

std::string points_of(const Score& score) {
  return fmt::format("{} of {}", points_text(score.points), points_text(score.max_points));
}

Json checks_values(const LessonResult& result, const Points& worth) {
  Json checks = verdict_values(result);
  for (std::size_t at = 0; at < checks.size(); ++at)
    checks[at]["worth"] = at < worth.size() ? points_text(worth.at(at)) : "";
  return checks;
}

Json findings_values(const std::vector<Finding>& findings, const Listing& listing,
                     const Lesson& lesson) {
  Json values;
  for (Finding finding : findings) {
    if (lesson.reading.contains(finding.kind)) {
      finding.suggestion +=
          fmt::format(" Read \"{}\" in lesson {}.", lesson.reading.at(finding.kind), lesson.number);
    }
    values.push_back(listing.finding_values(finding));
    if (!finding.example) continue;
    values.back()["lanes"] = request_values(*finding.example);
    // Some platforms show a page without running its script.
    values.back()["lanes_as_text"] = lane_picture(*finding.example, 0);
  }
  return values;
}

/// As much of them as the answer leaves room for.
Json own_files_values(const Answer& answer, std::size_t room) {
  Json files = Json::array();
  const Explanation nothing;
  for (const auto& [path, text] : kept_own_files(answer.file)) {
    files.push_back(Listing(nothing, path, text.substr(0, room), 0).values().at(0));
    files.back().update({{"file", path}, {"is_cut", text.size() > room}});
    room -= std::min(room, text.size());
  }
  return files;
}

Json answer_values(const LessonMark& mark, const Lesson& lesson, std::size_t index) {
  const LessonResult result = within_own_file(mark.result);
  Explanation shown{.lines = result.lines};
  for (const CheckResult& check : result.checks) {
    const std::size_t count = std::min(check.findings.size(), most_findings_of_a_check);
    shown.findings.insert(shown.findings.end(), check.findings.begin(),
                          check.findings.begin() + static_cast<std::ptrdiff_t>(count));
  }
  const std::string source = read_file(mark.answer->file);
  const Listing listing(shown, result.file, source.substr(0, most_listed_bytes), index);
  Json values{{"findings", findings_values(shown.findings, listing, lesson)},
              {"notes", result.notes},
              {"printed", result.printed},
              {"listing", listing.values()},
              {"cut_at_kib", source.size() > most_listed_bytes ? most_listed_bytes >> 10 : 0},
              {"has_costs", !shown.lines.empty()},
              {"sha256", mark.answer->sha256}};
  values["own_files"] = own_files_values(
      *mark.answer, most_listed_bytes - std::min(source.size(), most_listed_bytes));
  if (const auto& forecast = result.forecast; shows_limit(result))
    values["limit"] = limit_values(forecast->limit, forecast->where, forecast->reason, listing);
  if (!mark.unchecked) {
    values["checked"] = {{"seed", result.seed},
                         {"warplab", mark.record->tools.warplab},
                         {"nvcc", mark.record->tools.nvcc},
                         {"gpu", result.gpu.value_or("")}};
  }
  return values;
}

}  // namespace

std::string feedback_page(const StudentMarks& marks, const Submission& student,
                          const Assignment& assignment) {
  Json page{{"title", assignment.title},
            {"student", student.name},
            {"mark", marks.mark ? points_of(shown_mark(marks)) : ""},
            {"sentences", mark_sentences(marks)},
            {"several_lessons", marks.lessons.size() > 1},
            {"any_unmeasured", marks.score.unmeasured_points > 0}};
  if (assignment.due) page["due"] = time_text(assignment.zone, *assignment.due);
  if (student.submitted) page["submitted"] = time_text(assignment.zone, *student.submitted);
  for (const auto& [name, part] : marks.situation.parts) {
    if (!part.comment.empty())
      page["comments"].push_back({{"part", name}, {"comment", part.comment}});
  }
  for (std::size_t at = 0; at < marks.lessons.size(); ++at) {
    const Lesson& lesson = assignment.lessons[at];
    const LessonMark& mark = marks.lessons[at];
    Json values{{"index", at},
                {"heading", lesson_heading(lesson)},
                {"points", is_open(mark, marks) ? "none yet" : points_of(mark.result.score)},
                {"unmeasured", points_text(mark.result.score.unmeasured_points)},
                {"replaced", mark.replaced ? points_text(mark.replaced->points) : ""}};
    if (mark.forecast_points) values["estimated"] = points_text(*mark.forecast_points);
    if (mark.answer) {
      values["checks"] = checks_values(mark.result, assignment.terms.at(lesson.name).points);
      values["answer"] = answer_values(mark, lesson, at);
      values["handed_in_as"] = student.files.at(lesson.name).original;
    } else {
      values["why_missing"] = student.missing.at(lesson.name).reason;
    }
    page["lessons"].push_back(std::move(values));
  }
  return render_html("classroom/feedback.html", page);
}

}  // namespace warplab
