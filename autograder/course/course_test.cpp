#include "course/course.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <regex>

#include "authoring/share_chart.hpp"
#include "course/own_files.hpp"
#include "course/profile.hpp"
#include "course/progress.hpp"
#include "course/tuning_steps.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view manifest = R"(format = 1
title = "Copy"
function = "copy"
hints = ["a"]
[sizes]
names = ["n"]
checked = [[0], [8]]
budget = [[8]]
timed = [1024]
timed_mib = 1
[budget]
global_ratio = 2
[bandwidth]
default_threshold = 0.5
suggestion = "More."
)";

class CourseFiles : public testing::Test {
 protected:
  Lesson lesson_from(const std::string& from = "Copy", const std::string& to = "Copy") {
    std::filesystem::create_directories(root_ / "lessons/01-copy");
    write_file(root_ / "lessons/01-copy/lesson.toml",
               "\xef\xbb\xbf" + std::regex_replace(std::string(manifest), std::regex(from), to));
    return open_course(root_.path()).lesson("1");
  }

  ScratchFolder root_;
};

TEST_F(CourseFiles, AManifestMayHaveABomAndWindowsLineEnds) {
  const Lesson lesson = lesson_from("\n", "\r\n");
  EXPECT_EQ(lesson.budget.global_ratio, 2);
  EXPECT_EQ(lesson.budget.shared_ratio, std::nullopt);
  EXPECT_EQ(lesson.size_text(lesson.timed_size), "n = 1,024");
}

TEST_F(CourseFiles, EachTuningStepIsUndoneAloneAndMustFitTheSolution) {
  const Lesson lesson = lesson_from();
  EXPECT_TRUE(tuned_without_steps(lesson).empty());
  std::filesystem::create_directories(tuned_solution(lesson).parent_path());
  write_file(tuned_solution(lesson), "a = 4; b = 4;");
  const auto steps = [&](const std::string& lines) {
    write_file(tuning_steps_file(lesson), "format = 1\r\n[without]\r\n" + lines);
    return tuned_without_steps(lesson);
  };
  EXPECT_EQ(steps("one = [['a = 4', 'a = 1']]\nboth = [['a', 'c'], ['b', 'd']]"),
            (Sources{{"one", "a = 1; b = 4;"}, {"both", "c = 4; d = 4;"}}));
  for (const char* edit : {"x = [['4', '1']]", "x = [['z', '1']]", "x = [['a']]", "x = 'a'"}) {
    EXPECT_THAT([&] { steps(edit); }, ThrowsMessage<Error>(HasSubstr("01-copy.toml: line 3")));
  }
}

TEST_F(CourseFiles, TheChartOfATunedSolutionHasItsStepsAndTheAnswersNamed) {
  const LessonProfile figures =
      lesson_profile(0.5, 100, {{"a.cu", 0.6}, {"b.cu", 0.7}}, {}, 0.9, {{"tiles", 0.8}});
  write_profile(profile_file(root_.path(), "G", false), {"G", "13", {{"01-copy", figures}}});
  const LessonText text = parse_lesson_text("\\shares solutions/tuned/01-copy.cu b\n");
  const std::vector<ShareChart> charts = share_charts(root_.path(), text.shares.at(0));
  std::string bars;
  for (const ShareBar& bar : charts.at(0).bars)
    bars += fmt::format("{} {}, ", bar.label, bar.share);
  EXPECT_EQ(bars, "tuned 0.9, without tiles 0.8, reference 0.5, other: b 0.7, ");
}

TEST_F(CourseFiles, ABadManifestNamesItsFault) {
  const auto expect_error = [&](const char* from, const char* to, const char* words) {
    EXPECT_THAT([&] { lesson_from(from, to); },
                ThrowsMessage<Error>(testing::AllOf(HasSubstr("lesson.toml"), HasSubstr(words))));
  };
  expect_error("global_ratio", "globl_ratio", "line 12: 'globl_ratio' is not one of");
  expect_error("format = 1", "format = 2", "format = 1 only");
  expect_error("1024", "-1", "line 9");
  expect_error("1024", "1, 2", "one number for each");
  expect_error("timed_mib = 1", "timed_mib = 1\nsampled = [[1, 2]]", "one number for each");
  expect_error("timed_mib = 1", "", "'timed_mib' is missing");
  expect_error("title =", "title", "line 2");
  expect_error("timed_mib = 1", "timed_mib = 1\nmultiples = [0]", "a number over 0");
  expect_error("timed_mib = 1", "timed_mib = 1\nmultiples = [1000]", "is a multiple of 1000");
}

TEST_F(CourseFiles, EverySizeKeepsToTheMultiples) {
  Lesson lesson = lesson_from();
  lesson.multiples = {64};
  EXPECT_EQ(lesson.scaled({1024}, 0.3), Size{256});
  EXPECT_EQ(lesson.scaled({1024}, 0.01), Size{64});
  EXPECT_EQ(size_named(lesson, "0"), Size{0});
  const auto refused = ThrowsMessage<Error>(HasSubstr("n is a multiple of 64, and so cannot be 3"));
  EXPECT_THAT([&] { size_named(lesson, "3"); }, refused);
  EXPECT_THAT([&] { add_size(lesson, {3}); }, refused);
}

TEST_F(CourseFiles, ALessonGoesByItsNumberNameOrPath) {
  lesson_from();
  const Course course = open_course(root_.path());
  for (const char* word : {"1", "01", "01-copy", "lessons/01-copy/", "exercises/01-copy.cu"})
    EXPECT_EQ(course.lesson(word).number, 1);
  EXPECT_THROW(static_cast<void>(course.lesson("11")), Error);
}

TEST(Thresholds, LetEveryCorrectAnswerPass) {
  EXPECT_DOUBLE_EQ(lesson_profile(1, 3000, {{"quick.cu", 0.99}}, {}).threshold, 0.9);
  const LessonProfile profile =
      lesson_profile(1, 3000, {{"plain.cu", 0.7}}, {{"slow.cu", 0.63}, {"close.cu", 0.64}});
  EXPECT_DOUBLE_EQ(profile.threshold, 0.666);
  EXPECT_EQ(profile.slow, (Shares{{"slow.cu", 0.63}}));
  EXPECT_EQ(profile.left_to_budget, (Shares{{"close.cu", 0.64}}));
}

// The next two hold format 1 as it is stored. Every later release must read these very texts.

TEST_F(CourseFiles, AProfileOfFormat1Opens) {
  const Lesson lesson = lesson_from();
  const auto local = profile_file(root_.path(), "Tesla T4", true);
  std::filesystem::create_directories(local.parent_path());
  write_file(
      local,
      R"({"format": 1, "gpu": "Tesla T4", "nvcc": "13.0.88", "lessons": {"01-copy": {"threshold": 0.8,
      "reference": 0.9, "reference_gb_per_s": 240, "others": {"a.cu": 0.88}, "slow": {"b.cu": 0.2}, "left_to_budget": {}}}})");
  EXPECT_EQ(find_profile(lesson, "Tesla T4").value_or(LessonProfile{}).slow.at("b.cu"), 0.2);
  EXPECT_FALSE(find_profile(lesson, "Tesla V100"));
  write_profile(profile_file(root_.path(), "Tesla T4", false),
                {"Tesla T4", "13.0.88", {{"01-copy", {0.7}}}});
  EXPECT_EQ(find_profile(lesson, "Tesla T4").value_or(LessonProfile{}).threshold, 0.7);
}

TEST_F(CourseFiles, ProgressOfFormat1Opens) {
  const Lesson lesson = lesson_from();
  std::filesystem::create_directory(root_ / "exercises");
  write_file(lesson.exercise(), "a");
  write_file(state_folder(root_.path()) / "progress.json", R"({"format": 1, "lessons": {"01-copy": {
      "fingerprint": "af63dc4c8601ec8c", "passed": true, "timed": false, "points": 7, "hints_seen": 2}}})");
  Progress progress = read_progress(root_.path());
  EXPECT_EQ(progress.standing(lesson), Standing::not_checked);
  progress.lessons.at("01-copy").large_stage = true;
  EXPECT_TRUE(progress.finished(lesson));
  EXPECT_EQ(progress.lessons.at("01-copy").hints_seen, 2);
  write_file(lesson.exercise(), "b");
  EXPECT_FALSE(progress.finished(lesson));
}

TEST_F(CourseFiles, ProgressFromBeforeForecastsOpensAndAFailingOneHoldsItsLesson) {
  const Lesson lesson = lesson_from();
  std::filesystem::create_directory(root_ / "exercises");
  write_file(lesson.exercise(), "a");
  write_file(state_folder(root_.path()) / "progress.json", R"({"format": 1, "lessons": {"01-copy": {
      "fingerprint": "af63dc4c8601ec8c", "passed": true, "timed": false, "points": 7.0,
      "hints_seen": 2, "terms": "", "large_stage": true}}})");
  EXPECT_TRUE(read_progress(root_.path()).finished(lesson));

  LessonResult result{.forecast = Forecast{"Card", 0.6, 0.55, 0.65, 0.9}};
  const auto finished_after_check = [&] {
    update_progress(root_.path(), [&](Progress& progress) {
      progress.note(lesson, answer_fingerprint(lesson, lesson.exercise()), result, true);
    });
    return read_progress(root_.path()).finished(lesson);
  };
  EXPECT_FALSE(finished_after_check());
  EXPECT_EQ(read_progress(root_.path()).standing(lesson), Standing::waits_for_gpu);
  update_progress(root_.path(), [](Progress& it) { it.lessons["01-copy"].skipped = true; });
  EXPECT_TRUE(finished_after_check());
  write_file(lesson.exercise(), "b");
  EXPECT_FALSE(finished_after_check());
  result.bandwidth = {.share = 0.95};
  EXPECT_TRUE(finished_after_check());
  result.bandwidth.reset();
  EXPECT_TRUE(finished_after_check());  // The measurement stands.
  write_file(lesson.exercise(), "c");
  result.forecast->high = 0.92;
  EXPECT_TRUE(finished_after_check());
  EXPECT_EQ(read_progress(root_.path()).lessons.at("01-copy").hints_seen, 2);
}

TEST_F(CourseFiles, ProgressThatCannotBeReadIsAnError) {
  const auto file = state_folder(root_.path()) / "progress.json";
  write_file(file, R"({"format": 9})");
  EXPECT_THAT([&] { read_progress(root_.path()); },
              ThrowsMessage<Error>(HasSubstr("update warplab")));
  write_file(file, "{");
  EXPECT_THAT([&] { read_progress(root_.path()); }, ThrowsMessage<Error>(HasSubstr("damaged")));
}

TEST(ShippedProfiles, CoverEveryLessonAndItsAnswers) {
  const Course course = open_course(WARPLAB_SOURCE_DIR);
  for (const char* gpu : {"NVIDIA H100 80GB HBM3", "NVIDIA H200"}) {
    const Profile profile = read_profile(profile_file(course.root, gpu, false));
    for (const Lesson& lesson : course.lessons) {
      ASSERT_TRUE(profile.lessons.contains(lesson.name)) << lesson.name << " on the " << gpu;
      const LessonProfile& figures = profile.lessons.at(lesson.name);
      EXPECT_EQ(shipped_thresholds(lesson).at(gpu), figures.threshold);
      EXPECT_EQ(figures.scale, 1) << lesson.name;
      EXPECT_GT(figures.tuned, 0.99 * figures.reference) << lesson.name;
      for (const auto& step : tuned_without_steps(lesson))
        EXPECT_TRUE(figures.tuned_without.contains(step.first))
            << lesson.name << ", " << step.first;
      EXPECT_FALSE(figures.slow.empty()) << lesson.name;
      for (const auto& chart : parse_lesson_text(read_file(lesson.folder() / "lesson.md")).shares) {
        for (const std::string& kernel : chart.kernels)
          EXPECT_TRUE(chart.tuned || figures.ladder.contains(kernel)) << kernel;
      }
      for (const auto& file : answers(lesson, "other")) {
        EXPECT_GT(figures.others.at(file.filename()), 1.049 * figures.threshold) << file;
      }
    }
  }
}

}  // namespace
}  // namespace warplab
