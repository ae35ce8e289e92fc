// A class over several downloads, and one of Git repositories.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "classroom/class_grading.hpp"
#include "course/own_files.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"

namespace warplab::class_intake_tests {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ClassIntake : public testing::Test {
 protected:
  ClassIntake() {
    put("course/lessons/01-copy/stub.cu", "stub");
    fs::create_directories(grading_.folder.state());
  }

  void put(const std::string& name, const std::string& content) {
    fs::create_directories((folder_ / name).parent_path());
    write_file(folder_ / name, content);
  }

  /// "ID=TEXT" for each student of the class: their answer, or ? if undecided, or - for none.
  std::string add(const std::string& download) {
    intake_ = take_in(grading_, folder_ / download, grading_.folder.state(), {lists_});
    std::string text;
    for (const Submission& student : intake_.students) {
      text += (text.empty() ? "" : " ") + student.id + '=';
      if (student.files.contains("01-copy")) {
        text += read_file(student.files.at("01-copy").path);
      } else {
        text += student.missing.at("01-copy").undecided ? '?' : '-';
      }
    }
    return text;
  }

  /// At a time in March 2027, such as "02T12:00". The assignment is due at "03T00:00".
  void git(const std::string& student, std::vector<std::string> arguments,
           const std::string& time = "01T00:00") {
    fs::create_directories(folder_ / "clones" / student);
    arguments.insert(arguments.begin(),
                     {find_on_path("git"), "-c", "user.name=A", "-c", "user.email=a@example.edu"});
    const Outcome outcome = run({.arguments = arguments,
                                 .directory = folder_ / "clones" / student,
                                 .environment = {{"GIT_COMMITTER_DATE", "2027-03-" + time + ":00Z"},
                                                 {"PATH", "/usr/bin:/bin"}},
                                 .bare_environment = true},
                                60s);
    ASSERT_TRUE(outcome.exit.succeeded()) << outcome.output;
  }

  void commit(const std::string& student, const std::string& answer, const std::string& time) {
    put("clones/" + student + "/exercises/01-copy.cu", answer);
    if (!fs::exists(folder_ / "clones" / student / ".git")) git(student, {"init", "--template="});
    git(student, {"add", "."});
    git(student, {"commit", "-m", "Work"}, time);
  }

  ScratchFolder folder_;
  Grading grading_{
      {folder_ / "out"},
      {},
      {.lessons = {{.root = folder_ / "course", .name = "01-copy", .function = "copy_all"}},
       .terms = {{"01-copy", {}}},
       .due = std::chrono::sys_days(2027y / 3 / 3),
       .late = {.percent_per_day = 10}}};
  Intake intake_;
  ClassLists lists_;
};

TEST_F(ClassIntake, ASecondDownloadIsAddedAndTheFirstDoesNotUndoIt) {
  put("first/ada/01-copy.cu", "a");
  put("first/bob/01-copy.cu", "b");
  put("first/cy/01-copy.cu", "c");
  put("second/bob/01-copy.cu", "again");
  put("second/cy/report.pdf", "%PDF");
  put("second/dee/01-copy.cu", "d");
  EXPECT_EQ(add("first"), "ada=a bob=b cy=c");
  put("out/adjustments.toml", "[student.ada]\ntotal = 1\n");
  for (const char* download : {"second", "first", "second"})
    EXPECT_EQ(add(download), "ada=a bob=again cy=? dee=d") << download;

  put("first/cy/01-copy.cu", "settled");
  fs::remove_all(folder_ / "out/grading-state/answers/dee");
  EXPECT_EQ(add("first"), "ada=a bob=again cy=settled");
}

TEST_F(ClassIntake, DownloadsMayComeInAnyOrderButFromOnePlatform) {
  put("new/ada_LATE_7_95_01-copy.cu", "new");
  put("old/ada_7_90_01-copy.cu", "old");
  put("old/bob_8_91_01-copy.cu", "b");
  put("mail/7/01-copy.cu", "mailed");
  put("other/Ada_7_assignsubmission_file/01-copy.cu", "moodle");
  add("new");
  EXPECT_EQ(add("old"), "7=new 8=b");
  EXPECT_THAT([&] { add("other"); }, testing::ThrowsMessage<Error>(HasSubstr("from Canvas")));
  EXPECT_EQ(add("mail"), "7=mailed 8=b");
  EXPECT_EQ(intake_.platform, Platform::canvas);
  EXPECT_TRUE(intake_.students.at(0).late);
  EXPECT_FALSE(intake_.students.at(0).from_folder);
  put("newcomer/9/01-copy.cu", "n");
  add("newcomer");
  add("old");
  EXPECT_TRUE(intake_.students.at(2).from_folder);

  grading_.assignment.lessons.push_back({.name = "02-sum", .function = "sum_all"});
  add("mail");
  EXPECT_TRUE(intake_.students.at(1).missing.at("02-sum").undecided);
}

TEST_F(ClassIntake, AClassThatHasOnlyItsResultsIsAddedTo) {
  put("out/grading-state/answers/ada/01-copy.cu", "a");
  put("out/results.json", R"({"format": 1, "platform": "a folder per student", "students": [
      {"id": "ada", "name": "Ada", "submitted": "2027-03-03T01:00:00Z", "late": true, "days_late": 1,
       "intake_notes": [], "lessons": [{"lesson": "01-copy", "missing": false, "submitted_as": "x.cu"}]}]})");
  put("second/bob/01-copy.cu", "b");
  EXPECT_EQ(add("second"), "ada=a bob=b");
  EXPECT_TRUE(intake_.students.at(0).submitted == *grading_.assignment.due + 1h);
}

TEST_F(ClassIntake, ARepositoryIsMarkedAtTheLastCommitInItsStudentsTime) {
  commit("ada", "first", "01T10:00");
  commit("ada", "due", "03T00:00");
  commit("ada", "late", "03T00:01");
  commit("ada", "later", "04T12:00");
  commit("bob", "stub", "01T10:00");
  commit("bob", "b", "03T09:00");
  git("", {"clone", "--bare", "ada", "cy.git"});
  git("cy.git", {"gc"});
  EXPECT_EQ(add("clones"), "ada=due bob=? cy=due");
  EXPECT_THAT(intake_.students.at(0).attention, ElementsAre(HasSubstr("after the deadline")));

  put("out/adjustments.toml",
      "student = { ada.extension_days = 1, bob.days_late = 1, cy.days_late = 0 }");
  EXPECT_EQ(add("clones"), "ada=late bob=b cy=due");
  EXPECT_THAT(intake_.students.at(2).attention, IsEmpty());

  put("out/adjustments.toml", "");
  put("mail/dee/01-copy.cu", "d");
  EXPECT_EQ(add("mail"), "ada=? bob=? cy=? dee=d");
  grading_.assignment.late.most_days = 0;
  EXPECT_EQ(add("clones"), "ada=due bob=stub cy=due dee=d");
  grading_.assignment.due.reset();
  EXPECT_EQ(add("clones"), "ada=later bob=b cy=later dee=d");
}

TEST_F(ClassIntake, AnAnswersOwnHeaderComesFromTheSameCommit) {
  grading_.assignment.zone.offset = -5h;
  put("clones/ada/common/tile.h", "in time");
  commit("ada", "#include \"../common/tile.h\"\n", "01T10:00");
  put("clones/ada/common/tile.h", "late");
  git("ada", {"commit", "-am", "Header"}, "03T10:00");
  add("clones");
  EXPECT_EQ(kept_own_files(intake_.students.at(0).files.at("01-copy").path),
            (OwnFiles{{"../common/tile.h", "in time"}}));
  EXPECT_THAT(intake_.students.at(0).attention,
              ElementsAre(HasSubstr("03-03 at 05:00 (UTC-05:00)")));
}

TEST_F(ClassIntake, AnExtensionReachesARepositoryByTheRostersId) {
  commit("lab2-ada", "due", "01T10:00");
  commit("lab2-ada", "late", "03T10:00");
  put("roster.csv", "id\nada\n");
  lists_.roster = folder_ / "roster.csv";
  put("out/adjustments.toml", "student.ada.extension_days = 1");
  EXPECT_EQ(add("clones"), "lab2-ada=late");
}

TEST_F(ClassIntake, TheClassSoFarTellsWhoseALoneDownloadIs) {
  put("first/Lab_j_nunez_attempt_2027-03-01-10-00-00_01-copy.cu", "first");
  put("first/Lab_ada_attempt_2027-03-01-10-00-00_01-copy.cu", "a");
  put("second/Lab_j_nunez_attempt_2027-03-04-10-00-00_01-copy.cu", "second");
  add("first");
  EXPECT_EQ(add("second"), "ada=a j_nunez=second");
}

TEST_F(ClassIntake, ARepositoryThatDoesNotTellWhatCameInTimeIsUndecided) {
  commit("backdated", "late", "04T00:00");
  commit("backdated", "earlier", "02T00:00");
  commit("damaged", "a", "01T00:00");
  put("clones/damaged/.git/HEAD", std::string(40, 'a'));
  git("empty", {"init"});
  commit("fine", "f", "01T00:00");
  git("", {"clone", "--shared", "fine", "lent"});
  put("clones/pointer/.git", "gitdir: ../fine/.git");
  commit("uncommitted", "stub", "01T00:00");
  put("clones/uncommitted/exercises/01-copy.cu", "u");
  EXPECT_EQ(add("clones"), "backdated=? damaged=? empty=? fine=f lent=? pointer=? uncommitted=?");
}

TEST_F(ClassIntake, NothingInARepositoryRuns) {
  put("clones/ada/.gitattributes", "* filter=own diff=own export-ignore export-subst ident\n");
  commit("ada", "$Format:%H$ $Id$", "01T00:00");
  put("trap", fmt::format("#!/bin/sh\n: > {}/ran\n", folder_.path().string()));
  fs::permissions(folder_ / "trap", fs::perms::owner_all);
  put("clones/ada/.git/config",
      fmt::format(
          "[core]\nfsmonitor = {0}\npager = {0}\n[filter \"own\"]\nsmudge = {0}\nclean = {0}\n"
          "[tar \"zip\"]\ncommand = {0}\n",
          (folder_ / "trap").string()));
  EXPECT_EQ(add("clones"), "ada=$Format:%H$ $Id$");
  EXPECT_FALSE(fs::exists(folder_ / "ran"));
  git("ada", {"status"});
  EXPECT_TRUE(fs::exists(folder_ / "ran")) << "the trap must be one that git would spring";
}

}  // namespace
}  // namespace warplab::class_intake_tests
