#include "reading/lesson_text.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <thread>

#include "course/progress.hpp"
#include "course/saves.hpp"
#include "model/file.hpp"
#include "process/scratch_folder.hpp"
#include "reading/reply.hpp"

namespace warplab {
namespace {

/// The held numbers, and then the lines of the faults.
std::string numbers_of(std::string_view markdown) {
  const LessonText text = parse_lesson_text(markdown);
  std::string found;
  for (const HeldNumber& number : text.held)
    found += fmt::format("{}: {} = {}; ", number.line, number.figure.text(), number.value);
  for (const TextFault& fault : text.faults) found += fmt::format("fault {}; ", fault.line);
  return found;
}

TEST(LessonTexts, HoldsTheLastNumberBeforeAComment) {
  EXPECT_EQ(numbers_of(
                "In 2 warps,\n**3.9** wavefronts for a `float4`\nor uint4<!-- a shared\nload -->."),
            "2: a shared load = 3.9; ");
  EXPECT_EQ(
      numbers_of("1,024 requests<!-- a global store #2 requests --><!-- b local atomic total -->"),
      "1: a global store #2 requests = 1024; 1: b local atomic total = 1024; ");
  EXPECT_EQ(
      numbers_of("\xef\xbb\xbf# A\r\n\r\n4 [here](../03-x/lesson.md)<!-- a global load -->\r\n"),
      "3: a global load = 4; ");
}

TEST(LessonTexts, FindsCountsThatNothingHolds) {
  EXPECT_EQ(numbers_of("Not 4 sectors but\n1\nsector<!-- a global load -->, in 2\nrequests."),
            "2: a global load = 1; fault 1; fault 3; ");
  EXPECT_EQ(
      numbers_of("32-byte sectors, 32 banks, `4 sectors`\n\n```\n4 sectors\n\n\\lanes\n```\n"), "");
}

TEST(LessonTexts, FindsWhatItCannotParse) {
  for (const char* text : {"4 sectors<!-- a globl load -->", "4\n<!-- a global load -->",
                           "4\n\nno<!-- a global load -->", "\\lanes",
                           "\\lanes a.cu a global load total", "\\shares", "\\snippet a.cu"}) {
    EXPECT_TRUE(numbers_of(text).starts_with("fault")) << text;
  }
}

constexpr std::string_view predicting_text = R"(**1.** Not a question.

## Predict

**1.** Given 4<!-- a global load -->,

```
## code
```

<details>
<summary>Answer</summary>

\lanes a.cu a shared load #2

It is 8<!-- b global load -->, not 2<!-- c global load -->.

</details>

**2.** No answer?

## Next

\shares lessons/01-a x y
)";

TEST(LessonTexts, AQuestionsAnswerIsTheFirstHeldNumberOfItsExplanation) {
  const std::vector<Question> questions = parse_lesson_text(predicting_text).questions;
  ASSERT_EQ(questions.size(), 2);
  EXPECT_EQ(questions[0].text, "Given 4<!-- a global load -->,\n\n```\n## code\n```\n\n");
  EXPECT_EQ(questions[0].answer.value().figure.snippet, "b");
  EXPECT_FALSE(questions[1].answer);
}

TEST(LessonTexts, AFoldNeedsNoBlankLines) {
  const std::vector<Question> questions =
      parse_lesson_text(
          "## Predict\n**1.** How many?\n<details><summary>Answer</summary>\n\\lanes a.cu a global "
          "load\n"
          "It is 8<!-- b global load -->.\n</details>\n**2.** And now?\n")
          .questions;
  ASSERT_EQ(questions.size(), 2);
  EXPECT_EQ(questions[0].explanation,
            "\\lanes a.cu a global load\nIt is 8<!-- b global load -->.\n");
  EXPECT_EQ(questions[0].answer.value().line, 5);
  EXPECT_EQ(questions[1].line, 7);
}

TEST(LessonTexts, NamesTheLineWhateverComesBefore) {
  for (const char* before : {"`a\nb`\n", "a\\\nb\n", "- a\n  - b\n", "> a\n> b\n", "a | b\n-|-\n",
                             "<!-- a\nnote -->\n", "<div>\n<p>\n", "[a\nb](c)\n"})
    EXPECT_EQ(numbers_of(std::string(before) + "4 sectors"), "fault 3; ") << before;
}

TEST(LessonTexts, ADirectiveIsALineAnywhereButInCode) {
  const auto words = [](std::string text) {
    return markdown::Node{markdown::Type::text, std::move(text)};
  };
  const markdown::Node tree = lesson_tree(
      "a\n\\snippet x.cu __b__\nc\n\n- d\n  \\lanes x.cu e shared load #2\n\n| f |\n|-|\n\\shares\n"
      "```\n\\snippet x.cu g\n```\n",
      {.snippet = [&](const SnippetDirective& snippet) { return words(snippet.name); },
       .lanes = [&](const LanesDirective& lanes) { return words(lanes.figure.text()); },
       .malformed = [&](const TextFault& fault) { return words(std::to_string(fault.line)); }});
  EXPECT_EQ(markdown::plain_text(tree), "a__b__cde shared load #2f10");
  EXPECT_EQ(tree.children.back().text, "\\snippet x.cu g\n");
}

TEST(LessonTexts, APictureNeedsAllItsWordsAndNoMore) {
  EXPECT_EQ(numbers_of("\\roofline a.cu\n\\occupancy a.cu b c\n\\divergence a.cu b global\n"
                       "\\divergence a.cu b global load total\n\\divergence e b global load #2\n"
                       "\\hierarchy\n\\hierarchy a\n\\divergence\n"),
            "fault 1; fault 3; fault 4; fault 7; fault 8; ");
}

TEST(Reply, IsOneNumberWithPerhapsItsUnit) {
  for (const char* reply : {"4", "4.0", "4,0", " 4 Sectors.", "4sector"})
    EXPECT_EQ(number_in_reply(reply, "sector").value_or(0), 4) << reply;
  EXPECT_EQ(number_in_reply("1,024", "sector").value_or(0), 1024);
  for (const char* reply : {"", "-4", "4 or 8", "4 bytes", "nan", "4e0"})
    EXPECT_FALSE(number_in_reply(reply, "sector")) << reply;
}

TEST(Saves, ReportsEachSaveOnceItHasSettled) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder / "a.cu";
  write_file(file, "a");
  const auto written = last_write_time(file);
  SaveWatcher watcher({}, file);
  const auto three_looks = [&] {
    std::string looks;
    for (int look = 0; look < 3; ++look) looks += watcher.saved() ? 'S' : '.';
    return looks;
  };
  EXPECT_EQ(three_looks(), "...");
  write_file(file, "b");
  last_write_time(file, written);  // As on a mount with coarse or cached times.
  EXPECT_EQ(three_looks(), ".S.");
  std::filesystem::remove(file);
  EXPECT_EQ(three_looks(), "...");
  write_file(file, "b");
  EXPECT_EQ(three_looks(), ".S.");
}

TEST(ProgressUpdates, TakeTurnsAndKeepLessonsThatAreGone) {
  const ScratchFolder folder;
  update_progress(folder.path(), [](Progress& progress) { progress.lessons["gone"].points = 7; });
  const auto count_to_ten = [&] {
    for (int step = 0; step < 10; ++step)
      update_progress(folder.path(),
                      [](Progress& progress) { ++progress.lessons["a"].hints_seen; });
  };
  std::thread other(count_to_ten);
  count_to_ten();
  other.join();
  Progress progress = read_progress(folder.path());
  EXPECT_EQ(progress.lessons["a"].hints_seen, 20);
  EXPECT_EQ(progress.lessons["gone"].points, 7);
}

}  // namespace
}  // namespace warplab
