#include "packaging/course_files.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <regex>
#include <set>

#include "course/building.hpp"
#include "course/installation.hpp"
#include "course/profile.hpp"
#include "course/stub.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "packaging/assignment_page.hpp"
#include "packaging/placement.hpp"
#include "packaging/solution_search.hpp"
#include "process/compiler.hpp"
#include "process/scratch_folder.hpp"
#include "process/shell_word.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

constexpr std::array lesson_parts{"lesson.md", "lesson.toml", "example.cu",
                                  "task.hpp",  "suite.cpp",   "stub.cu"};
constexpr std::array picture_endings{".png", ".jpg", ".svg"};

void add_sources(FileSet& files) {
  const fs::path sources = sources_folder();
  for (const char* name :
       {"CMakeLists.txt", "warplab", "environment.yml", "scripts/environment.sh"})
    files[name] = read_file(sources / name);
  for (const char* name : {".clang-format", ".gitattributes", ".gitignore"})
    add_if_present(files, sources, name);
  add_folder(files, sources, "autograder", [](const std::string& name) {
    return !name.ends_with("_test.cpp") && !name.ends_with(".tsv");
  });
  // Not templates/lesson, whose solution a private lesson may still have.
  for (const char* folder :
       {"cmake", "conda", "templates/ci", "templates/handout", "templates/init"})
    add_folder(files, sources, folder);
  add_folder(files, own_folder(), "docs/site");
  files["lessons/CMakeLists.txt"] = read_file(own_folder() / "lessons/CMakeLists.txt");
}

/// A header or a picture goes along only if one of the lesson's parts names it.
void add_lesson(FileSet& files, const Lesson& lesson) {
  const std::string folder = "lessons/" + lesson.name;
  if (!fs::exists(stub_file(lesson))) {
    throw Error("{} has no stub.cu. Save its exercise there, as students are to get it",
                lesson.folder().string());
  }
  std::string parts;
  for (const char* part : lesson_parts)
    parts += files[fs::path(folder) / part] = read_file(lesson.folder() / part);
  add_folder(files, lesson.root, folder, [&](const fs::path& name) {
    const bool is_picture = std::ranges::count(picture_endings, name.extension().string()) != 0;
    return (is_header(name) || is_picture) && parts.find(name.filename()) != std::string::npos;
  });
  files["exercises/" + lesson.name + ".cu"] = files[folder + "/stub.cu"];
}

/// Private lessons have profiles of their own, and a copy has one file for each GPU.
void add_profiles(FileSet& files, const Course& course, const std::vector<Lesson>& lessons) {
  std::set<fs::path> roots{course.root};
  for (const Lesson& lesson : lessons) roots.insert(lesson.root);
  std::map<std::string, Profile> merged;
  for (const fs::path& root : roots) {
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / "profiles", missing)) {
      if (entry.path().extension() != ".json") continue;
      const Profile profile = read_profile(entry.path());
      Profile& copy = merged[entry.path().filename()];
      copy.gpu = profile.gpu;
      copy.nvcc = profile.nvcc;
      if (profile.machine && (!copy.machine || !copy.machine->speeds))
        copy.machine = profile.machine;
      for (const Lesson& lesson : lessons) {
        if (lesson.root == root && profile.lessons.contains(lesson.name))
          copy.lessons[lesson.name] = profile.lessons.at(lesson.name);
      }
    }
  }
  const ScratchFolder scratch;
  for (const auto& [name, profile] : merged) write_profile(scratch / "profiles" / name, profile);
  add_folder(files, scratch.path(), "profiles");
}

FileSet files_of_lessons(const Course& course, const std::vector<Lesson>& lessons) {
  FileSet files;
  for (const char* name : {"LICENSE", "lessons/introduction.md", "lessons/ladder.cuh"})
    files[name] = read_file(own_folder() / name);
  for (const Lesson& lesson : lessons) add_lesson(files, lesson);
  add_profiles(files, course, lessons);
  return files;
}

/// Where the launcher has to fetch a toolchain, it then gets the one that marks are given with.
std::string pinned_environment(const std::string& text, const std::string& nvcc) {
  if (nvcc.empty()) return text;
  std::vector<std::string> numbers = split(nvcc, '.');
  if (numbers.size() > 2) numbers.resize(2);
  return std::regex_replace(text, std::regex("cuda-version=.*"),
                            fmt::format("cuda-version={}", fmt::join(numbers, ".")));
}

}  // namespace

std::string without_solution_snippets(const std::string& text, const std::string& copy) {
  static const std::regex directive(R"((^|\n)\\(snippet|lanes) +solutions/[^\n]*)");
  return std::regex_replace(text, directive,
                            "$1*This code is in the solutions, which " + copy + " does not have.*");
}

FileSet buildable_course(const Course& course, const Assignment& assignment,
                         const std::vector<Lesson>& lessons) {
  FileSet files = files_of_lessons(course, lessons);
  for (auto& [name, text] : files) {
    if (name.ends_with("/lesson.md")) text = without_solution_snippets(text, "a handout");
  }
  for (const Lesson& lesson : assignment.lessons) {
    if (!assignment.terms.at(lesson.name).hints)
      files["lessons/" + lesson.name + "/lesson.toml"] = manifest_without_hints(lesson);
  }
  add_sources(files);
  refuse_solutions(files, course);
  files["environment.yml"] = pinned_environment(files["environment.yml"], assignment.nvcc);
  files[std::string(assignment_file_name)] = assignment_text(assignment);
  return files;
}

FileSet handout_files(const Course& course, const Assignment& assignment,
                      const std::vector<Lesson>& lessons) {
  FileSet files = from_templates(
      "handout", {{"title", markdown_text(assignment.title)}, {"terms", terms_page(assignment)}});
  add_folder(files, own_folder(), "docs",
             [](const std::string& name) { return name.ends_with(".md"); });
  for (const char* way_in : {".devcontainer/devcontainer.json", "colab/warplab.ipynb"})
    add_if_present(files, sources_folder(), way_in);
  refuse_solutions(files, course);
  files.merge(buildable_course(course, assignment, lessons));
  return files;
}

std::string ci_workflow(const Assignment& assignment) {
  std::vector<int> numbers;
  numbers.reserve(assignment.lessons.size());
  for (const Lesson& lesson : assignment.lessons) numbers.push_back(lesson.number);
  return from_templates("ci", {{"lessons", fmt::format("{}", fmt::join(numbers, " "))}})
      .at("warplab.yml");
}

std::vector<Lesson> handout_lessons(const Course& course, const Assignment& assignment,
                                    const std::filesystem::path& folder) {
  const std::vector<std::string> begun = lessons_begun(folder);
  std::vector<Lesson> lessons;
  for (const Lesson& lesson : course.lessons) {
    if (assignment.terms.contains(lesson.name) || std::ranges::count(begun, lesson.name) != 0)
      lessons.push_back(lesson);
  }
  return lessons;
}

FileSet started_course(const Course& course) {
  FileSet files = files_of_lessons(course, course.lessons);
  std::set<fs::path> roots;
  for (const Lesson& lesson : course.lessons) roots.insert(lesson.root);
  for (const fs::path& root : roots) add_folder(files, root, "solutions");
  add_if_present(files, course.root, std::string(assignment_file_name));
  add_if_present(files, own_folder(), "README.md");
  add_if_present(files, sources_folder(), ".gitignore");
  add_folder(files, own_folder(), "docs");
  const std::string program = launcher() ? "bash " + shell_word(launcher()->string())
                                         : shell_word(warplab_program().string());
  files.merge(from_templates("init", {{"program", program}}));
  return files;
}

}  // namespace warplab
