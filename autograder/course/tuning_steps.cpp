#include "course/tuning_steps.hpp"

#include <vector>

#include "course/course.hpp"
#include "course/toml_table.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

constexpr int tuning_steps_format = 1;

std::string with_edits(std::string source, const toml::node& edits) {
  for (const auto& edit : Table::value<std::vector<std::vector<std::string>>>(edits)) {
    if (edit.size() != 2) throw Error("an edit is a pair: a text, and what replaces it");
    const std::size_t at = source.find(edit[0]);
    if (at == std::string::npos || at != source.rfind(edit[0]))
      throw Error("'{}' must be in the tuned solution exactly once", edit[0]);
    source.replace(at, edit[0].size(), edit[1]);
  }
  return source;
}

}  // namespace

std::filesystem::path tuning_steps_file(const Lesson& lesson) {
  return tuned_solution(lesson).replace_extension(".toml");
}

Sources tuned_without_steps(const Lesson& lesson) {
  if (!std::filesystem::exists(tuning_steps_file(lesson))) return {};
  const std::string tuned = read_file(tuned_solution(lesson));
  return from_toml_file(tuning_steps_file(lesson), [&](const toml::table& file) {
    const Table top(&file, "the file", {"format", "without"});
    if (top.required<int>("format") != tuning_steps_format)
      throw Error("this warplab reads format {}", tuning_steps_format);
    const Table steps(&top.node("without"), "without", {});
    Sources sources;
    for (const auto& step : steps.entries()) {
      sources[std::string(step.first.str())] =
          on_line_of(step.second, [&] { return with_edits(tuned, step.second); });
    }
    return sources;
  });
}

}  // namespace warplab
