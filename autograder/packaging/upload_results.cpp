#include "packaging/upload_results.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "model/text.hpp"
#include "report/terminal.hpp"

namespace warplab {
namespace {

/// JSON's escapes can make a text six times as long, and PrairieLearn takes 1 MiB.
constexpr std::size_t most_text_bytes = 160 << 10;

std::string shortened_text(const UploadedLesson& lesson, const UploadReport& report) {
  const std::size_t most = most_text_bytes / report.lessons.size();
  if (lesson.text.size() <= most) return lesson.text;
  return lesson.text.substr(0, most) + "\n... Run ./warplab check to see the rest.\n";
}

double measured_points(const Score& score) {
  return score.max_points - score.unmeasured_points;
}

Score total_of(const UploadReport& report) {
  Score total;
  for (const UploadedLesson& lesson : report.lessons) {
    total.points += lesson.score.points;
    total.max_points += lesson.score.max_points;
    total.unmeasured_points += lesson.score.unmeasured_points;
  }
  return total;
}

std::string unmeasured_note(const Score& total) {
  return fmt::format(
      "{} could not be measured, and are neither won nor lost. The lessons below say why.",
      counted(total.unmeasured_points, "point"));
}

std::string upload_message(const UploadReport& report) {
  const Score total = total_of(report);
  std::string text =
      wrapped(fmt::format("{:g} of the {:g} points that were {} here.", total.points,
                          measured_points(total), report.counts_forecast ? "judged" : "measured"),
              0);
  if (total.unmeasured_points > 0) text += '\n' + wrapped(unmeasured_note(total), 0);
  if (report.counts_forecast) {
    text += '\n' + wrapped(
                       "This machine has no GPU. The points for bandwidth come from a forecast, "
                       "which is an estimate.",
                       0);
  } else if (report.bandwidth_points > 0) {
    text += '\n' + wrapped(fmt::format("This machine has no GPU. Bandwidth is timed later, for "
                                       "each answer that is correct and safe. It is worth up to "
                                       "{} more, which this score leaves out.",
                                       counted(report.bandwidth_points, "point")),
                           0);
  }
  for (const std::string& note : report.notes) text += '\n' + wrapped(note, 0);
  return text;
}

std::string test_name(const UploadedLesson& lesson) {
  const double unmeasured = lesson.score.unmeasured_points;
  return unmeasured > 0
             ? fmt::format("{} ({} not measured)", lesson.title, counted(unmeasured, "point"))
             : lesson.title;
}

Json gradescope_results(const UploadReport& report) {
  Json tests = Json::array();
  for (const UploadedLesson& lesson : report.lessons) {
    Json test{{"name", test_name(lesson)}, {"output", shortened_text(lesson, report)}};
    if (measured_points(lesson.score) > 0)
      test.update({{"score", lesson.score.points}, {"max_score", measured_points(lesson.score)}});
    tests.push_back(test);
  }
  return {{"score", total_of(report).points}, {"output", upload_message(report)},
          {"output_format", "text"},          {"test_output_format", "text"},
          {"test_name_format", "text"},       {"tests", tests}};
}

Json prairielearn_results(const UploadReport& report) {
  const Score total = total_of(report);
  Json results{{"gradable", false}, {"message", upload_message(report)}, {"tests", Json::array()}};
  for (const UploadedLesson& lesson : report.lessons) {
    results["tests"].push_back({{"name", test_name(lesson)},
                                {"points", lesson.score.points},
                                {"max_points", measured_points(lesson.score)},
                                {"output", shortened_text(lesson, report)}});
  }
  if (std::ranges::all_of(report.lessons, &UploadedLesson::missing)) {
    results["format_errors"] = "The upload has no answer in it.";
  } else if (total.unmeasured_points > 0) {
    results["format_errors"] =
        unmeasured_note(total) + " Upload again without that file to have the others scored.";
  } else {
    results["gradable"] = true;
    results["score"] = total.max_points > 0 ? total.points / total.max_points : 0;
  }
  return results;
}

}  // namespace

UploadPlatform upload_platform_named(const std::string& text) {
  if (text == "gradescope") return UploadPlatform::gradescope;
  if (text == "prairielearn") return UploadPlatform::prairielearn;
  throw Error("the platform is gradescope or prairielearn, not '{}'", text);
}

Json upload_results(UploadPlatform platform, const UploadReport& report) {
  return platform == UploadPlatform::gradescope ? gradescope_results(report)
                                                : prairielearn_results(report);
}

}  // namespace warplab
