// The student's loop, on a small course of its own, as on a machine with no GPU.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <regex>

#include "course/course.hpp"
#include "course/own_files.hpp"
#include "course/parts.hpp"
#include "course/private_lessons.hpp"
#include "course/progress.hpp"
#include "course/stub.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"
#include "reading/code_lines.hpp"
#include "reading/lesson_text.hpp"
#include "reading/markdown_text.hpp"
#include "report/columns.hpp"
#include "report/finding_text.hpp"
#include "session.hpp"
#include "support/answer.hpp"
#include "support/lesson_sizes.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

const std::string second = "02-uchar4-shared-copy";
const std::string third = "03-byte-array-access";

constexpr std::string_view strided_example = R"(#include "../other.cuh"
//! [strided]
__global__ void strided(int* out) {
  out[threadIdx.x] = 1;
  out[1024 + threadIdx.x * 8] = 2;
}
//! [strided]
// ladder::time("strided", ...)
int main() {
  int* out;
  cudaMalloc(&out, 1 << 14);
  strided<<<1, 64>>>(out);
  other<<<1, 32>>>(out);
}
)";

/// Its store is on a line that has the number of one in the snippet.
constexpr std::string_view other_header = R"(#pragma once

__global__ void other(int* out) {
  out[threadIdx.x * 2] = 3;
}
)";

constexpr std::string_view strided_lesson = R"(# Strides

\snippet lessons/02-uchar4-shared-copy/example.cu strided

\lanes lessons/02-uchar4-shared-copy/example.cu strided global store

\shares lessons/02-uchar4-shared-copy strided

Its 4 requests<!-- strided global store requests --> take 72<!-- strided global store total -->.
See [bytes](../03-byte-array-access/lesson.md).

## Predict

**1.** Side by side?

<details>
<summary>Answer</summary>

Only 4 sectors<!-- strided global store #1 -->, the secret.

</details>

**2.** Eight apart?

<details>
<summary>Answer</summary>

All 32 sectors<!-- strided global store #2 -->.

</details>
)";

constexpr std::string_view pictured_example = R"(
//! [uneven]
__global__ void uneven(const float* in, float* out, unsigned step) {
  const unsigned rounds = threadIdx.x < 32 ? 1 : threadIdx.x < 64 ? threadIdx.x % 32 / step + 1 : 4 * (threadIdx.x < 72);
  float sum = out[threadIdx.x];
#pragma unroll 1
  for (unsigned i = 0; i < rounds; ++i) sum += in[i * 96 + threadIdx.x];
  out[threadIdx.x] = sum;
}
//! [uneven]
template <int Plus>
__global__ void square(const float* in, float* out) {
  out[threadIdx.x] = in[threadIdx.x / 2] * in[threadIdx.x / 2] + Plus;
}
__global__ void clear(float* out) { out[threadIdx.x] = 0; }
// ladder::time("uneven", ...), ladder::time("square<1>", ...)
int main() {
  float* data;
  cudaMalloc(&data, 1 << 14);
  cudaMemset(data, 0, 1 << 14);
  uneven<<<1, 96>>>(data, data + 1024, 8);
  square<1><<<1, 64, 40 << 10>>>(data, data + 1024);
  square<2><<<1, 64>>>(data, data + 1024);
  clear<<<1, 32>>>(data);
}
)";

void expect_parts(const std::string& text, const std::vector<std::string>& present,
                  const std::vector<std::string>& absent = {}) {
  for (const std::string& part : present) EXPECT_THAT(text, testing::HasSubstr(part));
  for (const std::string& part : absent) EXPECT_THAT(text, testing::Not(testing::HasSubstr(part)));
}

void expect_to_fit(const std::string& text) {
  for (const std::string& line : split(text, '\n')) EXPECT_LE(columns_of(line), 80) << line;
}

class Loop : public testing::Test {
 protected:
  Loop() {
    for (const std::string& name : {second, third}) {
      const fs::path folder = course_ / "lessons" / name;
      fs::create_directories(folder);
      fs::create_directories(course_ / "exercises");
      for (const char* file : {"lesson.toml", "task.hpp"})
        fs::copy(source_ / "lessons" / name / file, folder);
      write_file(folder / "stub.cu", stub_);
      write_file(course_ / "exercises" / (name + ".cu"), stub_);
    }
    shorten_large_stage(course_);
    write_file(lesson_ / "example.cu", strided_example);
    write_file(lesson_ / "../other.cuh", other_header);
    write_file(lesson_ / "lesson.md", strided_lesson);
  }

  /// Runs a shell's command line in the course, with warplab on the PATH.
  Outcome shell(const std::string& line) {
    return run({{find_on_path("bash"), "-c", setting_up_ + line}}, std::chrono::seconds(600));
  }

  std::string output_of(const std::string& line) { return shell(line).output; }

  Json listed() { return Json::parse(output_of("warplab list --json")); }

  const fs::path source_ = WARPLAB_SOURCE_DIR;
  const std::string stub_ = "#error TODO\n";
  ScratchFolder folder_;
  fs::path course_ = folder_ / "it's a course";
  fs::path lesson_ = course_ / "lessons" / second;
  fs::path exercise_ = course_ / "exercises" / (second + ".cu");
  std::string setting_up_ = fmt::format(
      R"(cd "{0}"; export WARPLAB_COURSE="{0}" CUDA_VISIBLE_DEVICES= PATH="{1}/../../bin:$PATH"; )",
      course_.string(), library_folder().string());
};

TEST_F(Loop, WatchFollowsSavesAndKeys) {
  // Large enough for a slow answer to show as one.
  set_sizes(second_manifest(course_),
            {{"timed", "[8192]"}, {"timed_mib", "64"}, {"default_threshold", "0.85"}});
  ShellSession session;
  session.type(setting_up_ + "NO_COLOR=1 warplab watch; echo status $?.\n");
  expect_parts(session.until("q quit"), {"Lesson 2:", "FAIL", "TODO"}, {"\x1b[1"});
  session.type("h");
  expect_parts(session.until("q quit"), {"hint 1 of 3"}, {"hint 2"});

  fs::rename(exercise_, folder_ / "moved away");
  session.type("r");
  expect_parts(session.until("q quit"), {"./warplab reset 2"});
  write_file(exercise_, "#include \"task.hpp\"\n// The check of this version is dropped.\n");
  session.until("checking");
  write_file(exercise_, read_file(source_ / "solutions/mistakes" / second / "pixel-per-thread.cu"));
  expect_parts(session.until("q quit"), {"Follow the advice", "Watching exercises/02"});
  write_file(exercise_, read_file(source_ / "solutions" / exercise_.filename()));
  session.until("Lesson 2 passes.");
  expect_parts(session.until("q quit"), {"now on lesson 3", "Watching exercises/03"});
  EXPECT_EQ(listed()["lessons"][0]["state"], "waits-for-gpu");
  EXPECT_EQ(listed()["points"], 7);
  expect_parts(output_of("warplab list"), {"waits for a GPU", "7 of 20 points", "check 2\n"});

  write_file(exercise_, "#error back again\n");
  expect_parts(session.until("q quit"), {"Lesson 2:", "back again"});
  session.type("n");
  expect_parts(session.until("q quit"), {"Lesson 3:"});
  session.type("q");
  session.until("status 0.");
  EXPECT_TRUE(session.reads_lines());
}

TEST_F(Loop, CheckShowsTheSmallStageAndErasesItForTheFinalReport) {
  write_file(exercise_, edited({{"<<<rows,", "<<<rows < 400 ? rows : 400,"}}));
  ShellSession session;
  session.type(setting_up_ + "TERM=xterm NO_COLOR=1 warplab check 2\n");
  session.until("Not final");
  const std::string passing = session.until("\x1b[A");  // Up a row, to erase it.
  expect_parts(passing, {"correct    ok so far", "large sizes [", "rows = 512"},
               {"pass ", "points"});
  EXPECT_EQ(std::ranges::count(session.until("Lesson 2"), 'A') + 1,
            std::ranges::count(passing, '\n'));
  expect_parts(session.until("0 of 10 points"), {"correct    FAIL", "With rows = 512"}, {"so far"});
  expect_parts(output_of("warplab check 2"), {"correct    FAIL"}, {"so far", "\x1b"});
}

TEST_F(Loop, ASaveEndsTheLargeStageAndAllThatItStarted) {
  // At a large size, a process in a group of its own holds the pipe open for as long as it lives.
  const fs::path pipe = folder_ / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  write_file(exercise_, edited({{"// globals", "#include <unistd.h>"},
                                {"// before", fmt::format(R"(if (rows > 300) {{
      if (fork() == 0) setsid(), fopen("{}", "w");
      sleep(600);
    }})",
                                                          pipe.string())}}));
  ShellSession session;
  session.type(setting_up_ + "TERM=xterm NO_COLOR=1 warplab watch\n");
  session.until("ok so far");
  session.until("rows = 301");
  const int reader = open(pipe.c_str(), O_RDONLY | O_CLOEXEC);
  write_file(exercise_, "#error a new save\n");
  expect_parts(session.until("a new save"), {"\x1b[A"}, {"points"});
  pollfd end{reader, POLLIN, 0};
  EXPECT_EQ(poll(&end, 1, 60'000), 1);
  close(reader);
}

TEST_F(Loop, OnlyAPassAtTheLargeSizesIsProgress) {
  const auto state = [&] { return listed()["lessons"][0]["state"]; };
  write_file(exercise_, right_answer);
  ShellSession session;
  session.type(setting_up_ + "NO_COLOR=1 warplab watch --quick\n");
  expect_parts(session.until("q quit"),
               {"--quick leaves out the large sizes", "Watching exercises/02"}, {"passes."});
  EXPECT_EQ(state(), "not-checked");

  const Outcome whole = shell("warplab check 2 --json");
  EXPECT_EQ(Json::parse(whole.output)["lessons"][0]["quick"], false);
  EXPECT_EQ(state(), "waits-for-gpu");
  const Outcome quick = shell("warplab check 2 --quick --json");
  EXPECT_TRUE(quick.exit.succeeded());
  EXPECT_EQ(Json::parse(quick.output)["lessons"][0]["quick"], true);
  EXPECT_EQ(state(), "waits-for-gpu");

  // As a version without the large stage wrote it.
  const fs::path file = course_ / ".warplab/progress.json";
  Json progress = Json::parse(read_file(file));
  progress["lessons"][second].erase("large_stage");
  write_file(file, dump(progress));
  EXPECT_EQ(state(), "not-checked");
}

TEST_F(Loop, CheckShrinksASizeThatTheMemoryDoesNotHoldAndSaysSo) {
  write_file(exercise_, right_answer);
  set_sizes(second_manifest(course_), {{"timed_mib", too_many_mib}});
  expect_parts(output_of("warplab check 2"),
               {"Note: This machine has too little memory for rows = 512", "7 of 10 points"});
}

TEST_F(Loop, WatchGivesTheTerminalBack) {
  ShellSession session;
  session.type(setting_up_ + "export TERM=xterm NO_COLOR= PS1='prompt''> '; warplab watch\n");
  expect_parts(session.until(" quit"), {"\x1b[1;31mFAIL"});
  EXPECT_FALSE(session.reads_lines());
  session.type("\x1a");
  session.until("prompt> ");
  EXPECT_TRUE(session.reads_lines());
  session.type("fg\n");
  write_file(exercise_, "#error after the pause\n");
  session.until("after the pause");
  EXPECT_FALSE(session.reads_lines());
  session.type("r");
  session.until("checking");
  session.type("\x03");
  session.until("prompt> ");
  EXPECT_TRUE(session.reads_lines());
  session.type("echo status $?.\n");
  session.until("status 130.");
}

TEST_F(Loop, AFailingForecastKeepsItsLessonOpenUntilItIsSkipped) {
  write_file(exercise_, right_answer);
  const Lesson lesson = lessons_under(course_).front();
  const LessonResult slow{
      .forecast = Forecast{
          "NVIDIA Card", 0.64, 0.59, 0.69, 0.9, Limit::latency, "Too few loads.", {exercise_, 7}}};
  update_progress(course_, [&](Progress& progress) {
    progress.note(lesson, answer_fingerprint(lesson, exercise_), slow, true);
  });
  const std::string list = output_of("warplab list");
  expect_parts(list, {"open, forecast too slow", "about 0.64 (0.59 to 0.69) on the Card",
                      "Line 7: Too few loads.", "Passed: 0 of 2"});
  expect_to_fit(list);
  EXPECT_EQ(listed()["lessons"][0]["state"], "waits-for-gpu");
  EXPECT_EQ(listed()["lessons"][0]["forecast"]["verdict"], "fail");
  expect_parts(output_of("warplab hint"), {"Lesson 2"});

  expect_parts(output_of("warplab skip && warplab hint && warplab list"),
               {"Lesson 2 is skipped", "Lesson 3, hint 1", "Passed: 1 of 2"});
  EXPECT_EQ(shell("warplab skip 3").exit.code, 2);
}

TEST_F(Loop, CheckWritesAPageButNeverOverASource) {
  const std::string answer = "#include \"part.def\"\n#error <b>\n";
  write_file(exercise_, answer);
  write_file(course_ / "exercises/part.def", "// mine\n");
  fs::create_hard_link(exercise_, course_ / "link.html");
  for (const char* page : {"exercises/02*", "exercises/03*", "exercises/part.def", "link.html"})
    expect_parts(output_of(fmt::format("warplab check 2 --html {}", page)), {"would overwrite"});
  EXPECT_EQ(read_file(exercise_), answer);
  EXPECT_EQ(shell("warplab check 2 --html page.html").exit.code, 1);
  expect_parts(read_file(course_ / "page.html"), {"compile-error", "#error &lt;b&gt;"});
}

TEST_F(Loop, WatchTakesKeysFromAPipe) {
  const Outcome outcome = shell("echo hq | warplab watch 3");
  EXPECT_TRUE(outcome.exit.succeeded());
  expect_parts(outcome.output, {"Lesson 3, hint 1"}, {"\x1b"});
  expect_parts(output_of("warplab watch --device gpu </dev/null"), {"needs a GPU"});
}

TEST_F(Loop, ReadAndQuizShowWhatTheSimulatorCounts) {
  const std::string page = output_of("warplab read 2");
  expect_parts(
      page,
      {"Strides\n=======", "\n    out[threadIdx.x] = 1;", "32 sectors, where 4 would",
       "not measured yet", "Its 4 requests take 72.", "bytes (./warplab read 3)", "Answer hidden"},
      {"secret", "<!--", "\\lanes", "\x1b"});
  expect_to_fit(page);

  fs::create_directory(course_ / "profiles");
  write_file(course_ / "profiles/card.json", R"({"format": 1, "gpu": "Card", "nvcc": "13.0",
      "lessons": {"02-uchar4-shared-copy": {"threshold": 0.9, "reference": 1, "others": {},
      "reference_gb_per_s": 1, "slow": {}, "left_to_budget": {}, "ladder": {"strided": 0.2}}}})");
  expect_parts(output_of("warplab read 2 --answers"),
               {"the secret", "on the Card\n  strided  0.20 ######\n"});

  expect_parts(output_of("printf '4.0 Sectors\\r\\n8\\n' | warplab quiz 2"),
               {"Right. The simulator counts 4 sectors.", "No. The simulator counts 32 sectors.",
                "the fewest that hold the bytes", "the secret", "1 of 2 right"});
  expect_parts(output_of("warplab quiz 2 </dev/null"), {"Side by side?"}, {"secret", "counts"});

  const fs::path kept = course_ / ".warplab/figures" / (second + ".json");
  write_file(kept, R"({"format": 1, "made_from": )" +
                       dump(Json::parse(read_file(kept)).at("made_from")) + R"(, "lines": [
      {"file": "example.cu", "line": 4, "space": "global", "op": "store", "requests": 2, "cost": 18,
       "ideal": 8, "bytes": 256, "upper_bound": false, "example": {"warp": "warp 0", "space": "global",
       "op": "store", "width": 4, "cost": 1, "ideal": 1, "offsets": )" +
                       dump(std::vector<int>(32)) + "}}]}");
  expect_parts(output_of("echo | warplab quiz 2"), {"counts 9 sectors"});

  // The example runs again when a header changes, and where nothing can be kept.
  write_file(lesson_ / "../other.cuh", std::string(other_header) + '\n');
  expect_parts(output_of("echo | warplab quiz 2"), {"counts 4 sectors"});
  fs::remove_all(course_ / ".warplab");
  write_file(course_ / ".warplab", "");
  expect_parts(output_of("echo | warplab quiz 2"), {"counts 4 sectors"});
}

TEST_F(Loop, ReadDrawsKernelsAndVerifyHoldsTheirNames) {
  const std::string example = " lessons/" + second + "/example.cu ";
  write_file(lesson_ / "example.cu", pictured_example);
  write_file(lesson_ / "lesson.md",
             fmt::format("\\roofline{0}uneven square<1>\n\\occupancy{0}square<1> square<2>\n"
                         "\\divergence{0}uneven global load #2\n\\occupancy{0}square\n"
                         "\\occupancy{0}absent\n\\roofline{0}clear\n\\roofline{0}square<2>\n"
                         "\\divergence{0}uneven shared load\n",
                         example));
  const std::string card = "profiles/nvidia-h100-80gb-hbm3.json";
  Json profile = Json::parse(read_file(source_ / card));
  profile["machine"]["speeds"].update({{"memcpy_gb_per_s", 3000}, {"gflops", 60000}});
  profile["lessons"][second]["ladder"] = {{"square<1>", 0.5}};
  fs::create_directory(course_ / "profiles");
  write_file(course_ / card, dump(profile));

  // Each thread of `square` does 2 flops, loads 4 bytes, and has 6 that no other thread touches.
  // The warps of `uneven` have 32 lanes once; 32, 24, 16 and 8; and 8 four times.
  const std::string page = output_of("warplab read 2");
  expect_parts(page, {"square<1>  0.5 FLOP/byte, 500 GFLOP/s", "FLOP/byte, not measured",
                      "square<1>: 5 blocks of 2 warps, in 10 of 64 slots: 16%", "[AABBCCDDEE....",
                      "40,960 shared bytes a block   5 blocks fit: the limit",
                      "square<2>: 32 blocks of 2 warps", "(block 0, warp 1)",
                      " 2  ........########################      24       1\n",
                      "Over all 9 requests of all warps, a mean of 16.0 of 32 lanes"});
  expect_to_fit(page);
  const std::string manifest = read_file(lesson_ / "lesson.toml");
  write_file(lesson_ / "lesson.toml",
             std::regex_replace(manifest, std::regex("\\[bandwidth\\]"), "$&\npeak = \"float\""));
  expect_parts(output_of("warplab read 2"), {"0.5 FLOP/byte, 30 TFLOP/s"});

  fs::create_directory(course_ / "solutions");
  write_file(course_ / "solutions" / exercise_.filename(), stub_);
  write_file(lesson_ / "lesson.toml",
             std::regex_replace(manifest, std::regex("needs = .*"), "needs = [1, 3]"));
  expect_parts(output_of("warplab verify 2 --device sim --json"),
               {"\"lesson.md:4: example.cu runs more than one kernel 'square'",
                "lesson.md:5: example.cu runs no kernel 'absent'. It runs: uneven, square<1>,",
                "lesson.md:6: 'clear' has no place on a roofline",
                "lesson.md:7: example.cu has no ladder::time",
                "lesson.md:8: snippet 'uneven' has no line with a shared load",
                "needs lesson 1, which the course does not have",
                "needs lesson 3, which is not an earlier one"});
}

TEST_F(Loop, ListAndReadShowPartsAndWhatIsOpen) {
  const fs::path own = course_ / "lessons/40-own";
  fs::create_directory(own);
  write_file(own / "lesson.toml", std::regex_replace(read_file(lesson_ / "lesson.toml"),
                                                     std::regex("\n(part|needs) = .*"), ""));
  write_file(course_ / "lessons" / third / "lesson.md", "# Bytes\n\nText.\n");
  // Lesson 2 needs one that this course lacks.
  const std::string list = output_of("warplab list");
  EXPECT_THAT(list, testing::ContainsRegex("^Moving bytes\n 2 [^\n]*not started, open now\n"
                                           " 3 [^\n]*not started, needs 2\n\nMore lessons\n"
                                           "40 [^\n]*, open now\n"));
  expect_to_fit(list);
  const Json waiting = listed()["lessons"][1];
  EXPECT_EQ(dump({waiting["part"], waiting["needs"], waiting["open"]}),
            R"(["Moving bytes",[2],false])");
  expect_parts(output_of("warplab read 3"),
               {"=\n\nPart of \"Moving bytes\". Needs lesson 2. On the way"});

  write_file(exercise_, "work");
  update_progress(course_, [&](Progress& progress) {
    const Lesson lesson = read_lesson(course_, second);
    progress.note(lesson, answer_fingerprint(lesson, exercise_), {}, true);
  });
  EXPECT_EQ(listed()["lessons"][1]["open"], true);
  expect_parts(output_of("warplab read 3"), {"Needs lesson 2, which you have finished."});
}

TEST_F(Loop, ReadUsesAPagerOnATerminal) {
  write_file(course_ / "lessons/introduction.md", "A *warp*.\n");
  ShellSession session;
  session.type(setting_up_ + "NO_COLOR=1 PAGER='tr a-z A-Z' warplab read intro\n");
  expect_parts(session.until("READ 2"), {"A *WARP*."});
  session.type("PAGER=no-such-pager warplab read intro\n");
  session.until("Next: ./warplab read 2");
}

TEST_F(Loop, VerifyHoldsTheTextOnlyIfItHoldsANumber) {
  fs::create_directories(course_ / "solutions/tuned");
  for (const char* folder : {"solutions", "solutions/tuned"})
    write_file(course_ / folder / exercise_.filename(), stub_);
  const auto claims = [&](const std::string& text) {
    write_file(lesson_ / "lesson.md", text);
    return output_of("warplab verify 2 --device sim --json");
  };
  expect_parts(claims(std::string(strided_lesson) + R"(
It takes 5 sectors<!-- strided global store #1 -->, and 3 wavefronts.

\lanes lessons/02-uchar4-shared-copy/example.cu strided global store #3
\shares lessons/02-uchar4-shared-copy untimed

**3.** Unanswered?
)"),
               {"\"lesson.md:32: \\\"3 wavefronts\\\" needs a comment",
                "lesson.md:32: strided global store #1 is 4 sectors, not 5;",
                "lesson.md:34: snippet 'strided' has only 2 lines with a global store;",
                "lesson.md:35: example.cu has no ladder::time", "lesson.md:37: the question needs",
                "solutions/tuned/02", "stub.cu"});
  write_file(lesson_ / "example.cu", stub_);
  expect_parts(claims("It takes 5 sectors.<!-- a note -->\n"), {"has its headings"},
               {"lesson.md:", "Predict\\\""});
}

TEST_F(Loop, ResetKeepsEveryVersion) {
  const fs::path backups = course_ / ".warplab/backups";
  for (const std::string number : {"1", "2"}) {
    write_file(exercise_, "work " + number);
    EXPECT_EQ(listed()["lessons"][0]["state"], "not-checked");
    expect_parts(output_of("warplab reset 2"), {fmt::format("backups/{}.{}.cu", second, number)});
    EXPECT_EQ(read_file(exercise_), stub_);
  }
  EXPECT_EQ(read_file(backups / (second + ".1.cu")), "work 1");
  EXPECT_EQ(read_file(backups / (second + ".2.cu")), "work 2");
  EXPECT_EQ(listed()["lessons"][0]["state"], "not-started");
  fs::remove(exercise_);
  EXPECT_EQ(output_of("warplab reset 2 >/dev/null; cat exercises/02*"), stub_);

  write_file(exercise_, "work 3");
  fs::remove_all(backups);
  expect_parts(output_of("ulimit -f 0; warplab reset 2"), {"Your file is as it was"});
  EXPECT_TRUE(fs::is_empty(backups));
  EXPECT_EQ(read_file(exercise_), "work 3");
  fs::remove_all(backups);
  write_file(backups, "in the way");
  EXPECT_EQ(shell("warplab reset 2").exit.code, 2);
  EXPECT_EQ(read_file(exercise_), "work 3");
}

TEST_F(Loop, ResetAsksGitForAStubThatHasNoCopy) {
  fs::remove(lesson_ / "stub.cu");
  expect_parts(output_of("warplab reset 2"), {"no stub in git's history"});
  if (!shell("git --version").exit.succeeded()) GTEST_SKIP() << "there is no git";
  const std::string commit =
      "git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
  ASSERT_TRUE(shell("git init -q && " + commit).exit.succeeded());
  write_file(exercise_, "// TODO: half done");
  EXPECT_TRUE(shell(commit + " && warplab reset 2").exit.succeeded());
  EXPECT_EQ(read_file(exercise_), stub_);
}

TEST_F(Loop, BashCompletesCommandsOptionsAndLessons) {
  const auto offers = [&](const std::string& words) {
    return output_of(fmt::format(
        R"sh(eval "$(warplab completion bash)"; COMP_WORDS=(./warplab {}); )sh"
        R"sh(COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _warplab; echo -n "${{COMPREPLY[*]}}")sh",
        words));
  };
  EXPECT_EQ(offers("re"), "read reset");
  EXPECT_THAT(offers("grade-"), testing::Not(testing::HasSubstr("task")));
  EXPECT_THAT(offers("export ''"), testing::EndsWith("gradescope prairielearn"));
  EXPECT_EQ(offers("bun"), "bundle");
  EXPECT_EQ(offers("read ''"), "intro " + second + ' ' + third);
  EXPECT_EQ(offers("check --json 3"), third);
  EXPECT_EQ(offers("check --f"), "--file");
  EXPECT_EQ(offers("watch --d"), "--device");
  EXPECT_EQ(offers("watch --device ''"), "auto sim gpu");
}

TEST_F(Loop, CompileCommandsCoverExercisesAndSpareTheUsersOwn) {
  const fs::path file = course_ / "compile_commands.json";
  write_file(course_ / "lessons/introduction.md", "");
  shell("warplab read intro");
  expect_parts(read_file(file), {exercise_, third, "autograder/cli/student/watch.cpp"},
               {"Unity/unity_0_cxx.cxx\""});
  fs::remove_all(course_ / "lessons" / third);
  shell("warplab read intro");
  expect_parts(read_file(file), {exercise_}, {"exercises/" + third});
  write_file(file, "[]");
  shell("warplab read intro; warplab read intro");
  EXPECT_EQ(read_file(file), "[]");
}

TEST(TerminalText, MarkdownFitsItsColumns) {
  const std::string words(60, 'w');
  const std::string text = markdown_text(
      markdown::parse(fmt::format(
          "- {0} `one piece of code stays whole`\n\n| a | b |\n|-|-|\n| {0} | é {0} |\n\n"
          "```\n  x = {0};  // moves above its line\n```\n&lt;\x1b\n",
          words)),
      {}, [](const std::string& target) { return target; });
  expect_to_fit(text);
  expect_parts(text, {"\n  `one piece of code stays whole`\n",
                      "    // moves above its line\n    x = w", "<?"});
}

TEST(TerminalText, CodeIsBrokenBetweenParameters) {
  EXPECT_THAT(code_lines("void scale(float* out, float gain) {", 32),
              testing::ElementsAre("  void scale(float* out,", "      float gain) {"));
}

TEST(TerminalText, AFindingQuotesALongLineInFull) {
  const ScratchFolder folder;
  const std::string left = "out[" + std::string(50, 'i') + "] =";
  const std::string right = "in[" + std::string(50, 'j') + "];";
  write_file(folder / "a.cu", left + ' ' + right);
  const std::string text =
      finding_text({.kind = Kind::race, .where = {folder / "a.cu", 1}, .detail = left + right}, {});
  expect_to_fit(text.substr(text.find('\n')));
  expect_parts(text, {"      1 | " + left + "\n        | " + right + '\n'});
}

TEST(ShippedLessons, HoldTheirNumbers) {
  for (const Lesson& lesson : lessons_under(WARPLAB_SOURCE_DIR)) {
    EXPECT_FALSE(parse_lesson_text(read_file(lesson.folder() / "lesson.md")).held.empty())
        << lesson.name;
  }
}

TEST(ShippedLessons, LeadToTilesAndSumsByAShortWay) {
  const Course course{WARPLAB_SOURCE_DIR, lessons_under(WARPLAB_SOURCE_DIR)};
  for (const char* lesson : {"7", "10"})
    EXPECT_THAT(way_to(course, course.lesson(lesson)), testing::ElementsAre(1, 2, 3));
  for (const Lesson& lesson : course.lessons) EXPECT_NE(lesson.part, "") << lesson.name;
}

TEST(ShippedLessons, KeepACopyOfTheCommittedStub) {
  for (const Lesson& lesson : lessons_under(WARPLAB_SOURCE_DIR)) {
    ASSERT_TRUE(fs::exists(stub_file(lesson))) << "copy the exercise to " << stub_file(lesson);
    const Outcome committed = run(
        {{"/usr/bin/env", "git", "show", "HEAD:./exercises/" + lesson.name + ".cu"}, lesson.root},
        std::chrono::seconds(60));
    if (committed.exit.succeeded() && committed.output.find("TODO") != std::string::npos) {
      EXPECT_EQ(read_file(stub_file(lesson)), committed.output) << stub_file(lesson);
    }
  }
}

}  // namespace
}  // namespace warplab
