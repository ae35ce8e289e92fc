#include "packaging/platform_package.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <regex>

#include "classroom/formats/digest.hpp"
#include "model/json.hpp"
#include "packaging/containers.hpp"
#include "packaging/course_files.hpp"
#include "report/html.hpp"

namespace warplab {
namespace {

/// The run script ends the program this long before the platform would, and the program stops
/// checking twice as long before.
constexpr int spare_seconds = 15;

Blanks run_blanks(int limit_seconds, const PackageOptions& options) {
  return {{"kill_seconds", std::to_string(limit_seconds - spare_seconds)},
          {"options", fmt::format("--seconds {}{}{}", limit_seconds - 2 * spare_seconds,
                                  options.allow_no_sandbox ? " --no-sandbox" : "",
                                  options.count_forecast ? " --count-unmeasured forecast" : "")}};
}

/// PrairieLearn knows a question by this, so a second export must give the same.
std::string uuid_for(const std::string& name) {
  const std::string hex = sha256(name);
  return fmt::format("{}-{}-4{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                     hex.substr(15, 3), hex.substr(18, 12));
}

Json question_info(const Assignment& assignment, const std::string& image, int timeout) {
  return {{"uuid", uuid_for(question_name(assignment))},
          {"title", assignment.title},
          {"topic", "CUDA"},
          {"type", "v3"},
          {"singleVariant", true},
          {"gradingMethod", "External"},
          {"externalGradingOptions",
           {{"enabled", true},
            {"image", image},
            {"entrypoint", "/grade/tests/run"},
            {"timeout", timeout}}}};
}

/// question.html is a Mustache template, in which braces would not stay text.
std::string question_lessons(const Assignment& assignment) {
  Json lessons;
  for (const Lesson& lesson : assignment.lessons)
    lessons.push_back({{"number", lesson.number}, {"title", lesson.title}, {"name", lesson.name}});
  const std::string list = render_html("classroom/question_lessons.html", lessons);
  return std::regex_replace(list, std::regex(R"(\{)"), "&#123;");
}

}  // namespace

FileSet gradescope_package(const Course& course, const Assignment& assignment,
                           const PackageOptions& options) {
  FileSet files =
      from_templates("gradescope", run_blanks(gradescope_container(assignment).seconds, options));
  files.merge(inside("course", buildable_course(course, assignment, assignment.lessons)));
  return files;
}

FileSet prairielearn_package(const Course& course, const Assignment& assignment,
                             const PackageOptions& options) {
  const std::string name = question_name(assignment);
  const int timeout = prairielearn_container(assignment).seconds;
  std::vector<std::string> file_names;
  file_names.reserve(assignment.lessons.size());
  for (const Lesson& lesson : assignment.lessons) file_names.push_back(lesson.name + ".cu");
  Blanks blanks = run_blanks(timeout, options);
  blanks.insert(
      {{"question", name},
       {"bandwidth", options.count_forecast
                         ? "scored by a forecast, which is an estimate"
                         : "timed later, on a GPU, so this score leaves those points out"},
       {"lessons", question_lessons(assignment)},
       {"files", fmt::format("{}", fmt::join(file_names, ", "))}});
  FileSet files = from_templates("prairielearn", blanks);
  const std::string image = options.image.empty() ? name : options.image;
  files.merge(inside("questions/" + name,
                     {{"info.json", dump(question_info(assignment, image, timeout), 2) + '\n'},
                      {"tests/assignment.toml", assignment_text(assignment)}}));
  files.merge(inside("image/course", buildable_course(course, assignment, assignment.lessons)));
  return files;
}

std::string question_name(const Assignment& assignment) {
  constexpr std::size_t longest = 60;
  std::string name = "warplab-";
  for (const unsigned char letter : assignment.title.substr(0, longest)) {
    if (std::isalnum(letter) != 0) {
      name += static_cast<char>(std::tolower(letter));
    } else if (name.back() != '-') {
      name += '-';
    }
  }
  if (name.back() == '-') name.pop_back();
  // Two titles may differ only in what the name has lost.
  const bool whole =
      assignment.title.size() <= longest &&
      std::ranges::all_of(assignment.title, [](unsigned char letter) { return letter < 0x80; });
  return whole ? name : name + '-' + sha256(assignment.title).substr(0, 6);
}

Points without_bandwidth(Points points) {
  points.at(static_cast<std::size_t>(Check::bandwidth)) = 0;
  return points;
}

double points_without_gpu(const Assignment& assignment) {
  double sum = 0;
  for (const auto& entry : assignment.terms) sum += total(without_bandwidth(entry.second.points));
  return sum;
}

}  // namespace warplab
