// `grade`, from a download to marks, with no GPU.
#include <csignal>

#include "classroom/formats/digest.hpp"
#include "classroom/verdicts/grade_folder.hpp"
#include "model/allowance.hpp"
#include "small_course.hpp"

namespace warplab {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Grade = SmallCourse;

TEST_F(Grade, GivesEveryKindOfStudentTheirMarkThoughItIsKilledMidway) {
  std::vector<StudentKind> kinds = working_kinds;
  kinds.insert(kinds.end(), broken_kinds.begin(), broken_kinds.end());
  write_download(download_, kinds);
  {
    Child first(warplab_command(course_, grading(out_, {"--jobs", "1"})), [](std::string_view) {});
    await("two verdicts", [&] { return records_in(out_) >= 2; });
    first.signal(SIGKILL);
  }
  const std::size_t left = 10 - records_in(out_);
  ASSERT_GT(left, 1);
  EXPECT_THAT(flat(warplab(grading(out_))),
              HasSubstr(fmt::format(
                  "13 students from Canvas, 8 with a mark. This run checked {} files.", left)));
  EXPECT_EQ(points_in(out_ / "results.json"), points_due(kinds));
  const std::string results = read_file(out_ / "results.json");
  EXPECT_THAT(dump(Json::parse(results).at("unmatched")), HasSubstr("stray notes.txt"));
  EXPECT_THAT(flat(warplab(grading(out_))), HasSubstr("This run checked 0 files"));
  EXPECT_EQ(read_file(out_ / "results.json"), results);

  // These answers are one text with small changes, and what a whole class shares is no evidence.
  EXPECT_TRUE(Json::parse(results).at("copies").empty());

  const auto first_finding = [&](std::size_t index, const char* check) {
    return student(index)
        .at("lessons")
        .at(0)
        .at("checks")
        .at(check)
        .at("findings")
        .at(0)
        .at("kind");
  };
  EXPECT_EQ(first_finding(1, "correct"), "wrong-output");
  EXPECT_EQ(first_finding(3, "efficient"), "uncoalesced");
  EXPECT_EQ(first_finding(4, "safe"), "out-of-bounds");
  std::size_t index = working_kinds.size();
  for (const char* kind : {"timeout", "timeout", "crash", "limit"})
    EXPECT_EQ(first_finding(index++, "correct"), kind);
  for (const char* page : {"feedback/1009.html", "class.html"})
    EXPECT_THAT(read_file(out_ / page), Not(HasSubstr("<script>alert")));
  EXPECT_THAT(read_file(out_ / "feedback/1009.html"), HasSubstr("&lt;script&gt;alert"));
}

TEST_F(Grade, ShowsACopyToTheInstructorAlone) {
  write_download(download_, {working_kinds[0], working_kinds[0]});
  EXPECT_THAT(flat(warplab(grading(out_))), HasSubstr("1 case of possible copying"));
  EXPECT_GT(Json::parse(read_file(out_ / "results.json")).at("copies").at(0).at("ptx_likeness"),
            0.9);
  EXPECT_EQ(student(1).at("points"), 7);
  EXPECT_THAT(read_file(out_ / "class.html"), HasSubstr(" is like "));
  EXPECT_THAT(read_file(out_ / "feedback/1000.html"), Not(HasSubstr(" is like ")));

  write_file(folder_ / "roster.csv", "id,team\n1000,Red\n1001,red\n");
  EXPECT_THAT(flat(warplab(grading(out_, {"--roster", "roster.csv"}))), Not(HasSubstr("copying")));
}

TEST_F(Grade, KeepsTheInstructorsChangesAndReplaysAnAppeal) {
  write_download(download_, {working_kinds[0], broken_kinds.back()});
  write_file(folder_ / "lab.toml",
             "format = 1\ntitle = 'Lab'\nlessons = [2]\ndue = 2027-03-02T23:59:00Z\n"
             "late = { percent_per_day = 10 }\n");
  const std::string heading = "Student,ID,Section,Lab (7)\nPoints Possible,,,20\n";
  write_file(folder_ / "book.csv", heading + "Ada,1000,A,\nJosé,1001,A,\n");
  const auto filled = [&](std::vector<std::string> more) {
    more.insert(more.end(), {"--assignment", "lab.toml", "--gradebook", "book.csv"});
    warplab(grading(out_, more));
    return read_file(out_ / "gradebook-filled.csv").substr(heading.size());
  };
  EXPECT_EQ(filled({}), "Ada,1000,A,\nJosé,1001,A,0\n");
  EXPECT_TRUE(student(0).at("mark").is_null());
  EXPECT_EQ(student(0).at("unmeasured_points"), 3);
  EXPECT_EQ(filled({"--count-unmeasured", "zero"}), "Ada,1000,A,14\nJosé,1001,A,0\n");

  const std::string changes =
      "format = 1\n[student.1000]\ndays_late = 2\n[student.1001]\ntotal = 4\nnote = '=1+1'\n";
  write_file(out_ / "adjustments.toml", changes);
  EXPECT_EQ(filled({"--count-unmeasured", "full"}), "Ada,1000,A,16\nJosé,1001,A,8\n");
  EXPECT_EQ(read_file(out_ / "adjustments.toml"), changes);
  EXPECT_THAT(read_file(out_ / "marks.csv"), HasSubstr(",'=1+1"));

  // The filled gradebook is never stale: it follows with no option, and goes if a run fails.
  write_file(out_ / "adjustments.toml", "[student.1001]\ntotal = 5\n");
  warplab(grading(out_, {"--assignment", "lab.toml"}));
  EXPECT_EQ(read_file(out_ / "gradebook-filled.csv"), heading + "Ada,1000,A,\nJosé,1001,A,10\n");
  write_file(out_ / "adjustments.toml", "[student.1001]\ntotal = 50\n");
  warplab(grading(out_, {"--assignment", "lab.toml"}), 2);
  EXPECT_FALSE(std::filesystem::exists(out_ / "gradebook-filled.csv"));
  write_file(out_ / "adjustments.toml", changes);

  const Json stored = student(0).at("lessons").at(0);
  EXPECT_THAT(read_file(GradeFolder{out_}.ptx(stored.at("lesson"), stored.at("sha256"))),
              HasSubstr(".entry"));
  const Json replayed =
      Json::parse(
          warplab(grading(out_, {"--assignment", "lab.toml", "--student", "1000", "--json"})))
          .at("students")
          .at(0)
          .at("lessons")
          .at(0);
  EXPECT_EQ(replayed.at("same_verdict"), true);
  for (const char* field : {"sha256", "seed", "toolchain", "gpu", "checks"})
    EXPECT_EQ(replayed.at(field), stored.at(field)) << field;

  // A changed file is the only one that is checked again.
  write_download(download_, {working_kinds[0], broken_kinds[4]});
  EXPECT_THAT(flat(warplab(grading(out_))), HasSubstr("This run checked 1 file."));
}

TEST_F(Grade, SaysInAnAppealWhetherTheStoredVerdictStands) {
  write_download(download_, {working_kinds[0]});
  warplab(grading(out_));
  const Path file =
      std::filesystem::directory_iterator(GradeFolder{out_}.records() / "02-uchar4-shared-copy")
          ->path();
  Json record = Json::parse(read_file(file));
  record["result"]["checks"]["efficient"]["status"] = "fail";
  const auto appeal_against = [&](const std::string& key, const std::string& field) {
    Json changed = record;
    if (!key.empty()) changed[key][field] = "0";
    write_file(file, dump(changed));
    return flat(warplab(grading(out_, {"--student", "1000"})));
  };
  const auto differs = HasSubstr("The verdict differs: efficient was fail, and is pass");
  const auto stands = HasSubstr("stands");
  const auto replaced = HasSubstr("will replace");
  EXPECT_THAT(appeal_against("", ""), AllOf(differs, stands, Not(replaced)));
  EXPECT_THAT(appeal_against("rules", "architecture"), AllOf(differs, replaced, Not(stands)));
  EXPECT_THAT(appeal_against("toolchain", "nvcc"), AllOf(differs, replaced, Not(stands)));
}

TEST_F(Grade, AppliesTheLatePolicyAndAnExtensionWhereTheDownloadHasTimes) {
  download_ = folder_ / "blackboard";
  std::filesystem::create_directory(download_);
  for (const char* user : {"ada", "wei"}) {
    write_file(download_ / fmt::format("Lab_{}_attempt_2027-03-04-12-00-00_{}", user, answer_name),
               right_answer_);
  }
  write_file(folder_ / "lab.toml",
             "format = 1\nlessons = [2]\ndue = 2027-03-02T23:59:00Z\npoints = { bandwidth = 0 }\n"
             "late = { percent_per_day = 10 }\n");
  std::filesystem::create_directory(out_);
  write_file(out_ / "adjustments.toml", "[student.wei]\nextension_days = 1\n");
  environment_["TZ"] = "Pacific/Honolulu";
  warplab(grading(out_, {"--assignment", "lab.toml"}));
  EXPECT_EQ(student(0).at("mark"), 5.6);
  EXPECT_EQ(student(1).at("mark"), 6.3);
  write_file(out_ / "adjustments.toml", "[student.ada]\ndays_late = 1\nextension_days = 2\n");
  EXPECT_THAT(flat(warplab(grading(out_, {"--assignment", "lab.toml"}))),
              HasSubstr("`extension_days` has no effect"));
  EXPECT_EQ(student(0).at("mark"), 6.3);
}

TEST_F(Grade, CountsNoUnmeasuredPointsForAnAnswerThatMayBeWrong) {
  write_download(
      download_,
      {working_kinds[0],
       {"unsupported", 0, {{"  __shared__", R"(asm volatile("pmevent 1;"); __shared__)"}}}});
  for (const char* way : {"full", "scale"}) {
    warplab(grading(out_, {"--count-unmeasured", way}), 2);
    EXPECT_EQ(student(0).at("mark"), 10);
    EXPECT_TRUE(student(1).at("mark").is_null()) << way;
  }
}

TEST_F(Grade, AsksAboutUnmeasuredPointsAndLatenessOnlyUntilItIsTold) {
  download_ = folder_ / "class";
  for (const char* name : {"ada", "bob"}) {
    std::filesystem::create_directories(download_ / name);
    write_file(download_ / name / answer_name, right_answer_);
  }
  write_file(folder_ / "lab.toml", "format = 1\nlessons = [2]\n[parts]\nReport = 5");
  const auto page_after = [&](const std::vector<std::string>& options) {
    warplab(grading(out_, options));
    EXPECT_TRUE(student(0).at("mark").is_null());
    return read_file(out_ / "class.html");
  };
  EXPECT_THAT(page_after({"--assignment", "lab.toml"}), HasSubstr("points are unmeasured"));
  EXPECT_THAT(page_after({"--assignment", "lab.toml", "--count-unmeasured", "scale"}),
              testing::Not(HasSubstr("points are unmeasured")));

  // Nor do folders tell what is late.
  write_file(folder_ / "lab.toml",
             "format = 1\nlessons = [2]\ndue = 2027-03-02T23:59:00Z\nlate.percent_per_day = 10");
  write_file(out_ / "adjustments.toml", "");
  std::vector<std::string> options{"--assignment", "lab.toml", "--count-unmeasured", "full"};
  EXPECT_THAT(flat(warplab(grading(out_, options))),
              HasSubstr("ada, bob: The download does not say"));
  EXPECT_TRUE(student(0).at("mark").is_null());
  write_file(out_ / "adjustments.toml", "student.bob.days_late = 1");
  options.emplace_back("--assume-on-time");
  warplab(grading(out_, options));
  EXPECT_EQ(student(0).at("mark"), 10);
  EXPECT_EQ(student(1).at("mark"), 9);
  EXPECT_THAT(read_file(out_ / "feedback/ada.html"), HasSubstr("not measured count in full"));
}

// `stored/` has what each release wrote. The download has neither of its students.
TEST_F(Grade, OpensAnEarlierReleasesClassWithItsAdjustments) {
  std::filesystem::copy(WARPLAB_SOURCE_DIR "/tests/classroom/stored/0.2.1", out_,
                        std::filesystem::copy_options::recursive);
  download_ = folder_ / "later";
  for (const char* name : {"cy", "dee"}) {
    std::filesystem::create_directories(download_ / name);
    write_file(download_ / name / answer_name, right_answer_);
  }
  warplab(grading(out_, {"--count-unmeasured", "zero"}));
  EXPECT_EQ(student(0).at("points"), 7);
  EXPECT_EQ(student(0).at("mark"), 9);
  EXPECT_THAT(read_file(out_ / "feedback/ada.html"), testing::HasSubstr("Timed by hand."));
  EXPECT_EQ(student(1).at("mark"), 4.5);
  EXPECT_EQ(student(3).at("mark"), 7);
}

TEST_F(Grade, KeepsWhatAnEarlierRunOrTheInstructorHasLeft) {
  const StudentKind divides{"divides", 0, {{"// before", "int a = rows /columns/halves;"}}};
  write_download(download_, {working_kinds[0], divides});
  warplab(grading(out_));
  EXPECT_THAT(dump(student(1)), HasSubstr("rows /columns/halves"));

  // Neither a manifest's comment nor an appeal with another download changes what was graded.
  const Path manifest = course_ / "lessons/02-uchar4-shared-copy/lesson.toml";
  write_file(manifest, read_file(manifest) + "# A remark\n");
  write_download(download_, {working_kinds[0], broken_kinds.back()});
  const auto answers = files_in(out_ / "grading-state/answers");
  warplab(grading(out_, {"--student", "1001"}));
  EXPECT_EQ(files_in(out_ / "grading-state/answers"), answers);

  write_download(download_, {working_kinds[0]});
  write_file(out_ / "feedback/notes.html", "mine");
  EXPECT_THAT(flat(warplab(grading(out_))), HasSubstr("This run checked 0 files"));
  EXPECT_EQ(student(1).at("id"), "1001");
  EXPECT_TRUE(std::filesystem::exists(out_ / "feedback/1001.html"));
  std::filesystem::remove_all(out_ / "grading-state/answers/1001");
  warplab(grading(out_));
  EXPECT_FALSE(std::filesystem::exists(out_ / "feedback/1001.html"));
  EXPECT_EQ(read_file(out_ / "feedback/notes.html"), "mine");

  write_file(manifest, edited({{"global_ratio = ", "global_ratio = 1"}}, read_file(manifest)));
  EXPECT_THAT(flat(warplab(grading(out_))), HasSubstr("This run checked 1 file"));

  const Path record = out_ / "grading-state/records/02-uchar4-shared-copy" /
                      (sha256(student_source(working_kinds[0], 0)) + ".json");
  write_file(record, R"({"format": 2})");
  EXPECT_THAT(flat(warplab(grading(out_), 2)), HasSubstr("update warplab"));
  EXPECT_EQ(read_file(record), R"({"format": 2})");
}

TEST_F(Grade, GivesNoVerdictWithTooLittleMemoryAndChecksOnlyWhatFitsAtATime) {
  write_download(download_, {working_kinds[0], working_kinds[0]});
  set_sizes(second_manifest(course_), {{"timed_mib", too_many_mib}});
  for (const char* way : {"zero", "full"}) {
    EXPECT_THAT(flat(warplab(grading(out_, {"--count-unmeasured", way}), 2)),
                AllOf(HasSubstr("This run checked 2 files"), HasSubstr("MiB of memory, and only"),
                      Not(HasSubstr("at a time"))));
    EXPECT_TRUE(student(0).at("mark").is_null());
  }

  // Each check then asks for two thirds of what is free.
  set_sizes(second_manifest(course_),
            {{"timed_mib", std::to_string((free_memory() >> 20) * 4 / 9)}});
  EXPECT_THAT(flat(warplab(grading(out_, {"--jobs", "2"}))),
              HasSubstr("Checking 1 file at a time, not 2"));
  EXPECT_EQ(student(1).at("points"), 7);
}

TEST_F(Grade, ShowsANoteToTheInstructorAndTheStudent) {
  write_download(download_, {working_kinds[0]});
  warplab(grading(out_));
  const Path file =
      std::filesystem::directory_iterator(GradeFolder{out_}.records() / "02-uchar4-shared-copy")
          ->path();
  const std::string note = "The size rows = 32 was not checked.";
  Json record = Json::parse(read_file(file));
  record["result"]["notes"].push_back(note);
  write_file(file, dump(record));
  EXPECT_THAT(flat(warplab(grading(out_))),
              testing::ContainsRegex("Needs your attention:.*" + note));
  for (const char* page : {"feedback/1000.html", "class.html"})
    EXPECT_THAT(read_file(out_ / page), HasSubstr(note));
}

TEST_F(Grade, RefusesBeforeItChecksAnything) {
  write_download(download_, {working_kinds[0]});
  EXPECT_THAT(warplab(grading(course_), 2), HasSubstr("is not from an earlier run"));
  EXPECT_THAT(warplab(grading(out_, {"--student", "7"}), 2), HasSubstr("there is no student '7'"));
  EXPECT_THAT(warplab(grading(out_, {"--device", "gpu"}), 2), HasSubstr("needs a GPU"));
  write_file(out_ / "adjustments.toml", "[student.1000]\ntotal = 11\n");
  EXPECT_THAT(warplab(grading(out_), 2), HasSubstr("adjustments.toml: line 2"));
  EXPECT_EQ(records_in(out_), 0);
}

TEST_F(Grade, ReadsItsStateOfFormat1) {
  const std::vector<StudentKind> kinds{
      working_kinds[0], {"caps its grid", 0, {{"<<<rows,", "<<<rows < 20 ? rows : 20,"}}}};
  write_download(download_, kinds);
  const Path records = out_ / "grading-state/records/02-uchar4-shared-copy";
  std::filesystem::create_directories(records);
  write_file(out_ / "grading-state/class.json", R"({"format": 1, "secret": "s", "gpu": "Card",
      "thresholds": {"02-uchar4-shared-copy": 0.8}, "lessons": ["02-uchar4-shared-copy"],
      "lesson_list": "2", "assignment_file": ""})");
  const std::string passed = R"({"status": "pass", "summary": "", "findings": [], "lines": []})";
  const std::string record =
      std::regex_replace(R"({"format": 1, "rules": {"architecture": "75"}, "sandbox": "none",
      "toolchain": {"warplab": "0.1.0", "nvcc": "12.8.1", "cxx": "12.1.0"}, "failure": "",
      "result": {"lesson": "02-uchar4-shared-copy", "file": "02-uchar4-shared-copy.cu", "seed": 5,
        "gpu": "Card", "points": 10, "max_points": 10, "unmeasured_points": 0, "printed": "",
        "checks": {"compiles": PASS, "correct": PASS, "safe": PASS, "efficient": PASS,
          "bandwidth": {"status": "pass", "summary": "", "findings": [], "gb_per_s": 900,
            "share": 0.9, "threshold": 0.8, "spread": 0.01, "samples": 21}}}})",
                         std::regex("PASS"), passed);
  for (std::size_t at = 0; at < kinds.size(); ++at)
    write_file(records / (sha256(student_source(kinds[at], at)) + ".json"), record);

  // An earlier version's pass does not count until it is made again. Its timing is then kept.
  set_sizes(second_manifest(course_), {{"timed_mib", too_many_mib}});
  warplab(grading(out_), 2);
  EXPECT_TRUE(student(1).at("mark").is_null());
  set_sizes(second_manifest(course_), {{"timed_mib", "1"}});
  EXPECT_THAT(flat(warplab(grading(out_))), HasSubstr("This run checked 2 files"));
  EXPECT_EQ(student(0).at("mark"), 10);
  EXPECT_EQ(student(0).at("lessons").at(0).at("timed_with").at("warplab"), "0.1.0");
  EXPECT_EQ(student(1).at("mark"), 0);
  EXPECT_THAT(flat(warplab(grading(out_))), HasSubstr("This run checked 0 files"));

  // A higher threshold needs no new timing where the answer is well under it.
  write_file(folder_ / "lab.toml", "format = 1\nlessons = [2]\nthreshold = 1.8\n");
  warplab(grading(out_, {"--assignment", "lab.toml"}));
  EXPECT_EQ(student(0).at("mark"), 8.5);
}

}  // namespace
}  // namespace warplab
