// `handout`, `init` and `new`, as an instructor and a student run them.
#include <regex>
#include <set>

#include "course/profile.hpp"
#include "model/text.hpp"
#include "support/scratch_course.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string without_spaces(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
  return text;
}

class Handout : public ScratchCourse {
 protected:
  /// The long lines of a lesson's correct answers that its own text and stub do not give away.
  static std::set<std::string> distinctive_lines(const Lesson& lesson) {
    constexpr std::size_t long_enough = 40;
    std::string taught = read_file(lesson.root / "lessons/ladder.cuh");
    for (const auto& entry : files_in(lesson.folder())) taught += entry.second;
    taught = without_spaces(taught);
    std::set<std::string> lines;
    for (const auto& [name, text] : files_in(lesson.root / "solutions")) {
      if (name.find(lesson.name) == std::string::npos || name.starts_with("mistakes")) continue;
      for (const std::string& line : split(without_spaces(text), '\n')) {
        if (line.size() >= long_enough && taught.find(line) == std::string::npos &&
            line.find("blockDim.x+threadIdx.x;") == std::string::npos)
          lines.insert(line);
      }
    }
    return lines;
  }

  /// Another lesson may teach a line that this one's answer uses. It comes only if it is assigned.
  static void expect_no_solution(const Course& course, const Path& copy) {
    std::size_t searched = 0;
    std::map<std::string, std::string> files = files_in(copy);
    for (auto& entry : files) entry.second = without_spaces(entry.second);
    const std::regex lesson_file(R"(^(lessons|exercises)/(\d\d-[a-z0-9-]+))");
    for (const Lesson& lesson : course.lessons) {
      const std::set<std::string> lines = distinctive_lines(lesson);
      searched += lines.size();
      for (const auto& [name, text] : files) {
        std::smatch owner;
        if (std::regex_search(name, owner, lesson_file) && owner[2] != lesson.name) continue;
        for (const std::string& line : lines)
          EXPECT_EQ(text.find(line), std::string::npos) << name << " has " << line;
      }
    }
    EXPECT_GT(searched, course.lessons.size());
  }

  /// The targets that a plain CMake run finds in a copy.
  std::string targets_of(const Path& copy) {
    const Outcome configured =
        run_here({CMAKE_PROGRAM, "-S", copy, "-B", copy / "build", "-DWARPLAB_TESTS=OFF",
                  "-DWARPLAB_NVCC_WORKS=ON", "-DWARPLAB_AVX2=OFF",
                  std::string("-DCMAKE_CXX_COMPILER=") + CXX_PROGRAM,
                  std::string("-DCMAKE_PREFIX_PATH=") + PREFIX_PATH,
                  "-DCUDAToolkit_ROOT=" + toolchain().toolkit.string()});
    EXPECT_TRUE(configured.exit.succeeded()) << configured.output;
    return read_file(copy / "build/CMakeFiles/TargetDirectories.txt");
  }

  Path handout_ = folder_ / "a handout";
  Path answer_ = handout_ / "exercises" / answer_name;
  Path private_ = folder_ / "our lessons";
};

TEST_F(Handout, HoldsNoSolution) {
  write_file(course_ / "lessons/02-uchar4-shared-copy/mine.cuh", right_answer_);
  warplab({"handout", handout_});
  expect_no_solution(open_course(course_), handout_);
  for (const char* absent : {"solutions", "tests", "benchmarks", ".git", "templates/lesson"})
    EXPECT_FALSE(fs::exists(handout_ / absent)) << absent;
  for (const Lesson& lesson : open_course(handout_).lessons)
    EXPECT_EQ(read_file(lesson.exercise()), read_file(lesson.folder() / "stub.cu"));
}

TEST_F(Handout, HasOnlyItsLessonsAndJudgesByItsAssignment) {
  write_file(folder_ / "lab.toml", R"(format = 1
# A private remark
title = "Lab <1>"
lessons = [2]
gpu = "NVIDIA H200"
nvcc = "12.9"
due = 2027-03-02T23:59:00-05:00
points = { correct = 5 })");
  warplab({"handout", handout_, "--assignment", "lab.toml"});
  EXPECT_EQ(open_course(handout_).lessons.size(), 1);
  for (const char* needed : {"lessons/introduction.md", "docs/students.md", "docs/site/Doxyfile"})
    EXPECT_TRUE(fs::exists(handout_ / needed)) << needed;
  EXPECT_EQ(read_profile(handout_ / "profiles/nvidia-h200.json").lessons.size(), 1);
  EXPECT_THAT(read_file(handout_ / "assignment.toml"), testing::Not(HasSubstr("remark")));
  EXPECT_THAT(read_file(handout_ / "environment.yml"), HasSubstr("- cuda-version=12.9\n"));
  EXPECT_THAT(
      read_file(handout_ / "README.md"),
      testing::AllOf(HasSubstr("# Lab \\<1\\>"), HasSubstr("2027-03-02 at 23:59 (UTC-05:00)")));

  write_file(answer_, right_answer_);
  const Outcome checked = run_here({warplab_program()}, handout_ / "exercises");
  EXPECT_EQ(checked.exit.code, 0);
  EXPECT_THAT(checked.output, HasSubstr("9 of 12 points, and 3 not measured"));
  EXPECT_TRUE(fs::exists(handout_ / ".warplab/progress.json"));

  const Outcome tested = run_here({handout_ / "warplab", "test"});
  EXPECT_EQ(tested.exit.code, 2);
  EXPECT_THAT(tested.output, HasSubstr("a handout lacks the project's own tests"));
}

TEST_F(Handout, ChecksAgainWhenAnOwnHeaderOrItsTermsChange) {
  warplab({"handout", handout_, "--lessons", "2"});
  write_file(handout_ / "exercises/mine.cuh", "");
  write_file(answer_, "#include \"mine.cuh\"\r\n" + right_answer_);
  EXPECT_EQ(warplab_in(handout_, {"check"}).exit.code, 0);
  write_file(handout_ / "exercises/mine.cuh", "// changed");
  EXPECT_THAT(warplab_in(handout_, {"list", "--json"}).output, HasSubstr("not-checked"));
  write_file(handout_ / "exercises/mine.cuh", "");

  write_file(folder_ / "lab.toml", "format = 1\nlessons = [2, 3]\ndue = 2027-03-02T23:59:00Z\n");
  warplab({"handout", handout_, "--assignment", "lab.toml"});
  EXPECT_THAT(warplab_in(handout_, {"list", "--json"}).output, HasSubstr("waits-for-gpu"));

  write_file(folder_ / "lab.toml", "format = 1\nlessons = [2]\nrequire = ['shuffles']\n");
  warplab({"handout", handout_, "--assignment", "lab.toml"});
  EXPECT_THAT(warplab_in(handout_, {"list", "--json"}).output, HasSubstr("not-checked"));
  EXPECT_EQ(warplab_in(handout_, {}).exit.code, 1);
}

TEST_F(Handout, WarnsOfALessonWithNoThresholdAndPinsAMajorVersion) {
  write_file(folder_ / "lab.toml", "format = 1\nlessons = [2]\nnvcc = '12'");
  const std::vector<std::string> words{"handout", handout_, "--assignment", "lab.toml"};
  EXPECT_THAT(warplab(words), testing::Not(HasSubstr("no profile")));
  EXPECT_THAT(read_file(handout_ / "environment.yml"), HasSubstr("- cuda-version=12\n"));
  fs::remove_all(course_ / "profiles");
  EXPECT_THAT(warplab(words), HasSubstr("no profile has lesson 2,"));
}

TEST_F(Handout, HasEveryPageThatItsManualLinksTo) {
  warplab({"handout", handout_, "--lessons", "2"});
  const std::regex link(R"(\]\(([a-z-]+\.md))");
  int links = 0;
  for (const auto& [name, text] : files_in(handout_ / "docs")) {
    if (name.find('/') != std::string::npos) continue;
    for (std::sregex_iterator at(text.begin(), text.end(), link), end; at != end; ++at, ++links)
      EXPECT_TRUE(fs::exists(handout_ / "docs" / at->str(1))) << name << ": " << at->str(1);
  }
  EXPECT_GT(links, 0);
}

TEST_F(Handout, HasEveryHeaderThatItsSourcesInclude) {
  warplab({"handout", handout_, "--lessons", "2"});
  const Path full = Path(WARPLAB_SOURCE_DIR) / "autograder";
  for (const auto& [name, text] : files_in(handout_ / "autograder")) {
    for (const std::string& line : split(text, '\n')) {
      if (!line.starts_with("#include \"")) continue;
      const std::string header = split(line, '"').at(1);
      EXPECT_EQ(fs::exists(handout_ / "autograder" / header), fs::exists(full / header)) << name;
    }
  }
}

TEST_F(Handout, AnUpdateKeepsTheStudentsWork) {
  warplab({"handout", handout_, "--lessons", "2,3,8"});
  const std::string lesson = "lessons/02-uchar4-shared-copy/";
  const std::map<std::string, std::string> own{{"exercises/02-uchar4-shared-copy.cu", "my answer"},
                                               {".warplab/progress.json", "my progress"},
                                               {"notes.txt", "my notes"},
                                               {"lessons/08-prefix-scan/notes.txt", "more notes"},
                                               {lesson + "example.cu", "my experiment"}};
  state_folder(handout_);
  for (const auto& [name, text] : own) write_file(handout_ / name, text);
  write_file(handout_ / lesson / "lesson.md", "my margin");
  for (const std::string& name : {lesson + "lesson.md", lesson + "stub.cu",
                                  std::string("lessons/03-byte-array-access/stub.cu")})
    write_file(course_ / name, "new");

  // The student gets the new handout, and runs the update from there.
  warplab({"handout", "next", "--lessons", "2,3,9"});
  const Outcome updated = warplab_in(folder_ / "next", {"handout", handout_});
  EXPECT_THAT(updated.output, HasSubstr("kept the answer in exercises/02-uchar4-shared-copy.cu"));
  for (const auto& [name, text] : own) EXPECT_EQ(read_file(handout_ / name), text);
  EXPECT_EQ(read_file(handout_ / lesson / "lesson.md"), "new");
  EXPECT_EQ(read_file(handout_ / lesson / "lesson.md.yours"), "my margin");
  EXPECT_EQ(read_file(handout_ / "exercises/03-byte-array-access.cu"), "new");
  EXPECT_TRUE(fs::exists(handout_ / "exercises/09-stencil-3d.cu"));
  EXPECT_FALSE(fs::exists(handout_ / "lessons/08-prefix-scan/lesson.md"));

  // A lesson that has been begun stays, even if the new handout knows nothing of it.
  warplab({"handout", "last", "--lessons", "8"});
  warplab_in(folder_ / "last", {"handout", handout_});
  EXPECT_EQ(read_file(answer_), "my answer");
  EXPECT_EQ(open_course(handout_).lessons.size(), 2);
}

TEST_F(Handout, ReadsItsListOfFormat1) {
  fs::create_directory(handout_);
  write_file(handout_ / "old.txt", "abc");
  const std::string list = R"({"format": 1, "kind": "handout", "files": {"old.txt":
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}})";
  write_file(handout_ / ".warplab-files.json", std::regex_replace(list, std::regex("old"), "../x"));
  EXPECT_THAT(warplab({"handout", handout_}, 2), HasSubstr("outside the folder"));
  write_file(handout_ / ".warplab-files.json", list);
  EXPECT_THAT(warplab({"handout", handout_, "--lessons", "2"}), HasSubstr("Updated"));
  EXPECT_FALSE(fs::exists(handout_ / "old.txt"));
}

TEST_F(Handout, RefusesAndWritesNothing) {
  fs::create_directories(handout_ / ".git");
  EXPECT_THAT(warplab({"handout", handout_}, 2), HasSubstr("is not a handout"));
  EXPECT_THAT(warplab({"handout", course_}, 2), HasSubstr("the course that would be copied"));
  EXPECT_TRUE(files_in(handout_).empty());
  const Path stub = course_ / "lessons/02-uchar4-shared-copy/stub.cu";
  write_file(stub, "// TODO\n" + right_answer_);
  EXPECT_THAT(warplab({"handout", "other"}, 2), HasSubstr("stub.cu holds the whole of solutions/"));
  write_file(stub, read_file(answers(open_course(course_).lesson("2"), "other").front()));
  EXPECT_THAT(warplab({"handout", "other"}, 2), HasSubstr("the whole of solutions/other/"));
  fs::remove(stub);
  EXPECT_THAT(warplab({"handout", "other"}, 2), HasSubstr("has no stub.cu"));
  EXPECT_FALSE(fs::exists(folder_ / "other"));
}

TEST_F(Handout, InitStartsACourseThatIsFoundFromTheWorkingFolder) {
  const Path mine = folder_ / "my course";
  warplab({"init", mine});
  EXPECT_TRUE(fs::exists(mine / "solutions" / answer_name));
  EXPECT_NE(read_file(mine / "exercises" / answer_name), right_answer_);
  run_here({warplab_program(), "hint", "2"}, mine / "lessons");
  EXPECT_THAT(run_here({mine / "warplab", "hint", "2"}).output, HasSubstr("hint 2 of"));
  write_file(mine / "exercises" / answer_name, "mine");
  warplab({"init", mine});
  EXPECT_EQ(read_file(mine / "exercises" / answer_name), "mine");
  EXPECT_THAT(warplab({"handout", mine}, 2), HasSubstr("is not a handout"));
}

TEST_F(Handout, ANewPrivateLessonPassesVerifyAndChangesNothingOfOurs) {
  auto before = files_in(course_);
  warplab({"new", "99-trial", "--in", private_});
  auto now = files_in(course_);
  now.erase(".warplab/private.json");
  EXPECT_TRUE(now == before);
  set_sizes(private_ / "lessons/99-trial/lesson.toml",
            {{"timed", "[1048576]"}, {"timed_mib", "8"}});
  EXPECT_THAT(warplab({"verify", "99", "--device", "sim", "--seed", "1"}), HasSubstr(" 0 failed"));
}

TEST_F(Handout, APrivateLessonIsNotJudgedByTheSuiteOfAnotherCopy) {
  warplab({"new", "98-secret", "--in", private_});
  // An installation that has built a lesson of that name. Its suite only leaves a trace.
  const Path suite = folder_ / "built/lib/warplab/98-secret-suite";
  fs::create_directories(suite.parent_path());
  fs::create_directories(folder_ / "built/bin");
  fs::copy(warplab_program(), folder_ / "built/bin");
  fs::create_symlink(library_folder() / "libwarplab.so", suite.parent_path() / "libwarplab.so");
  write_file(suite, "#!/bin/sh\n: >\"$0.ran\"\n");
  fs::permissions(suite, fs::perms::owner_all);
  environment_["WARPLAB_COURSE"] = course_;
  const auto check_if_built_from = [&](const std::string& source) {
    write_file(suite.string() + ".cpp", source);
    return run_here({folder_ / "built/bin/warplab", "check", "98"}).output;
  };
  const std::string own = read_file(private_ / "lessons/98-secret/suite.cpp");
  EXPECT_THAT(check_if_built_from(own + "// Another copy.\n"), HasSubstr("has not been built yet"));
  EXPECT_FALSE(fs::exists(suite.string() + ".ran"));
  const std::string output = check_if_built_from(own);
  EXPECT_TRUE(fs::exists(suite.string() + ".ran")) << output;
}

TEST_F(Handout, NewNeverOverwrites) {
  warplab({"new", "98-first"});
  write_file(course_ / "solutions/97-second.cu", "mine");
  const auto before = files_in(course_);
  EXPECT_THAT(warplab({"new", "98-first"}, 2), HasSubstr("lesson 98 already"));
  EXPECT_THAT(warplab({"new", "02-again", "--in", private_}, 2), HasSubstr("lesson 2 already"));
  EXPECT_THAT(warplab({"new", "97-second"}, 2), HasSubstr("97-second.cu exists"));
  for (const char* name : {"gather", "9-gather", "96-Gather", "96-a/../b", "96-"})
    EXPECT_THAT(warplab({"new", name}, 2), HasSubstr("name a lesson like"));
  EXPECT_TRUE(files_in(course_) == before);
  EXPECT_FALSE(fs::exists(private_));
}

TEST_F(Handout, AnAssignmentNamesAPrivateFolderWhoseSolutionsStayBehind) {
  warplab({"new", "98-secret", "--in", private_});
  warplab({"new", "97-later", "--in", private_});
  fs::remove_all(course_ / ".warplab");
  write_profile(profile_file(private_, "NVIDIA H200", false),
                {"NVIDIA H200", "13.0.88", {{"98-secret", {.threshold = 0.75}}}});
  write_file(private_ / "lab.toml",
             "format = 1\nprivate = '.'\nlessons = [2, 98]\ngpu = 'NVIDIA H200'\n");
  warplab({"handout", handout_, "--assignment", private_ / "lab.toml"});
  EXPECT_THAT(warplab({"check", "98"}, 2), HasSubstr("98-secret has not been built yet"));
  expect_no_solution(open_course(course_), handout_);
  EXPECT_FALSE(fs::exists(handout_ / "lessons/97-later"));
  EXPECT_EQ(shipped_thresholds(open_course(handout_).lesson("98")).at("NVIDIA H200"), 0.75);

  // The handout builds its own lessons, and like any copy, those of a folder that it remembers.
  warplab({"new", "96-own", "--in", "own"});
  warplab({"new", "95-broken", "--in", "own"});
  fs::remove(folder_ / "own/lessons/95-broken/suite.cpp");
  write_file(
      state_folder(handout_) / "private.json",
      fmt::format(R"({{"format": 1, "folders": ["/gone", "{}"]}})", (folder_ / "own").string()));
  EXPECT_EQ(open_course(handout_).lessons.size(), 3);
  EXPECT_THAT(targets_of(handout_),
              testing::AllOf(HasSubstr("/98-secret-suite.dir"), HasSubstr("/96-own-suite.dir")));

  // A bundle has the stubs of that folder, and its solutions only if they are asked for.
  const Path bundled = folder_ / "bundle/private/1";
  write_file(folder_ / "own/exercises/96-own.cu", "solved");
  for (const std::string asked : {"", "ON"}) {
    environment_["WARPLAB_PRIVATE_SOLUTIONS"] = asked;
    run_here({CMAKE_PROGRAM, "--install", handout_ / "build", "--component", "private", "--prefix",
              folder_ / "bundle"});
    EXPECT_EQ(read_file(bundled / "exercises/96-own.cu"),
              read_file(bundled / "lessons/96-own/stub.cu"));
    EXPECT_EQ(fs::exists(bundled / "solutions"), !asked.empty());
  }
}

TEST_F(Handout, ABrokenPrivateLessonStopsOnlyItself) {
  for (const char* name : {"96-good", "97-bad", "98-clash"})
    warplab({"new", name, "--in", private_});
  write_file(private_ / "lessons/97-bad/lesson.toml", "format = ");
  fs::rename(private_ / "lessons/98-clash", private_ / "lessons/03-clash");
  EXPECT_THAT(warplab({"list"}),
              testing::AllOf(HasSubstr("97-bad is left out"), HasSubstr("Good")));
  for (const char* lesson : {"3", "96"}) warplab({"hint", lesson});
  EXPECT_THAT(warplab({"check", "97"}, 2), HasSubstr("97-bad/lesson.toml: line 1"));
  warplab({"handout", handout_, "--lessons", "2,96"});

  // Marks must not quietly go without it.
  EXPECT_THAT(warplab({"handout", handout_}, 2), HasSubstr("cannot be used"));
  for (const char* list : {"3", "2-4"})
    EXPECT_THAT(warplab({"handout", handout_, "--lessons", list}, 2), HasSubstr("has the number"));
}

TEST_F(Handout, NoCopyHoldsWithheldHintsOrHiddenSizes) {
  write_file(folder_ / "lab.toml",
             "format = 1\nlessons = [1, 2]\nhints = false\n"
             "[lesson.1]\nhints = true\nhidden_sizes = [[7654321]]\n");
  warplab({"handout", handout_, "--assignment", "lab.toml"});
  warplab({"export", "prairielearn", "package", "--assignment", "lab.toml"});
  const Lesson lesson = open_course(course_).lesson("2");
  for (const Path& copy : {handout_, folder_ / "package"}) {
    for (const auto& [name, text] : files_in(copy)) {
      for (const std::string& secret : {lesson.hints.back(), std::string("7654321")})
        EXPECT_EQ(text.find(secret), std::string::npos) << name;
    }
  }
  EXPECT_EQ(open_course(handout_).lesson("2").judged_by, lesson.judged_by);
  EXPECT_THAT(warplab_in(handout_, {"hint", "1"}).output, HasSubstr("hint 1 of 3"));
  EXPECT_THAT(warplab_in(handout_, {"hint", "2"}).output, HasSubstr("gives no hints"));
}

TEST_F(Handout, CanCarryAWorkflowThatChecksEachPush) {
  const Path workflow = handout_ / ".github/workflows/warplab.yml";
  warplab({"handout", handout_, "--lessons", "2"});
  EXPECT_FALSE(fs::exists(workflow));
  warplab({"handout", handout_, "--lessons", "2", "--ci"});
  warplab({"handout", handout_, "--lessons", "2-3"});
  EXPECT_THAT(read_file(workflow), HasSubstr("run: bash warplab check 2 3 --device sim\n"));
  const Outcome linted = run_here({"/usr/bin/env", "actionlint", workflow});
  if (linted.exit.code == 127) GTEST_SKIP() << "linting it needs actionlint";
  EXPECT_TRUE(linted.exit.succeeded()) << linted.output;
}

}  // namespace
}  // namespace warplab
