#include "classroom/feedback_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "classroom/page_parts.hpp"
#include "model/file.hpp"
#include "report/finding_html.hpp"
#include "report/html.hpp"
#include "report/lane_picture.hpp"

namespace warplab {
namespace {

constexpr std::size_t most_listed_bytes = 128 << 10;
constexpr std::size_t most_findings_of_a_check = 10;

std::string points_of(const Score& score) {
  return fmt::format("{} of {}", points_text(score.points), points_text(score.max_points));
}

std::string overview_html(const StudentMarks& marks, const Assignment& assignment) {
  const bool any_unmeasured = marks.score.unmeasured_points > 0;
  std::string rows;
  for (std::size_t at = 0; at < marks.lessons.size(); ++at) {
    const Score& score = marks.lessons[at].result.score;
    std::vector<std::string> cells{fmt::format(R"(<a href="#lesson{}">{}</a>)", at,
                                               html_text(lesson_heading(assignment.lessons[at]))),
                                   points_of(score)};
    if (any_unmeasured) cells.push_back(points_text(score.unmeasured_points));
    rows += table_row(cells);
  }
  std::vector<std::string> headings{"Lesson", "Points"};
  if (any_unmeasured) headings.emplace_back("Not measured");
  return table_html(headings, rows);
}

std::string checks_html(const LessonResult& result, const Points& worth) {
  std::string rows;
  for (const Check check : all_checks) {
    rows += table_row({std::string(name(check)),
                       fmt::format(R"(<span class="{0}">{0}</span>)", name(result[check].status)),
                       points_text(worth.at(static_cast<std::size_t>(check))),
                       prose_html(result[check].summary)});
  }
  return table_html({"Check", "Verdict", "Worth", ""}, rows, "");
}

/// Some platforms show a page without running its script.
std::string lanes_html(const Example& example) {
  return fmt::format(
      "<details open><summary>The lanes of one request</summary>{}"
      "<noscript>{}</noscript></details>",
      request_figure(example, fmt::format("In {}.", html_text(example.warp))),
      verbatim_html(lane_picture(example, 0)));
}

std::string findings_html(const std::vector<Finding>& findings, const Listing& listing,
                          const Lesson& lesson) {
  std::string html;
  for (Finding finding : findings) {
    if (lesson.reading.contains(finding.kind)) {
      finding.suggestion +=
          fmt::format(" Read \"{}\" in lesson {}.", lesson.reading.at(finding.kind), lesson.number);
    }
    html += finding_html(finding, listing, finding.example ? lanes_html(*finding.example) : "");
  }
  return html;
}

std::string provenance_html(const LessonMark& mark, const Submission& student) {
  std::string text =
      fmt::format("Handed in as {}, with SHA-256 {}.",
                  student.files.at(mark.result.lesson).original, mark.answer->sha256);
  if (!mark.unchecked) {
    text += fmt::format(" Checked with --seed {} by warplab {} and nvcc {}, {}.", mark.result.seed,
                        mark.record->tools.warplab, mark.record->tools.nvcc,
                        mark.result.gpu ? "on the " + *mark.result.gpu : "with no GPU");
  }
  return fmt::format(R"(<p class="faint">{}</p>)", html_text(text));
}

std::string answer_html(const LessonMark& mark, const Lesson& lesson, std::size_t index) {
  const LessonResult result = within_own_file(mark.result);
  Explanation shown{.lines = result.lines};
  for (const CheckResult& check : result.checks) {
    const std::size_t count = std::min(check.findings.size(), most_findings_of_a_check);
    shown.findings.insert(shown.findings.end(), check.findings.begin(),
                          check.findings.begin() + static_cast<std::ptrdiff_t>(count));
  }
  const std::string source = read_file(mark.answer->file);
  const Listing listing(shown, result.file, source.substr(0, most_listed_bytes), index);
  std::string html = findings_html(shown.findings, listing, lesson);
  if (!result.printed.empty())
    html += "<h3>What your code printed</h3>\n" + verbatim_html(result.printed);
  html += listing.html();
  if (source.size() > most_listed_bytes)
    html += fmt::format("<p>This is the first {} KiB of the file.</p>", most_listed_bytes >> 10);
  if (!shown.lines.empty())
    html += "<p>Click a shaded line to see the lanes of its costliest request.</p>\n";
  return html;
}

}  // namespace

std::string feedback_page(const StudentMarks& marks, const Submission& student,
                          const Assignment& assignment) {
  std::string body = fmt::format(
      R"(<h1>{}</h1><p class="faint">Feedback for {}</p><p class="mark">{}</p>)",
      html_text(assignment.title), html_text(student.name),
      marks.mark ? points_of({*marks.mark, marks.score.max_points}) : "No final mark yet");
  for (const std::string& sentence : mark_sentences(marks))
    body += fmt::format("<p>{}</p>\n", html_text(sentence));
  if (marks.lessons.size() > 1) body += overview_html(marks, assignment);
  for (std::size_t at = 0; at < marks.lessons.size(); ++at) {
    const Lesson& lesson = assignment.lessons[at];
    const LessonMark& mark = marks.lessons[at];
    body += fmt::format(R"(<h2 id="lesson{}">{}</h2>)", at, html_text(lesson_heading(lesson)));
    if (mark.replaced) {
      body += fmt::format("<p>{} points were given by hand. The checks gave {}.</p>\n",
                          points_of(mark.result.score), points_text(mark.replaced->points));
    }
    if (!mark.answer) {
      body += fmt::format("<p>There is no file to check. {}</p>\n",
                          html_text(student.missing.at(lesson.name).reason));
      continue;
    }
    body += checks_html(mark.result, assignment.terms.at(lesson.name).points) +
            answer_html(mark, lesson, at) + provenance_html(mark, student);
  }
  return marks_page(fmt::format("{}: {}", assignment.title, student.name), body);
}

}  // namespace warplab
