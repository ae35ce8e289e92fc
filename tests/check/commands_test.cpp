// The command line's contract, on a copy of the course, as on a machine with no GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>

#include "model/file.hpp"
#include "model/json.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Not;

class Commands : public testing::Test {
 protected:
  Commands() {
    fs::create_directory(course_);
    for (const char* part : {"lessons", "exercises", "solutions"}) {
      fs::copy(fs::path(WARPLAB_SOURCE_DIR) / part, course_ / part, fs::copy_options::recursive);
    }
    // The student may have solved the real one.
    write_file(
        exercise_,
        "#include \"task.hpp\"\n// TODO\nvoid mirror_rows(const uchar4*, uchar4*, size_t) {}\n");
  }

  Outcome warplab(std::vector<std::string> words) {
    words.insert(words.begin(), warplab_program());
    return run({words, course_, {{"WARPLAB_COURSE", course_}, {"CUDA_VISIBLE_DEVICES", ""}}},
               std::chrono::seconds(600));
  }

  void expect_error(std::vector<std::string> words, const std::string& part) {
    words.emplace_back("--json");
    const Outcome outcome = warplab(words);
    EXPECT_EQ(outcome.exit.code, 2);
    const Json json = Json::parse(outcome.output);
    EXPECT_EQ(json.at("format"), 1);
    EXPECT_THAT(json.at("error").get<std::string>(), testing::HasSubstr(part));
  }

  ScratchFolder folder_;
  fs::path course_ = folder_ / "a course";
  fs::path exercise_ = course_ / "exercises/02-uchar4-shared-copy.cu";
};

TEST_F(Commands, OneSizeRunsAloneAndIsNoProgress) {
  EXPECT_THAT(warplab({"check", "2", "--seed", "7"}).output,
              testing::HasSubstr("./warplab check 2 --size 1 --seed 7\n"));
  EXPECT_THAT(warplab({"check", "2", "--size", "1,000"}).output,
              testing::HasSubstr("With rows = 1,000, `out[0]`"));
  const std::string progress = read_file(course_ / ".warplab/progress.json");
  write_file(exercise_, read_file(course_ / "solutions" / exercise_.filename()));
  const Outcome outcome = warplab({"check", "2", "--size", "256", "--json"});
  EXPECT_EQ(outcome.exit.code, 0);
  const Json lesson = Json::parse(outcome.output).at("lessons").at(0);
  EXPECT_EQ(lesson["checks"]["correct"]["summary"], "at rows = 256");
  EXPECT_EQ(lesson["checks"]["efficient"]["status"], "skipped");
  EXPECT_EQ(lesson["points"], 0);
  EXPECT_EQ(read_file(course_ / ".warplab/progress.json"), progress);
}

TEST_F(Commands, RefuseASizeThatTheLessonCannotTake) {
  for (const char* size : {"33", "33x", "33x-1", "3,3x2", "1e3x2", "99999999999999999999x1"})
    expect_error({"check", "7", "--size", size}, "gives rows x columns, as in --size 256x384");
  expect_error({"check", "2", "--size", "65537"}, "up to rows = 65,536");
  expect_error({"check", "7", "--size", "100000x100000"}, "512 MiB of the timed size");
}

TEST_F(Commands, CheckPrintsTheContractsJson) {
  const Outcome outcome = warplab({"check", "2", "--solutions", "--json"});
  EXPECT_EQ(outcome.exit.code, 0);
  const Json json = Json::parse(outcome.output);
  EXPECT_EQ(json.at("format"), 1);
  EXPECT_TRUE(json.at("gpu").is_null());
  const Json& lesson = json.at("lessons").at(0);
  EXPECT_EQ(lesson.at("lesson"), "02-uchar4-shared-copy");
  EXPECT_EQ(lesson.at("points"), 7);
  EXPECT_EQ(lesson.at("max_points"), 10);
  EXPECT_EQ(lesson.at("unmeasured_points"), 3);
  const Json& checks = lesson.at("checks");
  for (const char* check : {"compiles", "correct", "safe", "efficient"})
    EXPECT_EQ(checks.at(check).at("status"), "pass");
  EXPECT_EQ(checks.at("bandwidth").at("status"), "unmeasured");
  EXPECT_FALSE(checks.at("bandwidth").contains("share"));
  const Json& load = checks.at("efficient").at("lines").at(0);
  EXPECT_EQ(load.at("space"), "global");
  EXPECT_EQ(load.at("op"), "load");
  EXPECT_EQ(load.at("requests"), 256 * 32);
  EXPECT_EQ(load.at("cost"), 256 * 32 * 4);
  EXPECT_EQ(load.at("ideal"), 256 * 32 * 4);
  EXPECT_EQ(load.at("example").at("offsets").at(0), 0);  // The first of its equals.
}

TEST_F(Commands, ASeedRepeatsARun) {
  const std::vector<std::string> words{
      "check",  "3", "--file", "solutions/mistakes/03-byte-array-access/borrow-between-bytes.cu",
      "--seed", "7"};
  const Outcome first = warplab(words);
  EXPECT_EQ(first.exit.code, 1);
  EXPECT_EQ(warplab(words).output, first.output);
}

TEST_F(Commands, SayWhyTheyCannotDoTheJob) {
  expect_error({"check", "2", "--device", "gpu"}, "needs a GPU");
  expect_error({"calibrate"}, "needs a GPU");
  expect_error({"bench"}, "needs a GPU");
  expect_error({"check", "99"}, "The lessons are 01-coalesced-copy");
  expect_error({"check", "2", "--file", "absent.cu"}, "absent.cu");
  expect_error({"check", "2", "--all"}, "--all");
  expect_error({"cost", "--width", "3", "--offsets=0"}, "--width");
  expect_error({"cost", "--width", "4", "--offsets=0,x"}, "lane 1 has 'x'");
  expect_error({"cost", "--width", "4", "--offsets=0,2"}, "not a multiple");
  expect_error({"cost", "--width", "1", "--offsets=" + std::string(32, ',')}, "33 entries");
  fs::remove(exercise_);
  expect_error({"check", "2"}, "there is no file");
}

TEST_F(Commands, CostCountsOneRequest) {
  const auto cost = [&](const std::vector<std::string>& words) {
    return Json::parse(warplab(words).output);
  };
  EXPECT_EQ(cost({"cost", "--width", "4", "--offsets=-,0,128,132", "--json"}),
            Json({{"format", 1}, {"sectors", 2}, {"wavefronts", 2}}));
  const std::string two_phases = "--offsets=0,-,-,-,-,-,-,-,16";
  EXPECT_EQ(cost({"cost", "--width", "16", two_phases, "--json"}).at("wavefronts"), 1);
  EXPECT_EQ(cost({"cost", "--width", "16", two_phases, "--store", "--json"}).at("wavefronts"), 2);
}

TEST_F(Commands, TheBareCommandLeadsFromOneExerciseToTheNext) {
  fs::remove_all(course_ / "lessons/01-coalesced-copy");
  const Outcome first = warplab({});
  EXPECT_EQ(first.exit.code, 1);
  EXPECT_THAT(first.output, AllOf(testing::HasSubstr("no kernel is launched"),
                                  testing::HasSubstr("Edit  exercises/02-uchar4-shared-copy.cu"),
                                  Not(testing::HasSubstr("\x1b"))));

  write_file(exercise_, read_file(course_ / "solutions" / exercise_.filename()));
  write_file(course_ / "exercises/03-byte-array-access.cu", "");
  EXPECT_THAT(warplab({}).output, testing::HasSubstr("Edit  exercises/03-byte-array-access.cu"));
  EXPECT_THAT(warplab({}).output,
              AllOf(testing::HasSubstr("waits for a GPU"), Not(testing::HasSubstr("Lesson 2:"))));
  EXPECT_THAT(warplab({"hint"}).output, AllOf(testing::HasSubstr("Lesson 3, hint 1 of 3"),
                                              Not(testing::HasSubstr("hint 2"))));
  EXPECT_THAT(warplab({"hint", "3"}).output, testing::HasSubstr("hint 2 of 3"));
}

TEST_F(Commands, VerifyCatchesAMistakeThatIsNoneAndAFalseCost) {
  const fs::path solutions = course_ / "solutions";
  fs::remove_all(solutions / "other");
  fs::remove_all(solutions / "mistakes/02-uchar4-shared-copy");
  fs::create_directory(solutions / "mistakes/02-uchar4-shared-copy");
  write_file(solutions / "mistakes/02-uchar4-shared-copy/fine.cu",
             "// expect: safe race\n// <-- here\n" + read_file(solutions / exercise_.filename()));
  const fs::path tuned = solutions / "tuned" / exercise_.filename();
  write_file(tuned, std::regex_replace(read_file(tuned), std::regex("16 sectors"), "4 sectors"));
  const Outcome outcome = warplab({"verify", "2"});
  EXPECT_EQ(outcome.exit.code, 1);
  EXPECT_THAT(
      outcome.output,
      AllOf(testing::HasSubstr("but it passes with no finding"),
            testing::HasSubstr("a lesson needs 3 hints"), testing::HasSubstr("16.0, not 4"),
            testing::HasSubstr("template-vectors.cu"), testing::HasSubstr("3 passed, 4 failed")));
}

TEST_F(Commands, DoctorRunsAKernel) {
  const Outcome outcome = warplab({"doctor", "--json"});
  EXPECT_EQ(outcome.exit.code, 0);
  EXPECT_THAT(Json::parse(outcome.output).at("bandwidth").get<std::string>(),
              testing::StartsWith("unmeasured"));
}

}  // namespace
}  // namespace warplab
