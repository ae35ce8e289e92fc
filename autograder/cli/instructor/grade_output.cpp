#include "cli/instructor/grade_output.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "model/text.hpp"
#include "report/check_text.hpp"

namespace warplab::cli {

void BatchProgress::show(std::size_t done, const std::string& remark) {
  std::string text =
      fmt::format("checked {} of {}", grouped(done), counted(static_cast<double>(total_), "file"));
  if (!remark.empty()) {
    text += "; " + remark;
  } else if (done != 0 && done < total_) {
    const auto left = (std::chrono::steady_clock::now() - start_) / done * (total_ - done);
    text +=
        fmt::format("; about {} min left", std::chrono::ceil<std::chrono::minutes>(left).count());
  }
  line_.show(text);
  if (isatty(STDERR_FILENO) != 0 || total_ == 0 || 10 * done / total_ <= tenths_) return;
  tenths_ = 10 * done / total_;
  fmt::print(stderr, "{}\n", printable(text));
}

void print_array_troubles(const ArrayOutcome& outcome, std::size_t files) {
  constexpr std::size_t most_lines = 3;
  if (const std::size_t left = files - outcome.done; left != 0) {
    fmt::print(
        stderr, "{}",
        wrapped(fmt::format("The Slurm job has ended with {} left, which the same command "
                            "will take up. The logs are in {}",
                            counted(static_cast<double>(left), "file"), short_path(outcome.logs)),
                0));
  }
  for (const std::string& line : outcome.complaints | std::views::take(most_lines))
    fmt::print(stderr, "{}", wrapped(line, 4));
}

void print_class_summary(const Grading& grading, const ClassSummary& summary, std::size_t checked) {
  const auto say = [](const std::string& text) { fmt::print("{}", wrapped(text, 0)); };
  const auto number = [](std::size_t count, std::string_view noun) {
    return counted(static_cast<double>(count), noun);
  };
  say(fmt::format("{}: {} from {}, {} with a mark. This run checked {}.", grading.assignment.title,
                  number(summary.students, "student"), platform_name(grading.intake.platform),
                  grouped(summary.marked), number(checked, "file")));
  const GradeFolder& folder = grading.folder;
  fmt::print("\nIn {}:\n", short_path(folder.root));
  const auto list = [](const std::filesystem::path& file, std::string_view what) {
    fmt::print("{}", wrapped(what, 24, fmt::format("  {:22}", file.filename().string())));
  };
  list(folder.class_page(), "the class at a glance; start here");
  list(folder.marks(), "the marks, and results.json for scripts");
  for (const auto& [file, what] : summary.uploads) list(file, what);
  list(folder.feedback_zip(), "each student's page, named for upload");
  list(folder.adjustments(), "yours, for extensions and marks changed by hand");
  if (summary.copies != 0) {
    fmt::print("\nclass.html shows {} of possible copying. No mark depends on that.\n",
               number(summary.copies, "case"));
  }

  if (summary.concerns.empty() && summary.attention.empty()) return;
  fmt::print("\n{}\n", Style::of(stdout).paint(Tone::doubtful, "Needs your attention:"));
  constexpr std::size_t most_of_a_kind = 5;
  std::size_t more = 0;
  for (const std::vector<std::string>* lines : {&summary.concerns, &summary.attention}) {
    for (const std::string& text : *lines | std::views::take(most_of_a_kind))
      fmt::print("{}", wrapped(text, 4, "  - "));
    more += lines->size() - std::min(lines->size(), most_of_a_kind);
  }
  if (more != 0) fmt::print("  ... and {} more in class.html\n", grouped(more));
}

void print_replay(const Replay& replay, const Lesson& lesson, const Submission& student) {
  const Style style = Style::of(stdout);
  fmt::print("\n{}\n", style.paint(Tone::strong, lesson_heading(lesson)));
  if (!replay.mark.answer) {
    fmt::print("{}",
               wrapped("There is no file to check. " + student.missing.at(lesson.name).reason, 0));
    return;
  }
  // Findings name the file alone, and their lines are quoted from the working folder.
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(std::filesystem::path(replay.mark.answer->file).parent_path());
  const std::string text = check_text(within_own_file(replay.mark.result), style,
                                      [](const Finding&) { return std::string(); });
  std::filesystem::current_path(before);
  fmt::print("{}\nSHA-256 {}\n\n{}{}", printable(student.files.at(lesson.name).original),
             replay.mark.answer->sha256, text,
             wrapped(fmt::format("{}", fmt::join(replay.remarks, " ")), 0));
  std::fflush(stdout);
}

}  // namespace warplab::cli
