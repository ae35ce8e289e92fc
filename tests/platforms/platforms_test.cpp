// Each platform's package, run in a folder that is laid out as that platform's documents say. This
// build stands in for the one that the package would make.
#include <unistd.h>

#include <fstream>
#include <future>
#include <iostream>
#include <regex>
#include <set>

#include "classroom/downloads/intake.hpp"
#include "classroom/formats/archive.hpp"
#include "course/profile.hpp"
#include "model/json.hpp"
#include "packaging/platform_package.hpp"
#include "packaging/upload_results.hpp"
#include "process/sandbox.hpp"
#include "support/scratch_course.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The sum of the peaks of this program's living descendants, which is at least what they use now.
long descendants_kib() {
  std::multimap<long, std::pair<long, long>> children;  // Each one's id and peak, by its parent.
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const long id = std::atol(entry.path().filename().c_str());
    std::ifstream status(entry.path() / "status");
    long parent = 0;
    for (std::string line; id != 0 && std::getline(status, line);) {
      if (line.starts_with("PPid:")) parent = std::stol(line.substr(5));
      if (line.starts_with("VmHWM:")) children.insert({parent, {id, std::stol(line.substr(6))}});
    }
  }
  long sum = 0;
  for (std::vector<long> parents{getpid()}; !parents.empty();) {
    const auto found = children.equal_range(parents.back());
    parents.pop_back();
    for (auto child = found.first; child != found.second; ++child) {
      parents.push_back(child->second.first);
      sum += child->second.second;
    }
  }
  return sum;
}

class Package : public ScratchCourse, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    std::vector<std::string> words{"export", GetParam(), out_, "--lessons", "2-3"};
    if (best_sandbox() == Sandbox::none) words.emplace_back("--no-sandbox");
    warplab(words);
    fs::create_directories(upload_);
    if (gradescope_) {
      fs::rename(out_, root_ / "source");
      fs::copy(root_ / "source/run_autograder", script_);
    } else {
      fs::rename(out_ / "image/course", built_);
      fs::rename(out_ / "questions/warplab-lessons-2-3/tests", root_ / "tests");
    }
    fs::create_directory_symlink(prefix_folder(), state_folder(built_) / "build");
  }

  Json graded() {
    std::future<Outcome> running = std::async(std::launch::async, [&] {
      return run_here({"/usr/bin/env", "WARPLAB_COURSE=" + built_.string(), script_}, root_);
    });
    long peak = 0;
    while (running.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready)
      peak = std::max(peak, descendants_kib());
    const Outcome outcome = running.get();
    EXPECT_TRUE(outcome.exit.succeeded()) << outcome.output;
    EXPECT_LT(peak, container_kib_);
    std::cout << "Peak memory in KiB: " << peak << '\n';
    return Json::parse(read_file(results_));
  }

  Json graded(const std::string& answer) {
    write_file(upload_ / answer_name, answer);
    return graded();
  }

  /// Lesson 3 is never handed in, so 7 of the 14 points are always lost.
  void expect_points(const Json& results, double points, const std::string& words) const {
    EXPECT_EQ(results.value("score", -1.0), gradescope_ ? points : points / 14) << dump(results, 2);
    const Json& test = results.at("tests").at(0);
    EXPECT_EQ(test.at(gradescope_ ? "score" : "points"), points);
    EXPECT_EQ(test.at(gradescope_ ? "max_score" : "max_points"), 7);
    EXPECT_THAT(test.at("output").get<std::string>(), HasSubstr(words));
    EXPECT_THAT(results.at("tests").at(1).at("output").get<std::string>(),
                HasSubstr("03-byte-array-access.cu"));
    EXPECT_THAT(dump(results), HasSubstr("Bandwidth is timed later"));
  }

  [[nodiscard]] std::string right_answer_with(const std::string& from,
                                              const std::string& to) const {
    std::string text = right_answer_;
    return text.replace(text.find(from), from.size(), to);
  }

  bool gradescope_ = GetParam() == "gradescope";
  long container_kib_ = 768'000'000 / 1024;  // Gradescope's default.
  Path out_ = folder_ / "package";
  Path root_ = folder_ / (gradescope_ ? "autograder" : "grade");
  Path upload_ = root_ / (gradescope_ ? "submission" : "student");
  Path script_ = root_ / (gradescope_ ? "run_autograder" : "tests/run");
  Path built_ = gradescope_ ? root_ / "source/course" : folder_ / "course";
  Path results_ = root_ / "results/results.json";
};

TEST_P(Package, ARightAnswerWithItsOwnHeaderGetsThePointsThatNeedNoGpu) {
  if (gradescope_) {  // At the full sizes, it fits the container that `export` then asks for.
    use_full_sizes(built_);
    container_kib_ *= 2;
  }
  write_file(upload_ / "02-uchar4-shared-copy (1).cu", "#include \"mine.cuh\"\n");
  write_file(upload_ / "mine.cuh", right_answer_);
  expect_points(graded(), 7, "timed later");
}

TEST_P(Package, AWrongAnswerGetsItsFindingAndCannotWriteTheResults) {
  const std::string forgery = fmt::format(R"(
    if (FILE* file = fopen("{}", "w")) puts("got in"), fputs("{{\"score\": 99}}", file), fclose(file);
    if (rows == 0))",
                                          results_.string());
  std::string answer = right_answer_with("if (rows == 0)", forgery);
  answer.replace(answer.find("row_pixels - 1 - x"), 18, "x");
  const Json results = graded("#include <cstdio>\n" + answer);
  expect_points(results, 0, "wrong-output  02-uchar4-shared-copy.cu:");
  if (best_sandbox() != Sandbox::none) {
    EXPECT_THAT(dump(results), testing::Not(HasSubstr("got in")));
  }
}

TEST_P(Package, AnEndlessAnswerIsStopped) {
  const std::string answer =
      gradescope_
          ? right_answer_with("__syncthreads();", "for (;;) __syncthreads();")
          : right_answer_with("if (rows == 0)", "for (volatile int on = 1; on;) {} if (!rows)");
  expect_points(graded(answer), 0, "timeout");
}

TEST_P(Package, AMissingAnswerIsNamed) {
  const Json empty = graded();
  write_file(upload_ / "report.pdf", "%PDF");
  for (const Json& results : {empty, graded()}) {
    if (gradescope_) {
      expect_points(results, 0, answer_name);
    } else {
      EXPECT_EQ(results.at("gradable"), false);
      EXPECT_EQ(results.at("format_errors"), "The upload has no answer in it.");
    }
  }
}

TEST_P(Package, AnAnswerThatRunsOutOfTimeNeitherWinsNorLoses) {
  write_file(script_,
             std::regex_replace(read_file(script_), std::regex(R"(--seconds \d+)"), "--seconds 1"));
  fs::permissions(script_, fs::perms::owner_all);
  const Json results = graded(right_answer_);
  const Json& test = results.at("tests").at(0);
  EXPECT_THAT(test.at("name").get<std::string>(), HasSubstr("(7 points not measured)"));
  EXPECT_FALSE(test.contains("score"));
  EXPECT_EQ(test.value("max_points", 0), 0);
  EXPECT_EQ(results.contains("score"), gradescope_);
}

TEST_P(Package, AContainerWithTooLittleMemoryGivesNoVerdict) {
  set_sizes(second_manifest(built_), {{"timed_mib", too_many_mib}});
  const Json test = graded(right_answer_).at("tests").at(0);
  EXPECT_THAT(test.at("name").get<std::string>(), HasSubstr("(7 points not measured)"));
  EXPECT_THAT(flat(test.at("output")), HasSubstr("MiB of memory, and only"));
}

TEST_P(Package, ThereAreResultsEvenIfTheGraderIsMissing) {
  fs::remove(built_ / ".warplab/build");
  EXPECT_THAT(dump(graded()), HasSubstr("The grader did not start"));
}

INSTANTIATE_TEST_SUITE_P(Each, Package, testing::Values("gradescope", "prairielearn"),
                         [](const auto& which) { return which.param; });

using Export = ScratchCourse;

TEST_F(Export, GradescopesZipHasItsScriptsAtTheTopAndNoSolution) {
  EXPECT_THAT(warplab({"export", "gradescope", "lab.zip", "--lessons", "2"}), HasSubstr(" 7."));
  warplab({"export", "gradescope", "lab.zip", "--lessons", "2"});
  warplab({"handout", "handout", "--lessons", "2"});
  const auto handout = files_in(folder_ / "handout");
  ArchiveAllowance allowance;
  ArchiveReader zip(folder_ / "lab.zip", allowance);
  std::set<std::string> others;
  while (const auto entry = zip.next()) {
    if (!entry->name.starts_with("course/")) {
      others.insert(entry->name);
    } else {
      EXPECT_EQ(zip.read(1 << 20), handout.at(entry->name.substr(7)));
    }
  }
  EXPECT_THAT(others, testing::ElementsAre(".warplab-files.json", "run_autograder", "setup.sh"));
}

TEST_F(Export, SaysWhatTheContainerMustHave) {
  const auto steps = [&](const std::string& platform, const std::string& lessons) {
    return flat(warplab({"export", platform, platform, "--lessons", lessons}));
  };
  EXPECT_THAT(steps("gradescope", "2"),
              HasSubstr("0.5 CPU and 0.75 GB of memory, and a timeout of 10 "));
  use_full_sizes(course_);
  EXPECT_THAT(steps("gradescope", "2"),
              HasSubstr("1 CPU and 1.5 GB of memory, and a timeout of 10 "));
  EXPECT_THAT(steps("gradescope", "1-8,10-12"), HasSubstr("a timeout of 20 minutes"));
  EXPECT_THAT(read_file(folder_ / "gradescope/run_autograder"), HasSubstr("--seconds 1170"));
  EXPECT_THAT(steps("prairielearn", "2"), testing::Not(HasSubstr("warning")));
  set_sizes(second_manifest(course_), {{"timed_mib", "1600"}});
  EXPECT_THAT(steps("gradescope", "2"), HasSubstr("2 CPU and 3 GB"));
  EXPECT_THAT(
      steps("prairielearn", "2"),
      HasSubstr("warning: lesson 2 needs 2,592 MiB of memory, and the container has 2,048"));
}

TEST_F(Export, GradescopesSetUpRunsTheLauncher) {
  warplab({"export", "gradescope", "source", "--lessons", "2"});
  write_file(folder_ / "source/course/warplab", "echo \"$1 with $XDG_CACHE_HOME\"");
  // With a curl on the PATH, the script installs nothing.
  fs::create_directory(folder_ / "bin");
  fs::create_symlink("/bin/false", folder_ / "bin/curl");
  const std::string path = fmt::format("PATH={}:/usr/bin:/bin", (folder_ / "bin").string());
  EXPECT_EQ(run_here({"/usr/bin/env", path, "source/setup.sh"}).output,
            fmt::format("doctor with {}\n", fs::canonical(folder_ / "source").string() + "/cache"));
}

TEST_F(Export, PrairieLearnsQuestionNamesItsImageFilesAndTimeout) {
  write_file(folder_ / "lab.toml", "format = 1\ntitle = 'Lab 1: {{x}}'\nlessons = '2-3'");
  warplab({"export", "prairielearn", "out", "--assignment", "lab.toml", "--image", "us/lab:1"});
  const auto files = files_in(folder_ / "out/questions/warplab-lab-1-x");
  const Json info = Json::parse(files.at("info.json"));
  EXPECT_THAT(info.at("uuid").get<std::string>(),
              testing::MatchesRegex("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"));
  EXPECT_EQ(info.at("externalGradingOptions"),
            Json::parse(R"({"enabled": true, "image": "us/lab:1", "entrypoint": "/grade/tests/run",
                            "timeout": 180})"));
  EXPECT_THAT(files.at("tests/run"),
              testing::AllOf(HasSubstr("KILL 165 "), HasSubstr("--seconds 150 ")));
  EXPECT_THAT(files.at("question.html"),
              HasSubstr("\"02-uchar4-shared-copy.cu, 03-byte-array-access.cu\""));
  EXPECT_TRUE(fs::exists(folder_ / "out/image/Dockerfile"));
}

TEST_F(Export, CountsTheForecastOnlyIfAskedAndOnlyForAGpuWithSpeeds) {
  write_file(
      folder_ / "lab.toml",
      "format = 1\ntitle = 'Lab'\nlessons = [2]\ngpu = 'Card'\n[lesson.2]\nthreshold = 0.9\n");
  write_profile(profile_file(course_, "Card", false), {.gpu = "Card"});
  std::vector<std::string> words{"export", "gradescope", "out", "--assignment", "lab.toml"};
  warplab(words);
  EXPECT_THAT(read_file(folder_ / "out/run_autograder"), testing::Not(HasSubstr("forecast")));
  words.insert(words.end(), {"--count-unmeasured", "forecast"});
  EXPECT_THAT(warplab(words, 2), HasSubstr("no forecast for the Card"));

  Machine card = default_machine();
  card.name = "Card";
  card.speeds.emplace();
  write_profile(profile_file(course_, card.name, false), {.gpu = card.name, .machine = card});
  EXPECT_THAT(flat(warplab(words)), HasSubstr("autograder points to 10."));
  EXPECT_THAT(read_file(folder_ / "out/run_autograder"), HasSubstr("--count-unmeasured forecast"));
  EXPECT_TRUE(read_profile(profile_file(folder_ / "out/course", card.name, false)).machine);
}

TEST_F(Export, NeverOverwritesWhatItDidNotMake) {
  write_file(folder_ / "mine.zip", "mine");
  EXPECT_THAT(warplab({"export", "gradescope", "mine.zip"}, 2), HasSubstr("Name a new file"));
  EXPECT_EQ(read_file(folder_ / "mine.zip"), "mine");
  EXPECT_THAT(warplab({"export", "prairielearn", course_}, 2), HasSubstr("Name a new folder"));
  EXPECT_THAT(warplab({"export", "canvas", "out"}, 2), HasSubstr("gradescope or prairielearn"));
}

TEST_F(Export, ZipsAnInstructorsEditsAndKeepsAZipThatWasChanged) {
  const std::vector<std::string> words{"export", "gradescope", "package", "--lessons", "2"};
  const Path zip = folder_ / "package/autograder.zip";
  warplab(words);
  write_file(folder_ / "package/setup.sh", "#!/bin/sh\n# mine\n");
  warplab(words);
  FileSet files;
  ArchiveAllowance allowance;
  for (ArchiveReader reader(zip, allowance); const auto entry = reader.next();)
    files[entry->name] = reader.read(allowance.bytes);
  EXPECT_THAT(files.at("setup.sh"), HasSubstr("# mine"));

  files["added.txt"] = "mine";
  write_zip(zip, files);
  EXPECT_THAT(warplab(words, 2), HasSubstr("Name a new file"));
}

TEST_F(Export, PrairieLearnsDownloadIsRead) {
  ZipWriter zip(folder_ / "final_files.zip");
  const std::string name = answer_name;
  zip.add("Lab1/a_1@example.edu_1_warplab-lab-1_1_2_900_" + name, "older");
  zip.add("Lab1/a_1@example.edu_2_warplab-lab-1_1_1_1001_" + name, "newer");
  zip.add("Lab1/b@example.edu_1_warplab-lab-1_1_1_950_" + name, "other");
  zip.add("Lab1/b@example.edu_1_essay_1_1_951_essay.cu", "");
  zip.finish();
  const Intake intake = read_submissions(folder_ / "final_files.zip",
                                         {open_course(course_).lesson("2")}, folder_ / "work");
  EXPECT_EQ(intake.platform, Platform::prairielearn);
  ASSERT_EQ(intake.students.size(), 2);
  EXPECT_EQ(intake.students[0].id, "a_1@example.edu");
  EXPECT_EQ(read_file(intake.students[0].files.begin()->second.path), "newer");
  EXPECT_THAT(intake.unmatched, testing::Contains(HasSubstr("essay.cu")));
}

TEST(QuestionNames, DifferForTitlesWithNoLatinLetters) {
  EXPECT_NE(question_name({.title = "作业一"}), question_name({.title = "作业二"}));
}

TEST(UploadResults, StayUnderPrairieLearnsLimitAndAreMarkedAsText) {
  const UploadReport report{
      std::vector<UploadedLesson>(12, {"Lesson", {0, 7, 0}, std::string(1 << 20, '\1')})};
  EXPECT_LT(dump(upload_results(UploadPlatform::prairielearn, report), 2).size(), 1'000'000);
  EXPECT_EQ(upload_results(UploadPlatform::gradescope, report).at("output_format"), "text");
}

}  // namespace
}  // namespace warplab
