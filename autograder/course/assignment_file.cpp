// An assignment's TOML file, read and written.
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>
#include <sstream>

#include "course/assignment.hpp"
#include "course/private_lessons.hpp"
#include "course/profile.hpp"
#include "course/threshold.hpp"
#include "course/toml_table.hpp"
#include "model/error.hpp"
#include "model/technique.hpp"

namespace warplab {
namespace {

namespace chrono = std::chrono;

/// The first group of `pattern` in a key's text.
std::optional<std::string> text_like(const Table& table, std::string_view key, const char* pattern,
                                     std::string_view example) {
  if (!table.entries().contains(key)) return std::nullopt;
  const std::string text = table.node(key).value_or(std::string());
  std::smatch match;
  if (text.size() > example.size() * 2 || !std::regex_match(text, match, std::regex(pattern))) {
    throw Error("line {}: write '{}' like \"{}\", with the quotes",
                table.node(key).source().begin.line, key, example);
  }
  return match[1];
}

/// `"1-4"`, `7` and `[1, "3-5", "13-gather"]` all become a list with commas.
std::string lesson_list(const toml::node& node) {
  if (node.is_integer()) return std::to_string(Table::value<int>(node));
  if (!node.is_array()) return Table::value<std::string>(node);
  std::vector<std::string> items;
  for (const toml::node& item : *node.as_array()) items.push_back(lesson_list(item));
  return fmt::format("{}", fmt::join(items, ","));
}

chrono::sys_seconds instant_of(const toml::node& node) {
  const std::optional<toml::date_time> given = node.value<toml::date_time>();
  if (!given || !given->offset) {
    throw Error(
        "write 'due' with a time and its offset from UTC, and no quotes, like "
        "2027-03-02T23:59:00-05:00");
  }
  const chrono::sys_days day = chrono::year(given->date.year) / chrono::month(given->date.month) /
                               chrono::day(given->date.day);
  return day + chrono::hours(given->time.hour) +
         chrono::minutes(given->time.minute - given->offset->minutes) +
         chrono::seconds(given->time.second);
}

toml::date_time date_time_of(chrono::sys_seconds instant, chrono::minutes offset) {
  instant += offset;
  const chrono::sys_days day = chrono::floor<chrono::days>(instant);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss time(instant - day);
  return {{static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
           static_cast<unsigned>(date.day())},
          {time.hours().count(), time.minutes().count(), time.seconds().count()},
          toml::time_offset(0, offset.count())};
}

LatePolicy read_late_policy(const toml::node& node) {
  const Table table(&node, "late", {"grace_minutes", "percent_per_day", "most_days"});
  return {chrono::minutes(number_within(table, "grace_minutes", 0, 24 * 60).value_or(0)),
          number_within(table, "percent_per_day", 0.0, 100.0).value_or(0),
          number_within(table, "most_days", 0, 1000)};
}

std::map<std::string, double> read_parts(const toml::node& node) {
  if (!node.is_table()) throw Error("write 'parts' with their points, like {{ Report = 5 }}");
  const Table table(&node, "parts", {});
  std::map<std::string, double> parts;
  for (const auto& entry : table.entries())
    parts.emplace(entry.first.str(),
                  number_within(table, entry.first.str(), 0.01, 10000.0).value_or(0));
  return parts;
}

/// Whether a lesson's own budget cannot be met without the technique.
bool budget_needs(const Budget& budget, const std::string& technique) {
  constexpr double most_bytes_of_a_scalar_request = 32 * 4;
  return std::ranges::count(budget.required, technique) != 0 ||
         (technique == name(Technique::shared_memory) && budget.through_shared.value_or(0) > 0) ||
         (technique == name(Technique::vector_access) &&
          budget.bytes_per_request.value_or(0) > most_bytes_of_a_scalar_request);
}

void refuse_contradictions(const Terms& terms, const Lesson& lesson) {
  for (const std::string& technique : terms.required) {
    if (std::ranges::count(terms.forbidden, technique) != 0)
      throw Error("'{}' is both required and forbidden in {}", technique, lesson.name);
    if (std::ranges::count(lesson.budget.forbidden, technique) != 0)
      throw Error("'{}' cannot be required, since {} forbids it", technique, lesson.name);
  }
  for (const std::string& technique : terms.forbidden) {
    if (budget_needs(lesson.budget, technique))
      throw Error("'{}' cannot be forbidden, since {} needs it", technique, lesson.name);
  }
}

/// Either key in a lesson's table takes the place of either at the top.
void set_threshold(const Table& table, Terms& terms) {
  const auto share = number_within(table, "threshold", 0.01, 2.0);
  const auto ratio = number_within(table, "threshold_of_reference", 0.01, 2.0);
  if (share && ratio) {
    throw Error("line {}: give either 'threshold' or 'threshold_of_reference', not both",
                table.node("threshold_of_reference").source().begin.line);
  }
  if (!share && !ratio) return;
  terms.threshold = share;
  terms.threshold_of_reference = ratio;
}

/// The top of the file and a lesson's own table have these keys in common, but for the sizes.
void add_terms(const Table& table, const Lesson& lesson, Terms& terms) {
  const auto add_techniques = [&](std::string_view key, std::vector<std::string>& list) {
    if (!table.entries().contains(key)) return;
    on_line_of(table.node(key), [&] {
      for (const std::string& technique : table.required<std::vector<std::string>>(key)) {
        if (std::ranges::count(list, technique) == 0)
          list.emplace_back(name(technique_named(technique)));
      }
      refuse_contradictions(terms, lesson);
    });
  };
  add_techniques("require", terms.required);
  add_techniques("forbid", terms.forbidden);
  set_threshold(table, terms);
  terms.hints = table.optional<bool>("hints").value_or(terms.hints);
  if (table.entries().contains("hidden_sizes")) {
    on_line_of(table.node("hidden_sizes"), [&] {
      terms.hidden_sizes = table.required<std::vector<Size>>("hidden_sizes");
      Lesson trial = lesson;
      for (const Size& size : terms.hidden_sizes) add_size(trial, size);
    });
  }
  if (!table.entries().contains("points")) return;
  const Table points(&table.node("points"), "points",
                     {"compiles", "correct", "safe", "efficient", "bandwidth"});
  for (const Check check : all_checks) {
    double& worth = terms.points.at(static_cast<std::size_t>(check));
    worth = number_within(points, name(check), 0.0, 10000.0).value_or(worth);
  }
}

void add_lesson_tables(const toml::node& node, const Course& course, Assignment& assignment) {
  std::set<std::string> seen;
  const Table tables(&node, "lesson", {});
  for (const auto& entry : tables.entries()) {
    on_line_of(entry.second, [&] {
      const Lesson& lesson = course.lesson(std::string(entry.first.str()));
      if (!assignment.terms.contains(lesson.name))
        throw Error("{} is not among the assignment's 'lessons'", lesson.name);
      if (!seen.insert(lesson.name).second) throw Error("{} has two tables", lesson.name);
      add_terms({&entry.second,
                 "lesson.N",
                 {"points", "require", "forbid", "threshold", "threshold_of_reference", "hints",
                  "hidden_sizes"}},
                lesson, assignment.terms.at(lesson.name));
    });
  }
}

/// Every machine must ask the same of an answer, so a lesson's default threshold will not do.
void set_target_gpu(const std::string& gpu, const Course& course, Assignment& assignment) {
  assignment.gpu = read_profile(profile_file(course.root, gpu, false)).gpu;
  for (const Lesson& lesson : assignment.lessons) {
    const Profile profile = read_profile(profile_file(lesson.root, gpu, false));
    if (assignment.gpu.empty()) assignment.gpu = profile.gpu;
    Terms& terms = assignment.terms.at(lesson.name);
    if (terms.threshold || !profile.lessons.contains(lesson.name)) continue;
    const LessonProfile& figures = profile.lessons.at(lesson.name);
    terms.threshold = terms.threshold_of_reference
                          ? share_of_reference(*terms.threshold_of_reference, figures.reference)
                          : figures.threshold;
  }
  if (assignment.gpu.empty()) {
    throw Error("profiles/ has no profile of '{}'. Run ./warplab calibrate on that GPU", gpu);
  }
  for (const auto& [lesson, terms] : assignment.terms) {
    if (!terms.threshold) {
      throw Error(
          "the profile of the {0} lacks {1}. Run ./warplab calibrate {1} on that GPU, or give a "
          "'threshold' under [lesson.{1}]",
          assignment.gpu, lesson);
    }
  }
}

Assignment assignment_from(const toml::table& document, const std::filesystem::path& folder,
                           Course course) {
  if (document["format"].value<int>() != assignment_format)
    throw Error("this warplab reads format = {} only", assignment_format);
  const Table top(&document, "the top",
                  {"format", "title", "lessons", "private", "gpu", "nvcc", "architecture", "due",
                   "require", "forbid", "threshold", "threshold_of_reference", "hints", "points",
                   "late", "parts", "lesson", "time_zone"});
  std::filesystem::path private_folder;
  if (const auto given = top.optional<std::string>("private")) {
    private_folder = std::filesystem::weakly_canonical(folder / *given);
    on_line_of(top.node("private"), [&] { add_private_lessons(course, private_folder); });
  }
  Assignment assignment = on_line_of(top.node("lessons"), [&] {
    const std::string list = lesson_list(top.node("lessons"));
    if (list.empty()) throw Error("'lessons' is empty");
    return plain_assignment(course, list);
  });
  assignment.private_folder = private_folder;
  assignment.title = top.optional<std::string>("title").value_or(assignment.title);
  assignment.nvcc = text_like(top, "nvcc", R"((\d+(\.\d+){0,2}))", "13.0.88").value_or("");
  if (const auto number =
          text_like(top, "architecture", R"(compute_(7[05]|(?:[89]\d|1\d\d)a?))", "compute_80"))
    assignment.architecture = architecture_named(*number);
  if (assignment.architecture.number == 70 && std::atoi(assignment.nvcc.c_str()) != 12)
    throw Error("compute_70 needs nvcc = \"12.9\", since CUDA 13 has dropped it");
  if (const toml::node* due = document.get("due")) {
    assignment.due = on_line_of(*due, [&] { return instant_of(*due); });
    assignment.zone.offset = chrono::minutes(due->value<toml::date_time>()->offset->minutes);
  }
  assignment.zone.name =
      text_like(top, "time_zone", R"(([\w+-]+(/[\w+-]+)*))", "America/New_York").value_or("");
  if (const toml::node* late = document.get("late")) {
    if (!assignment.due) throw Error("line {}: [late] needs 'due'", late->source().begin.line);
    assignment.late = read_late_policy(*late);
  }
  for (const Lesson& lesson : assignment.lessons)
    add_terms(top, lesson, assignment.terms.at(lesson.name));
  if (const toml::node* tables = document.get("lesson"))
    add_lesson_tables(*tables, course, assignment);
  if (const auto gpu = top.optional<std::string>("gpu"))
    on_line_of(top.node("gpu"), [&] { set_target_gpu(*gpu, course, assignment); });
  if (const toml::node* parts = document.get("parts"))
    assignment.parts = on_line_of(*parts, [&] { return read_parts(*parts); });
  if (assignment.lesson_points() == 0) throw Error("no check is worth any points");
  return assignment;
}

std::string toml_string(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string terms_text(const Terms& terms) {
  std::vector<std::string> points;
  points.reserve(all_checks.size());
  for (const Check check : all_checks) {
    points.push_back(
        fmt::format("{} = {}", name(check), terms.points.at(static_cast<std::size_t>(check))));
  }
  std::string text = fmt::format("points = {{ {} }}\n", fmt::join(points, ", "));
  if (!terms.required.empty())
    text += fmt::format("require = [\"{}\"]\n", fmt::join(terms.required, "\", \""));
  if (!terms.forbidden.empty())
    text += fmt::format("forbid = [\"{}\"]\n", fmt::join(terms.forbidden, "\", \""));
  if (terms.threshold_of_reference) {
    text += fmt::format("threshold_of_reference = {}\n", *terms.threshold_of_reference);
  } else if (terms.threshold) {
    text += fmt::format("threshold = {}\n", *terms.threshold);
  }
  if (!terms.hints) text += "hints = false\n";
  return text;
}

}  // namespace

Assignment read_assignment(const std::filesystem::path& file, const Course& course) {
  return from_toml_file(file, [&](const toml::table& table) {
    return assignment_from(table, std::filesystem::absolute(file).parent_path(), course);
  });
}

std::string assignment_text(const Assignment& assignment) {
  std::ostringstream text;
  text << "format = " << assignment_format << "\ntitle = " << toml_string(assignment.title)
       << "\nlessons = [\n";
  for (const Lesson& lesson : assignment.lessons) text << "  " << toml_string(lesson.name) << ",\n";
  text << "]\narchitecture = \"compute_" << assignment.architecture.name() << "\"\n";
  if (!assignment.gpu.empty()) text << "gpu = " << toml_string(assignment.gpu) << '\n';
  if (!assignment.nvcc.empty()) text << "nvcc = " << toml_string(assignment.nvcc) << '\n';
  if (!assignment.zone.name.empty())
    text << "time_zone = " << toml_string(assignment.zone.name) << '\n';
  if (assignment.due) {
    const LatePolicy& late = assignment.late;
    text << "due = " << date_time_of(*assignment.due, assignment.zone.offset) << '\n'
         << fmt::format("\n[late]\ngrace_minutes = {}\npercent_per_day = {}\n", late.grace.count(),
                        late.percent_per_day);
    if (late.most_days) text << "most_days = " << *late.most_days << '\n';
  }
  if (!assignment.parts.empty()) text << "\n[parts]\n";
  for (const auto& [part, points] : assignment.parts)
    text << fmt::format("{} = {}\n", toml_string(part), points);
  for (const auto& [lesson, terms] : assignment.terms)
    text << "\n[lesson." << toml_string(lesson) << "]\n" << terms_text(terms);
  return text.str();
}

}  // namespace warplab
