#include "classroom/copies/copies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "classroom/verdicts/batch.hpp"
#include "course/course.hpp"
#include "course/own_files.hpp"
#include "likeness/comparison.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

/// The stub, the hints, and the lesson with its example.
std::vector<std::string> given_texts(const Lesson& lesson) {
  std::vector<std::string> texts = lesson.hints;
  for (const char* name : {"stub.cu", "task.hpp", "example.cu", "lesson.md"}) {
    if (std::filesystem::exists(lesson.folder() / name))
      texts.push_back(read_file(lesson.folder() / name));
  }
  return texts;
}

std::vector<std::filesystem::path> shipped_solutions(const Lesson& lesson) {
  std::vector<std::filesystem::path> files{lesson.solution(), tuned_solution(lesson),
                                           library_solution(lesson)};
  std::ranges::copy(answers(lesson, "other"), std::back_inserter(files));
  std::erase_if(files, [](const auto& file) { return !std::filesystem::exists(file); });
  return files;
}

/// Whether everyone on these sides works together.
bool is_one_party(const CopySide& one, const CopySide& other) {
  std::set<std::pair<std::string, std::string>> parties;
  for (const CopySide* side : {&one, &other}) {
    for (const Submission* student : side->students)
      parties.emplace(student->team, student->team.empty() ? student->id : "");
  }
  return parties.size() == 1;
}

/// Adds each different file to the comparison, and gives them in its order.
std::vector<CopySide> add_files(likeness::Comparison& comparison, const GradeFolder& folder,
                                const Lesson& lesson, const Intake& intake) {
  std::vector<CopySide> files;
  std::map<std::string, std::size_t> by_digest;
  for (const Submission& student : intake.students) {
    const std::optional<Answer> answer = answer_of(student, lesson.name);
    if (!answer) continue;
    const auto [place, is_new] = by_digest.try_emplace(answer->key(), files.size());
    if (is_new) {
      files.push_back({.file = answer->file});
      const std::filesystem::path ptx = folder.ptx(lesson.name, answer->key());
      comparison.add_answer(compared_source(answer->file),
                            std::filesystem::exists(ptx) ? read_file(ptx) : "");
    }
    files[place->second].students.push_back(&student);
  }
  for (const std::filesystem::path& file : shipped_solutions(lesson)) {
    files.push_back({.solution = file.lexically_relative(lesson.root), .file = file});
    comparison.add_solution(compared_source(file));
  }
  return files;
}

void add_copies(const GradeFolder& folder, const Lesson& lesson, const Intake& intake,
                std::vector<Copy>& copies) {
  likeness::Comparison comparison(given_texts(lesson));
  const std::vector<CopySide> files = add_files(comparison, folder, lesson, intake);
  for (std::size_t at = 0; at < files.size(); ++at) {
    const CopySide& file = files[at];
    if (file.students.size() > 1 && !is_one_party(file, file) && comparison.is_distinctive(at))
      copies.push_back({Copy::identical, &lesson, file});
  }
  const auto side = [&](std::size_t own, std::size_t other) {
    CopySide file = files[own];
    file.passages = comparison.passages(compared_source(file.file).text, other);
    return file;
  };
  for (const auto& [first, second, source, ptx] : comparison.matches()) {
    const Copy::Kind kind = files[second].students.empty() ? Copy::solution : Copy::alike;
    if (kind == Copy::solution || !is_one_party(files[first], files[second]))
      copies.push_back({kind, &lesson, side(first, second), side(second, first), source, ptx});
  }
}

Json ids_on(const CopySide& side) {
  Json ids = Json::array();
  for (const Submission* student : side.students) ids.push_back(student->id);
  return ids;
}

}  // namespace

std::vector<Copy> find_copies(const GradeFolder& folder, const std::vector<Lesson>& lessons,
                              const Intake& intake) {
  std::vector<Copy> copies;
  for (const Lesson& lesson : lessons) add_copies(folder, lesson, intake, copies);
  return copies;
}

likeness::Source compared_source(const std::filesystem::path& file) {
  constexpr std::size_t most_bytes = 64 << 10;
  likeness::Source source;
  const auto add = [&](const std::filesystem::path& path, const std::string& text) {
    const std::size_t begin = source.text.size();
    source.text.append(text, 0, most_bytes - std::min(begin, most_bytes));
    source.files.try_emplace(path.filename(), begin, source.text.size());
  };
  add(file, read_file(file));
  for (const auto& [path, content] : kept_own_files(file)) {
    source.text += fmt::format("\n// {}\n", path);
    add(path, content);
  }
  return source;
}

Json copies_json(const std::vector<Copy>& copies) {
  static constexpr std::array kinds{"identical", "alike", "solution"};
  const auto rounded = [](double share) { return std::round(100 * share) / 100; };
  Json list = Json::array();
  for (const Copy& copy : copies) {
    list.push_back(
        {{"lesson", copy.lesson->name},
         {"kind", kinds.at(copy.kind)},
         {"students", ids_on(copy.first)},
         {"others", ids_on(copy.second)},
         {"solution", copy.kind == Copy::solution ? Json(copy.second.solution) : Json()},
         {"source_likeness", rounded(copy.source_likeness)},
         {"ptx_likeness", copy.ptx_likeness ? Json(rounded(*copy.ptx_likeness)) : Json()}});
  }
  return list;
}

}  // namespace warplab
