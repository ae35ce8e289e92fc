// From a download, the instructor's lists and made-up verdicts to the files that go back.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "classroom/feedback_page.hpp"
#include "classroom/formats/archive.hpp"
#include "classroom/gradebooks/uploads.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"

namespace warplab::gradebook_tests {
namespace {

using namespace std::literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A student in the download, whose answer earns so many points, or is undecided.
struct Work {
  std::string id;
  std::string name;
  std::optional<double> points;
  std::vector<std::string> other_ids{};
  bool late = false;
};

class Gradebooks : public testing::Test {
 protected:
  /// "ID=MARK" for each person, where "?" is no mark yet, which must come with a reason.
  std::string grade() {
    write_file(out_.adjustments(), adjustments_);
    const Enrolment enrolment =
        enrol(intake(), assignment_, lists_, out_.adjustments(), {zero_absent_});
    MarkUploads uploads(enrolment, platform_);
    std::string all;
    concerns_ = enrolment.concerns;
    for (const ClassMember& member : enrolment.members) {
      const Submission& student = member.student;
      const StudentMarks marks =
          student_marks({verdict(student)}, assignment_, student, member.adjustment,
                        Unmeasured::zero, member.situation);
      uploads.add(member, marks);
      if (member.is_team) continue;
      all += fmt::format("{}={} ", student.id, marks.mark ? points_text(*marks.mark) : "?");
      pages_[student.id] = feedback_page(marks, student, assignment_);
      attention_[student.id] = fmt::format("{}", fmt::join(marks.attention, " "));
      EXPECT_TRUE(marks.mark || !marks.attention.empty()) << student.id;
    }
    written_ = uploads.write(out_, concerns_);
    return std::string(trimmed(all));
  }

  std::string file(const std::string& name, const std::string& text) {
    write_file(folder_ / name, text);
    return folder_ / name;
  }

  /// Fills a text in which each {A|B} is A, and expects the text in which it is B.
  std::string expect_filled(const std::string& pattern) {
    std::string before;
    std::string after;
    for (const std::string& piece : split(pattern, '{')) {
      const std::size_t bar = piece.find('|');
      const std::size_t end = piece.find('}');
      const bool changes = end != std::string::npos;
      before += changes ? piece.substr(0, bar) + piece.substr(end + 1) : piece;
      after += changes ? piece.substr(bar + 1, end - bar - 1) + piece.substr(end + 1) : piece;
    }
    lists_.gradebook = file("book.csv", before);
    std::string marks = grade();
    EXPECT_EQ(read_file(out_.gradebook()), after);
    return marks;
  }

  std::string refusal() {
    try {
      grade();
      return written_[out_.gradebook()];
    } catch (const Error& error) {
      return error.what();
    }
  }

  std::string refusal(const std::string& gradebook, const std::string& column = "") {
    lists_ = {file("book.csv", gradebook), column};
    return refusal();
  }

  /// Ada's mark, of 19 points before any penalty.
  std::string with_status(const std::string& status) {
    platform_ = Platform::moodle;
    work_.resize(1);
    lists_.gradebook = file("book.csv",
                            "Identifier,Full name,Status,Grade,Maximum grade\n"
                            "Participant 11,Ada Okafor,\"" +
                                status + "\",,20\n");
    return grade().substr(3);
  }

  ScratchFolder folder_;
  GradeFolder out_{folder_.path()};
  Assignment assignment_{.title = "Lab 1",
                         .lessons = {{.name = "a"}},
                         .terms = {{"a", {.points = {0, 20}}}},
                         .due = std::chrono::sys_days(std::chrono::March / 3 / 2027) + 5h};
  Platform platform_ = Platform::canvas;
  std::vector<Work> work_{{"11", "Ada Okafor", 19}, {"12", "José Núñez", 20}};
  ClassLists lists_;
  std::string adjustments_;
  bool zero_absent_ = false;

  std::vector<std::string> concerns_;
  std::map<std::string, std::string> pages_;
  std::map<std::string, std::string> attention_;
  std::map<std::filesystem::path, std::string> written_;

 private:
  Intake intake() {
    Intake intake{platform_};
    for (const Work& work : work_) {
      Submission student{.id = work.id,
                         .name = work.name,
                         .other_ids = work.other_ids,
                         .file_name = work.id,
                         .late = work.late,
                         .version = 900 + std::strtol(work.id.c_str(), nullptr, 10)};
      if (work.points) {
        student.files["a"] = {file(work.id + ".cu", points_text(*work.points))};
      } else {
        student.missing["a"] = {"Two files are alike.", true};
      }
      intake.students.push_back(student);
    }
    return intake;
  }

  static LessonMark verdict(const Submission& student) {
    LessonMark mark{{.lesson = "a", .file = "a.cu"}, answer_of(student, "a")};
    mark.result.score = {mark.answer ? std::stod(read_file(mark.answer->file)) : 0, 20, 0};
    if (mark.answer) mark.record.emplace();
    mark.undecided = !mark.answer && student.missing.at("a").undecided;
    return mark;
  }
};

TEST_F(Gradebooks, FillCanvasAndKeepEveryOtherByte) {
  work_.insert(work_.end(),
               {{"13", "ex", 1}, {"14", "undecided", std::nullopt}, {"99", "leekim", 5}});
  EXPECT_EQ(
      expect_filled(
          "Student,ID,SIS User ID,Section,Lab 10 (70),Lab 1 (71),Final Score\n"
          ",,,,,Manual Posting,\n"
          "    Points Possible,,,,5.00,10.00,(read only)\n"
          "\"Okafor, Ada\",11,,\"A\nB\",=1,{|9.5},80\n"
          "\"Núñez, José\",12,,A,,\"{7.00|10}\",70\n"
          "Ex,13,,A,,EX,\nUndecided,14,,A,,3,\n\"Lee, Kim\",15,,A,,,\n\"Student, Test\",16,,A,,,"),
      "11=19 12=20 13=1 14=? 99=5 15=?");
  EXPECT_EQ(written_[out_.gradebook()], "2 marks under \"Lab 1 (71)\", for Canvas");
  EXPECT_THAT(concerns_, ElementsAre(HasSubstr("leekim (99) is not in the gradebook"),
                                     HasSubstr("10 replaces 7.00"), HasSubstr("excused")));
}

TEST_F(Gradebooks, GiveTheSameMarksHoweverTheyWereSaved) {
  for (const char* pattern : {
           "\xEF\xBB\xBFStudent;ID;Lab 1 (71)\r\nPoints Possible;;10,00\r\n\r\n"
           "Okafor, Ada;11;{|9,5}\r\n;;\r\nNúñez, José;12;{|10}\r\n",
           "Spring, 2026\n\n student \tid\tLAB 1 (71)\npoints possible\t\t10\nA\t 11 \t{|9.5}\n"
           "J\t12{|\t10}\n",
           "Student,ID,Lab 1 (71)\rPoints Possible,,\"10,0\"\rA,11,{|\"9,5\"}\rJ,12,10\r",
           "Student,ID,Section,Lab 1 (71)\nPoints Possible,,,10\nA,11,\"101, 102\",{|9.5}\n"
           "J,12,\"3,4\",10",
           "Student,ID,Lab 2 (72),Lab 1 (71)\nPoints "
           "Possible,,10,10\nA,11,\"8,50\",{|\"9,5\"}\nJ,12,,10",
           "Student;ID;Section;Lab 1 (71)\nPoints Possible;;;10.00\nA;11;3,4;{|9.5}\nJ;12;;10",
           "Student,ID,Lab 1 (71)\nPoints Possible,,\"1,000.00\"\nA,11,{|950}\nJ,12,{|1000}",
           "Student;ID;Lab 1 (71)\nPoints Possible;;10\nA;11;{|9.5}\nN\xFA\xF1"
           "ez;12;{|10}\n",
           "Student,ID,Lab 1 (71)\nPuntos posibles,,1.0E+01\nA,11.0,{|9.5}\nJ,12,10\nTotal,,10",
           "Student,ID,Lab 1 （７１）\nPoints Possible,,１０．０\nA,１１,{|9.5}\nJ,12,１０",
           "LastName,FirstName,ID,Lab 1 (71)\n    Points "
           "Possible,,,10\nOkafor,Ada,11,{|9.5}\nN,J,12,{|10}",
       })
    EXPECT_EQ(expect_filled(pattern), "11=19 12=20");
}

TEST_F(Gradebooks, AreReadFromExcelsOwnFilesAndUnicodeText) {
  const std::string rows = R"(<x:worksheet><x:sheetData>
    <x:row r="2"><x:c r="A2" t="s"><x:v>0</x:v></x:c><x:c t="str"><x:v>ID</x:v></x:c>
      <x:c r="D2" t="inlineStr"><x:is><x:t>Lab 1 (71)</x:t></x:is></x:c></x:row>
    <x:row><x:c t="s"><x:v>1</x:v></x:c><x:c r="D3"><x:f>5*2</x:f><x:v>10</x:v></x:c></x:row>
    <x:row><x:c t="s"><x:v>2</x:v></x:c><x:c><x:v>1.1E1</x:v></x:c>
      <x:c><x:v>8.3000000000000007</x:v></x:c><x:c r="XFD4" s="1"/></x:row>
    </x:sheetData></x:worksheet>)";
  lists_.gradebook = folder_ / "book.xlsx";
  ZipWriter zip(lists_.gradebook);
  zip.add("xl/workbook.xml",
          R"(<workbook><sheets><sheet r:id="notes"/><sheet r:id="old" state="hidden"/>
    <sheet r:id="marks"/></sheets></workbook>)");
  zip.add("xl/_rels/workbook.xml.rels", R"(<Relationships><Relationship Id="notes" Target="1.xml"/>
    <Relationship Id="old" Target="2.xml"/><Relationship Id="marks" Target="/xl/3.xml"/></Relationships>)");
  zip.add("xl/sharedStrings.xml", R"(<sst><si><t>Student</t></si><si><t>Points Possible</t></si>
    <si><r><t>Okafor,</t></r><r><t> </t></r><r><t>Ada</t></r><rPh><t>ah</t></rPh></si></sst>)");
  zip.add("xl/1.xml", "<worksheet><sheetData/></worksheet>");
  zip.add("xl/2.xml", std::string(rows).replace(rows.find("(71)"), 4, "(70)"));
  zip.add("xl/3.xml", rows);
  zip.finish();
  grade();
  EXPECT_EQ(read_file(out_.gradebook()),
            "\r\nStudent,ID,,Lab 1 (71)\r\nPoints Possible,,,10\r\n\"Okafor, Ada\",11,8.3,9.5\r\n");

  std::string wide = "\xFF\xFE";
  for (const char letter : std::string("Student\tID\tLab 1 (71)\nA\t11\t\n"))
    wide += {letter, '\0'};
  EXPECT_THAT(refusal(wide), HasSubstr("1 mark"));
  EXPECT_EQ(read_file(out_.gradebook()), "Student\tID\tLab 1 (71)\nA\t11\t19\n");
}

TEST_F(Gradebooks, HaveTheirColumnChosenOrSayWhichThereAre) {
  const std::string two = "Student,ID,Notes,Quiz (70),Copying (71),Final Score\n";
  EXPECT_THAT(refusal(two),
              AllOf(HasSubstr("--column"), HasSubstr("\"Quiz (70)\", \"Copying (71)\"")));
  for (const char* column : {"71", "copying", "Copying (71)"})
    EXPECT_THAT(refusal(two, column), HasSubstr("under \"Copying (71)\""));
  const std::string one = "Student,ID,Midterm exam (70),Final Score\nPoints Possible,,20,\n";
  EXPECT_THAT(refusal(one + "A,11,,\nB,13,N/A,\n"), HasSubstr("1 mark under \"Midterm"));
  EXPECT_THAT(refusal(one + "A,11,,\nB,13,15,\n"), HasSubstr("has marks already"));
  EXPECT_THAT(refusal(one + "A,11,15,\n", "70"), HasSubstr("1 mark under \"Midterm"));
  EXPECT_THAT(refusal(one, "Lab 1"), HasSubstr("no column is called"));
  EXPECT_THAT(refusal("Student,ID,Lab 1 (1),Lab 1 (2)\n"), HasSubstr("more than one"));
  EXPECT_THAT(refusal("Student,ID,Section,Final Score\n"), HasSubstr("no assignment"));
}

TEST_F(Gradebooks, MatchByAnyIdAndThenByAUniqueName) {
  platform_ = Platform::gradescope;
  work_ = {{"007", "", 1},
           {"x", "", 2, {"Bo@example.edu"}},
           {"11", "Jose Maria Nunez", 3},
           {"y", "Kim Lee", 4},
           {"z1", "Sam Roy", 5},
           {"z2", "Sam Roy", 6}};
  zero_absent_ = true;
  expect_filled(
      "Student,ID,SIS User ID,SIS Login ID,Lab (1)\nA,11,7.0,,{|1}\nB,12,,bo@example.edu,{|2}\n"
      "\"Núñez, José María\",13,,,{|3}\n\"Lee, Kim\",14,,,\n\"Lee, Kim\",15,,,\n\"Roy, "
      "Sam\",16,,,\n");
  for (const char* part : {"no Points Possible", "(11) was matched", "(y) has a name that more",
                           "(z1) is not alone", "(z2) is not alone", "gives no 0"})
    EXPECT_THAT(concerns_, Contains(HasSubstr(part)));
}

TEST_F(Gradebooks, FillMoodleInSeveralLanguages) {
  platform_ = Platform::moodle;
  adjustments_ = "[student.11]\nnote = '<é>'";
  expect_filled(
      "Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Grade can be changed\",\"Feedback "
      "comments\"\n"
      "\"Participant 11\",\"Ada Okafor\",{|19},20.00,Yes,"
      "{|\"The lessons earn 19 of 20 points. &lt;&#233;&gt;\"}\n"
      "\"Participant 12\",\"José Núñez\",5.00,20.00,No,\n");
  EXPECT_THAT(concerns_, ElementsAre(HasSubstr("locked")));
  EXPECT_THAT(written_[out_.gradebook()], HasSubstr("Upload it before feedback.zip"));
  // In Windows-1252.
  expect_filled(
      "ID;Vollst\xE4ndiger Name;Bewertung;Bestwertung;Bewertung kann ge\xE4ndert werden;"
      "Feedback als Kommentar\nTeilnehmer/in11;Ada Okafor;{|9,5};10,00;Ja;Gut\n"
      "Teilnehmer/in12;Jos\xE9 N\xFA\xF1"
      "ez;;10,00;Nein;\n");
  EXPECT_THAT(concerns_,
              ElementsAre(HasSubstr("kept"), HasSubstr("José Núñez (line 3) has a locked")));

  const std::string header = "Tunniste,Nimi,Tila,Arvosana,Enintään\n";
  EXPECT_THAT(refusal(header + "Osallistuja 11,Ada,,,10\n"), HasSubstr("language"));
  lists_.column = "Arvosana";
  expect_filled(header + "Osallistuja 11,Ada,,{|9.5},10\n");
}

TEST_F(Gradebooks, DoNotTakeAMoodleTeamForTheParticipantWithItsNumber) {
  platform_ = Platform::moodle;
  work_ = {{"11", "Team B", 16}};
  for (const std::string name : {"Ada", "Bob Teamer", "Ada B. Okafor"})
    expect_filled("Identifier,Full name,Grade,Maximum grade\nParticipant 11," + name + ",,10\n");
  adjustments_ = "[student.11]\npoints = { a = 18 }\n[student.13]\ntotal = 2";
  EXPECT_EQ(expect_filled(
                "Identifier,Full name,Group,Grade,Maximum grade\nParticipant 11,Ada,Team A,,10\n"
                "Participant 12,Bo,Team B,{|9},10\nParticipant 13,Cy,Team B,{|1},10\n"),
            "11=? 12=18 13=2");
}

TEST_F(Gradebooks, NameWhatIsWrongWithAFile) {
  const std::string header = "Student,ID,Lab (1)\n";
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"", "neither"},
           {"name,mark\nAda,1\n", "neither"},
           {"PK\3\4", "book.csv: "},
           {std::string("\xD0\xCF\0", 3), "as .xlsx or CSV"},
           {header + "\"Ada,1,\n\"Lee, Kim\",2,\n", "line 2 opens a quote"},
           {header + "Okafor, Ada,1,5\n", "line 2 has 4 cells"},
           {header + "Points Possible,,\"1,000\"\n", "plain number"},
           {"Identifier,Grade,Scale\nParticipant 1,,\"Fail\nPass\"\n", "scale"},
       })
    EXPECT_THAT(refusal(text), HasSubstr(cause));
}

TEST_F(Gradebooks, AndThePageShowTheSameMark) {
  work_ = {{"11", "Ada", 14}};
  expect_filled("Student,ID,Lab 1 (71)\nPoints Possible,,25\nA,11,{|17.5}\n");
  EXPECT_THAT(pages_["11"], AllOf(HasSubstr("\"mark\">17.5 of 25<"), HasSubstr("14 of 20")));
}

TEST_F(Gradebooks, ApplyTheLatePolicyByMoodlesStatus) {
  assignment_.late = {15min, 10, 3};
  const std::string submitted = "Submitted for grading - ";
  for (const auto& [status, mark] : std::map<std::string, std::string>{
           {submitted + " - ", "19"},
           {submitted + "14 mins 59 secs late -  - ", "19"},
           {submitted + "23 hours 59 mins late - Graded", "17.1"},
           {submitted + "1 day late", "15.2"},
           {submitted + "2 days 3 hours late", "13.3"},
           {submitted + "3 days 1 hour late", "0"},
           {submitted + "Extension granted until: Friday, 5 March 2027, 11:59 PM", "19"},
           {"Zur Bewertung abgegeben - 1 Tag 2 Stunden später", "15.2"},
           {"Enviado para calificar - 2 horas 5 minutos después", "17.1"},
           {"Remis pour évaluation - En retard de 20 min 3 s", "17.1"},
           {"Ingestuurd om te beoordelen - 2 dagen laat", "?"},
           {"Submitted for grading – 2 hours late", "17.1"},
           {"Submitted for grading, 2 hours late", "?"},
           {"Draft (not submitted)", "?"},
           {"Reopened - 4 days late", "?"},
           {"", "?"}})
    EXPECT_EQ(with_status(status), mark) << status;

  adjustments_ = "[student.11]\nextension_days = 1\naccept_draft = true";
  EXPECT_EQ(with_status("Draft (not submitted) - 1 day 2 hours late"), "17.1");
  // This may or may not be within the 15 minutes of grace.
  EXPECT_EQ(with_status(submitted + "1 day late"), "?");
  EXPECT_EQ(with_status(submitted + "2 hours late - Extension granted until: 5 March 2027"), "?");
}

TEST_F(Gradebooks, GetNoMarkWhileAFlagIsUnsettled) {
  assignment_.late.percent_per_day = 10;
  work_ = {{"11", "A", 20, {}, true}, {"12", "B", std::nullopt}};
  const std::string header = "Student,ID,Lab 1 (71)\nPoints Possible,,20\n";
  adjustments_ = "[student.11]\nextension_days = 2";
  EXPECT_EQ(expect_filled(header + "A,11,\nB,12,\n"), "11=? 12=?");
  EXPECT_THAT(pages_["12"], Not(HasSubstr("0 of 20")));
  adjustments_ = "[student.11]\ndays_late = 1\n[student.12]\ntotal = 3";
  expect_filled(header + "A,11,{|18}\nB,12,{|3}\n");
}

TEST_F(Gradebooks, TellWhoHandedInNothing) {
  const std::string header = "Student,ID,Lab 1 (71)\nPoints Possible,,20\nA,11,{|19}\nB,12,{|20}\n";
  adjustments_ = "[student.14]\ntotal = 12\n[student.Eve]\nextension_days = 3";
  expect_filled(header + "Cy,13,\nDi,14,{|12}\nEve,15,\nFay,16,9\n");
  EXPECT_THAT(attention_["13"], HasSubstr("handed in nothing"));
  EXPECT_THAT(attention_["14"], IsEmpty());
  zero_absent_ = true;
  expect_filled(header + "Cy,13,{|0}\nDi,14,{|12}\nEve,15,\nFay,16,9\n");
  lists_ = {};
  EXPECT_THAT(refusal(), HasSubstr("--roster"));
}

TEST_F(Gradebooks, GiveATeamsMarkToEachMemberOnTheRoster) {
  lists_.roster = file("roster.csv",
                       "name,canvas_user_id,login_id,group_name\nAda,11,ada,Red\nJosé,12,jn,Blue\n"
                       "Cy,13,cy,Red\nDi,14,di,Blue\nEve,15,eve,\n");
  adjustments_ = "[student.ada]\ndays_late = 1\n[student.di]\ntotal = 5";
  assignment_.late.percent_per_day = 10;
  EXPECT_EQ(
      expect_filled(
          "Student,ID,Lab 1 (71)\nA,11,{|17.1}\nJ,12,{|20}\nC,13,{|17.1}\nD,14,{|5}\nE,15,\n"),
      "11=17.1 12=20 13=17.1 14=5 15=?");
  EXPECT_THAT(pages_["13"], HasSubstr("team Red"));

  work_.push_back({"13", "Cy", 10});
  adjustments_ = "";
  EXPECT_EQ(grade(), "11=? 12=20 13=? 14=20 15=?");
  adjustments_ = "[student.13]\nfor_team = true";
  EXPECT_EQ(grade(), "11=10 12=20 13=10 14=20 15=?");

  platform_ = Platform::folders;
  assignment_.late = {};
  work_ = {{"red", "red", 7}};
  adjustments_ = "";
  EXPECT_EQ(grade(), "11=7 12=? 13=7 14=? 15=?");
}

TEST_F(Gradebooks, MatchRepositoriesWithoutTheAssignmentsPrefix) {
  platform_ = Platform::folders;
  work_ = {{"lab-2-ada", "lab-2-ada", 1}, {"lab-2-ada-l", "lab-2-ada-l", 2}, {"cy", "cy", 3}};
  lists_.roster = file("roster.csv",
                       "identifier,github_username,github_id,name\n"
                       "ao@example.edu,Ada,1,\nAda Li,ada-l,2,\ncy,,,\n");
  adjustments_ = "student.lab-2-ada.total = 4\nstudent.ada-l.total = 5";
  EXPECT_EQ(
      expect_filled("Student,ID,SIS Login ID,Lab 1 (71)\n\"Okafor, A\",11,ao@example.edu,{|4}\n"
                    "\"Li, Ada\",12,,{|5}\nC,13,cy,{|3}\n"),
      "ada=4 ada-l=5 cy=3");

  adjustments_ = "";
  lists_ = {.roster = file("roster.csv", "id\nmary-ann\nann\n")};
  work_ = {{"mary-ann", "mary-ann", 1}};
  EXPECT_EQ(grade(), "mary-ann=1 ann=?");
}

TEST_F(Gradebooks, GiveCanvasStudentsTheirNames) {
  work_ = {{"11", "leekim", 14}};
  expect_filled("Student,ID,Lab 1 (71)\n\"Lee, Kim\",11,{|14}\n");
  EXPECT_THAT(pages_["11"], HasSubstr("Feedback for Lee, Kim"));
}

TEST_F(Gradebooks, KnowARosterByNamesAlone) {
  lists_.roster =
      file("roster.csv", "Last name,First name,Group\nOkafor,Ada,Red\nLee,Kim,Red\n\0\0"s);
  EXPECT_EQ(grade(), "11=19 12=20 Kim Lee=19");
}

TEST_F(Gradebooks, AddThePartsThatPeopleMark) {
  assignment_.parts = {{"Report", 5}};
  EXPECT_EQ(grade(), "11=? 12=?");
  lists_.roster = file("roster.csv", "id,team\n11,Red\n12,Blue\n13,Red\n14.0,Blue\nTotal,\n");
  lists_.parts =
      file("parts.csv", "id;report;comment\n11;4,5;\"<b>Clear\nand short\"\n12;;\n77;1;\n");
  EXPECT_EQ(grade(), "11=23.5 12=? 13=23.5 14=?");
  EXPECT_THAT(pages_["13"], AllOf(HasSubstr("23.5 of 25"), HasSubstr("4.5 of 5"),
                                  HasSubstr("&lt;b&gt;Clear\nand short")));
  EXPECT_THAT(concerns_, ElementsAre(HasSubstr("77 (line 5) is no one")));
  file("parts.csv", "id,team,Report\n,Red,1\n13,Red,0\nBlue,,2\n");
  EXPECT_EQ(grade(), "11=20 12=22 13=19 14=22");
  for (const std::string mark : {"6", "-1", "good"}) {
    file("parts.csv", "id,Report\n11," + mark);
    EXPECT_THAT(refusal(), HasSubstr("line 2 gives \"" + mark));
  }
  file("parts.csv", "id,Report\n11,1\n11,2\n");
  EXPECT_EQ(grade(), "11=? 12=? 13=? 14=?");
}

TEST_F(Gradebooks, ForPrairieLearnTakeTimesFromItsListOfSubmissions) {
  platform_ = Platform::prairielearn;
  assignment_.late.percent_per_day = 10;
  EXPECT_EQ(grade(), "11=? 12=?");
  lists_.roster =
      file("all_submissions.csv",
           "UID,Question,submission_id,Submission date\n11,lab,911,2027-03-02T22:59:00-06\n"
           "11,quiz,5,2027-03-09T00:00:00-06\n12,lab,912,2027-03-02T23:01:00-06:00\n");
  grade();
  EXPECT_THAT(read_file(out_.question_scores()),
              testing::MatchesRegex("uid,submission_id,score_perc,feedback\r\n11,911,95,[^\n]*\n"
                                    "12,912,90,.*1 day late.*"));
  file("all_submissions.csv", "UID,Submitted\n11,2027-03-02 22:59:00\n");
  EXPECT_THAT(refusal(), HasSubstr("line 2 gives the time"));
}

TEST_F(Gradebooks, AreRememberedUntilTheyAreGivenUp) {
  std::filesystem::create_directory(out_.state());
  const std::string book = file("book.csv", "");
  remember_lists(out_, chosen_lists(out_, {book, "71"}));
  EXPECT_EQ(chosen_lists(out_, {}).gradebook, book);
  EXPECT_EQ(chosen_lists(out_, {}).column, "71");
  EXPECT_THROW(chosen_lists(out_, {file("gradebook-filled.csv", "")}), Error);
  std::filesystem::remove(book);
  EXPECT_THROW(chosen_lists(out_, {}), Error);
  EXPECT_EQ(chosen_lists(out_, {"none"}).gradebook, "");
}

}  // namespace
}  // namespace warplab::gradebook_tests
