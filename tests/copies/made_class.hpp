#pragma once

#include "classroom/copies/copies.hpp"
#include "classroom/verdicts/batch.hpp"
#include "copies/disguises.hpp"
#include "course/course.hpp"
#include "model/error.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab::made_class {

struct Recipe {
  std::string lesson;
  std::size_t students = 0;
  std::size_t copies = 0;  ///< Each fifth is of a solution, and the others are of classmates.
  std::vector<Disguise> disguises;
  std::size_t disguises_each = 0;
  unsigned seed = 0;
};

struct Findings {
  std::size_t copies_found = 0;    ///< Each together with what it was copied from.
  std::size_t honest_flagged = 0;  ///< In a pair with anyone but those who copied from them.
};

/// A class as `grade` leaves it, with each answer's PTX stored, in which the copies are known.
class MadeClass {
 public:
  explicit MadeClass(const Recipe& recipe)
      : lessons{open_course(WARPLAB_SOURCE_DIR).lesson(recipe.lesson)},
        honest_(recipe.students - recipe.copies) {
    const Lesson& lesson = lessons[0];
    Random random(recipe.seed);
    std::vector<std::string> sources =
        honest_answers(lesson.root / "tests/copies", lesson.name, honest_, random);
    for (std::size_t at = 0; at < honest_; ++at) origins_.push_back(std::to_string(at));
    std::vector<std::filesystem::path> solutions = answers(lesson, "other");
    solutions.push_back(lesson.solution());
    for (std::size_t copy = 1; copy <= recipe.copies; ++copy) {
      const std::size_t victim = random() % honest_;
      const std::filesystem::path& solution = solutions[random() % solutions.size()];
      const bool of_solution = copy % 5 == 0;
      sources.push_back(disguised(of_solution ? read_file(solution) : sources[victim],
                                  recipe.disguises, recipe.disguises_each, random));
      origins_.push_back(of_solution ? solution.lexically_relative(lesson.root).string()
                                     : origins_[victim]);
    }
    for (const std::string& source : sources) enrol(source);
    store_ptx(sources);
  }

  [[nodiscard]] Findings judge(const std::vector<Copy>& copies) const {
    std::set<std::size_t> found, wronged;
    for (const Copy& copy : copies) {
      std::vector<std::size_t> students;
      std::multiset<std::string> origins;
      if (copy.kind == Copy::solution) origins.insert(copy.second.solution);
      for (const CopySide* side : {&copy.first, &copy.second}) {
        for (const Submission* student : side->students) {
          students.push_back(std::stoul(student->id));
          origins.insert(origins_[students.back()]);
        }
      }
      for (const std::size_t student : students) {
        const std::size_t related = origins.count(origins_[student]);
        if (student >= honest_ && related > 1) found.insert(student);
        if (student < honest_ && related < origins.size()) wronged.insert(student);
      }
    }
    return {found.size(), wronged.size()};
  }

  ScratchFolder scratch;
  GradeFolder folder{scratch.path()};
  std::vector<Lesson> lessons;
  Intake intake;

 private:
  void enrol(const std::string& source) {
    const std::string id = std::to_string(intake.students.size());
    const std::filesystem::path file = scratch / id / (lessons[0].name + ".cu");
    std::filesystem::create_directories(file.parent_path());
    write_file(file, source);
    intake.students.push_back(
        {.id = id, .name = "Student " + id, .file_name = id, .files = {{lessons[0].name, {file}}}});
  }

  /// Nearly all of nvcc's time goes on headers, so the class shares one unit.
  [[nodiscard]] std::string ptx_of_all(const std::vector<std::string>& sources) const {
    std::string unit = "#include <algorithm>\n#include <cstdio>\n#include \"task.hpp\"\n";
    for (std::size_t at = 0; at < sources.size(); ++at) {
      unit += fmt::format("namespace student_{0}_ {{\n#include \"{0}/{1}.cu\"\n}}\n", at,
                          lessons[0].name);
      for (const std::string& line : split(sources[at], '\n')) {
        if (line.starts_with("#define ")) unit += "#undef " + split(line, ' ')[1] + '\n';
      }
    }
    write_file(scratch / "all.cu", unit);
    const Outcome nvcc =
        run({{toolchain().nvcc, "-ccbin", toolchain().cxx, "-std=c++17", "-w", "-lineinfo",
              "-arch=compute_75", "-ptx", "-I", lessons[0].folder(), "all.cu"},
             scratch.path()},
            std::chrono::minutes(10));
    if (!nvcc.exit.succeeded()) throw Error("the class does not compile: {}", nvcc.output);
    return read_file(scratch / "all.ptx");
  }

  /// Gives each student a module of their own kernels, the shared declarations, and their file.
  void store_ptx(const std::vector<std::string>& sources) const {
    std::string opening;
    std::vector<std::string> modules(sources.size());
    const auto number_after = [](const std::string& line, const std::string& word) {
      return std::stoul(line.substr(line.find(word) + word.size()));
    };
    std::string* into = &opening;
    const std::string own_folder = scratch.path().filename().string() + '/';
    for (const std::string& line : split(ptx_of_all(sources), '\n')) {
      if (line.find(".section") != std::string::npos) break;
      if (line.starts_with("\t.file")) {
        if (line.ends_with(lessons[0].name + ".cu\""))
          modules.at(number_after(line, own_folder)) += line + '\n';
        continue;
      }
      if (line.starts_with("//")) continue;
      if (line.starts_with('.') && line.find("student_") != std::string::npos)
        into = &modules.at(number_after(line, "student_"));
      else if (line.starts_with(".extern"))
        into = &opening;
      *into += line + '\n';
    }
    for (std::size_t at = 0; at < sources.size(); ++at) {
      const Answer answer = *answer_of(intake.students[at], lessons[0].name);
      const std::filesystem::path file = folder.ptx(answer.lesson, answer.key());
      std::filesystem::create_directories(file.parent_path());
      write_file(file, opening + modules[at]);
    }
  }

  std::size_t honest_;
  std::vector<std::string> origins_;  // Of each answer: an honest student's id, or a solution.
};

}  // namespace warplab::made_class
