// Downloads, built in scratch folders.
#include "classroom/downloads/intake.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/chrono.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "classroom/downloads/feedback_upload.hpp"
#include "classroom/downloads/pack.hpp"
#include "classroom/downloads/recognition.hpp"
#include "classroom/formats/archive.hpp"
#include "classroom/formats/csv.hpp"
#include "classroom/formats/digest.hpp"
#include "course/own_files.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/scratch_folder.hpp"

namespace warplab::intake_tests {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

/// Names and contents. A content of "-> X" is a link to X, and a name that ends in / a folder.
using Files = std::vector<std::pair<std::string, std::string>>;

std::string code(const std::string& tag, const std::string& function = "copy_all") {
  return fmt::format("// {}\nvoid {}(const float* in, float* out) {{}}\n", tag, function);
}

/// An archive as other programs write it, with its names as raw bytes.
std::string archived(const Files& files, const std::string& ending = ".zip",
                     const char* password = nullptr) {
  const ScratchFolder folder;
  const fs::path path = folder / ("archive" + ending);
  archive* writer = archive_write_new();
  archive_write_set_format_filter_by_ext(writer, path.c_str());
  if (password != nullptr) {
    archive_write_set_options(writer, "zip:encryption=zipcrypt");
    archive_write_set_passphrase(writer, password);
  }
  archive_write_open_filename(writer, path.c_str());
  for (const auto& [name, content] : files) {
    archive_entry* entry = archive_entry_new();
    const bool link = content.starts_with("-> ");
    const auto type = name.ends_with('/') ? AE_IFDIR : AE_IFREG;
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_mode(entry, (link ? AE_IFLNK : type) | 0644);
    if (link) archive_entry_set_symlink(entry, content.c_str() + 3);
    archive_entry_set_size(entry, link ? 0 : static_cast<la_int64_t>(content.size()));
    archive_write_header(writer, entry);
    if (!link) archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return read_file(path);
}

void put(const fs::path& root, const Files& files) {
  for (const auto& [name, content] : files) {
    fs::create_directories((root / name).parent_path());
    if (content.starts_with("-> ")) {
      fs::create_symlink(content.substr(3), root / name);
    } else if (!name.ends_with('/')) {
      write_file(root / name, content);
    }
  }
}

/// "ID=TAG" for each student: the tag of their answer, or ? if undecided, or - if there is none.
std::string outline(const Intake& intake, const std::string& lesson = "01-copy") {
  std::string text;
  for (const Submission& student : intake.students) {
    text += (text.empty() ? "" : " ") + student.id + '=';
    if (student.missing.contains(lesson)) {
      text += student.missing.at(lesson).undecided ? '?' : '-';
    } else {
      text += trimmed(split(read_file(student.files.at(lesson).path), '\n').front().substr(3));
    }
  }
  return text;
}

class Downloads : public testing::Test {
 protected:
  Downloads() { put(folder_ / "course", {{"lessons/01-copy/stub.cu", code("stub")}}); }

  Intake read(const std::string& name) {
    return read_submissions(folder_ / name, lessons_, folder_ / "work", {zone_}, known_);
  }

  /// Zipped or unpacked, a download must read the same.
  Intake read_both(const Files& files) {
    fs::remove_all(folder_ / "class");
    put(folder_ / "class", files);
    const Intake unpacked = read("class");
    const std::string expected = outline(unpacked);
    write_file(folder_ / "class.zip", archived(files));
    Intake zipped = read("class.zip");
    EXPECT_EQ(outline(zipped), expected);
    EXPECT_EQ(zipped.unmatched, unpacked.unmatched);
    return zipped;
  }

  ScratchFolder folder_;
  TimeZone zone_;
  KnownPeople known_;
  std::vector<Lesson> lessons_{
      {.root = folder_ / "course", .name = "01-copy", .function = "copy_all"},
      {.root = folder_ / "course", .name = "02-sum-2", .function = "sum_all"}};
};

TEST_F(Downloads, KnowsAFileByItsName) {
  for (const char* name :
       {"02-sum-2.cu", "02-SUM-2.CU", "02-sum-2-1.cu", "02-sum-2 (2).cu", "02-sum-2.cu.txt",
        "02_sum_2.cu", "02-sum-2.cu-1.txt", "02-sum-2 - Copy (3).cu",
        "02-sum-2-0f8fad5b-d9cb-469f-a165-70867728950e.cu"})
    EXPECT_EQ(downloads::bare_name(name, "02-sum-2"), "02-sum-2") << name;
  for (const char* name : {"02-sum.cu", "02-sum-21.cu", "02-sum-2-old.cu", "-", "()"})
    EXPECT_NE(downloads::bare_name(name, "02-sum-2"), "02-sum-2") << name;
}

TEST_F(Downloads, KnowsAFileByTheFunctionThatItDefines) {
  for (const char* source :
       {"void f(int (*g)(int)) {", "// old line ends\rvoid f() {",
        "void f\n(/* ) */) noexcept\r\n{", "void f(); // it's\nauto f() -> void {"})
    EXPECT_TRUE(downloads::defines_function(source, "f")) << source;
  for (const char* source : {"void f();", "// void f() {", "/* void f() { */", "\"\\\" f() {\"",
                             "void ff() {", "if (f(1)) {", "f(", "/*", "\"\\"})
    EXPECT_FALSE(downloads::defines_function(source, "f")) << source;
}

TEST_F(Downloads, ReadsAFolderForEachStudent) {
  const Intake intake = read_both({
      {"lab/ada/01-COPY (2).cu", code("a")},
      {"lab/ada/report.pdf", "%PDF"},
      {"lab/ada/._01-copy.cu", "junk"},
      {"lab/bob/src/mine.cu", code("b") + code("b", "sum_all")},
      {"lab/cy.tar.gz", archived({{"./in.zip", archived({{"01-copy.cu", code("c")}})}}, ".tar.gz")},
      {"lab/dee/", ""},
      {"lab/eve/01-copy.cu", code("e", "sum_all")},
      {"lab/eve/02-sum-2.cu", code("swapped")},
      {"lab/notes_2026_3_x.txt", "stray"},
      {"__MACOSX/lab/._ada", "junk"},
  });
  EXPECT_EQ(intake.platform, Platform::folders);
  EXPECT_EQ(outline(intake), "ada=a bob=b cy=c dee=- eve=swapped");
  EXPECT_EQ(outline(intake, "02-sum-2"), "ada=- bob=b cy=- dee=- eve=e");
  EXPECT_EQ(intake.students[2].files.at("01-copy").original, "cy.tar.gz/in.zip/01-copy.cu");
  EXPECT_THAT(intake.students[0].notes, ElementsAre(HasSubstr("report.pdf")));
  EXPECT_THAT(intake.students[1].notes, Contains(HasSubstr("defines copy_all")));
  EXPECT_THAT(intake.unmatched, ElementsAre(HasSubstr("notes_2026_3_x.txt: ")));
  EXPECT_FALSE(fs::exists(folder_ / "work/unpacking"));
}

TEST_F(Downloads, TellsOneStudentFromAWrappingFolder) {
  for (const char* name :
       {"ada/01-copy.cu", "ada/exercises/01-copy.cu", "ada/src/01-copy.cu", "ada/01-copy/main.cu"})
    EXPECT_EQ(outline(read_both({{name, code("a")}})), "ada=a") << name;
  EXPECT_EQ(outline(read_both({{"x/01-ada/a.cu", code("a")},
                               {"x/02-bob/a.cu", code("b")},
                               {"x/03-cy/a.cu", code("c")},
                               {"x/04-di/a.cu", code("d")}})),
            "01-ada=a 02-bob=b 03-cy=c 04-di=d");
  EXPECT_EQ(outline(read_both({{"all.zip", archived({{"ada_7_90_01-copy.cu", code("a")}})}})),
            "7=a");
}

TEST_F(Downloads, TakesAClassOfOneWithSubfoldersForOneOrAsks) {
  const Intake parts = read_both({{"ada/first/01-copy.cu", code("a")},
                                  {"ada/second.zip", archived({{"x.cu", code("s", "sum_all")}})},
                                  {"ada/report/notes.txt", "text"}});
  EXPECT_EQ(outline(parts) + ' ' + outline(parts, "02-sum-2"), "ada=a ada=s");

  const Files versions{{"ada/draft/01-copy.cu", code("a")}, {"ada/final/01-copy.cu", code("b")}};
  put(folder_ / "two", versions);
  put(folder_.path(), {{"two.zip", archived(versions)},
                       {"own/exercises/01-copy.cu", code("a")},
                       {"lab (1).zip", archived({{"lab/ada/01-copy.cu", code("a")},
                                                 {"lab/bob/01-copy.cu", code("b")}})}});
  for (const char* name : {"two", "two.zip"})
    EXPECT_THAT([&] { read(name); }, ThrowsMessage<Error>(HasSubstr("is ada a class, or one")));
  EXPECT_THAT([&] { read("own"); }, ThrowsMessage<Error>(HasSubstr("one student's work")));
  EXPECT_EQ(outline(read("lab (1).zip")), "ada=a bob=b");
}

TEST_F(Downloads, DoesNotTakeManyVersionsForAClass) {
  const auto with = [&](const std::vector<std::string>& names) {
    Files files;
    for (const std::string& name : names)
      files.emplace_back("ada/" + name + "/01-copy.cu", code(name));
    return outline(read_both(files));
  };
  for (const std::vector<std::string>& names : std::vector<std::vector<std::string>>{
           {"v1", "v2", "v3", "v4", "v5"}, {"Draft", "final 2", "shared", "tiled"}})
    EXPECT_THAT([&] { with(names); }, ThrowsMessage<Error>(HasSubstr("is ada a class, or one")));
  known_ = {"ada"};
  EXPECT_EQ(with({"a", "b", "c", "d"}), "ada=?");
  known_ = {"v1"};
  EXPECT_EQ(with({"v1", "v2"}), "v1=v1 v2=v2");
}

TEST_F(Downloads, TakesOnlyTheExercisesOfACopyOfTheCourse) {
  const Files course{{"w/lessons/01-copy/stub.cu", code("stub")},
                     {"w/lessons/01-copy/example.cu", code("example")},
                     {"w/solutions/01-copy.cu", code("solution")},
                     {"w/tests/mains/01-copy.cu", code("test")},
                     {"w/.warplab/backups/01-copy.cu", code("backup")}};
  Files solved = course;
  solved.emplace_back("w/exercises/01-copy.cu", code("a"));
  const Intake intake = read_both({{"ada/w.zip", archived(solved)},
                                   {"bob/w.zip", archived(course)},
                                   {"cy/solutions/01-copy.cu", code("c")},
                                   {"dee/exercises/01-copy.cu", code("stub")},
                                   {"dee/mine.cu", code("d")}});
  EXPECT_EQ(outline(intake), "ada=a bob=- cy=? dee=d");
  EXPECT_THAT(intake.unmatched, ElementsAre(HasSubstr("solutions/01-copy.cu (cy)")));
}

TEST_F(Downloads, DoesNotChooseBetweenTwoAnswers) {
  const Intake intake = read_both({{"ada/01-copy.cu", code("one")},
                                   {"ada/01-copy (1).cu", code("two")},
                                   {"bob/01-copy.cu", code("same")},
                                   {"bob/old/01-copy.cu", code("same\r")}});
  EXPECT_EQ(outline(intake), "ada=? bob=same");
  EXPECT_THAT(intake.unmatched, ElementsAre(HasSubstr("01-copy (1).cu"), HasSubstr("01-copy.cu")));
}

TEST_F(Downloads, ReadsCanvas) {
  const Intake intake = read_both({
      {"okaforada_4821_90311_01-copy.cu", code("old")},
      {"okaforada_LATE_4821_100458_01-copy-2.cu", code("new")},
      {"okaforada_4822_90312_lab.zip", archived({{"lab\\01-copy.cu", code("namesake")}})},
      {"nun\xCC\x83"
       "ez_4823_90313_01_copy.cu",
       code("nfd")},
      {"m\x81ller_4824_90314_20261234_lab.cu", code("cp437")},
      {"team_7_4825_90315_01-copy.cu", code("digits")},
      {"de_la_cruz_4826_text.html", "<p>sorry</p>"},
      {"li_4827_90316_one.cu", code("one")},
      {"li_4827_90317_two.cu", code("two")},
      {"rubric.pdf", "%PDF"},
  });
  EXPECT_EQ(intake.platform, Platform::canvas);
  EXPECT_EQ(outline(intake),
            "4821=new 4822=namesake 4823=nfd 4824=cp437 4825=digits 4826=- 4827=?");
  std::vector<std::string> names;
  names.reserve(intake.students.size());
  for (const Submission& student : intake.students) names.push_back(student.name);
  EXPECT_THAT(names, ElementsAre("okaforada", "okaforada", "nuñez", "müller", "team_7",
                                 "de_la_cruz", "li"));
  EXPECT_TRUE(intake.students[0].late);
  EXPECT_FALSE(intake.students[1].late);
  EXPECT_EQ(intake.students[0].feedback_name, "okaforada_4821_100458_feedback.cu");
  EXPECT_EQ(intake.students[4].feedback_name, "team7_4825_90315_feedback.cu");
  EXPECT_THAT(intake.unmatched, Contains(HasSubstr("rubric.pdf")));

  const Intake anonymous = read_both(
      {{"anon_x7Kq2_11_01-copy.cu", code("a")}, {"LATE_anon_y9_12_01-copy.cu", code("b")}});
  EXPECT_EQ(outline(anonymous), "x7Kq2=a y9=b");
  EXPECT_TRUE(anonymous.students[1].late);
}

TEST_F(Downloads, FeedbackForCanvasIsOfTheTypeThatItIsRenamedTo) {
  const Files answer{{"01-copy.cu", code("x")}};
  const Intake intake = read_both({{"a_1_11_answers.ZIP", archived(answer)},
                                   {"a_1_12_notes.txt", "text"},
                                   {"b_2_21_lab.tar.gz", archived(answer, ".tar.gz")},
                                   {"c_3_31_01-copy.cu", code("c")},
                                   {"c_3_32_report.pdf", "%PDF"},
                                   {"d_4_41_report.pdf", "%PDF"},
                                   {"e_5_text.html", "<p>"}});
  LessonResult result{.lesson = "01-copy", .file = "01-copy.cu"};
  result[Check::safe] = {Status::fail, {{Kind::race, {"01-copy.cu", 7}, "two lanes write"}}};
  const Enrolment enrolment;
  FeedbackUpload upload(folder_ / "feedback.zip", intake.platform, enrolment);
  for (const Submission& student : intake.students) upload.add({student}, {{{result}}}, "<html>");
  EXPECT_THAT(upload.finish(), ElementsAre(HasSubstr("by hand: 4, 5.")));

  const auto unpacked = [&](const std::string& bytes) {
    write_file(folder_ / "some", bytes);
    ArchiveAllowance allowance;
    ArchiveReader reader(folder_ / "some", allowance);
    std::map<std::string, std::string> files;
    while (const auto entry = reader.next()) files[entry->name] = reader.read(1 << 20);
    return files;
  };
  const auto files = unpacked(read_file(folder_ / "feedback.zip"));
  for (const auto& [name, magic] :
       Files{{"a_1_11_feedback.zip", "PK"}, {"b_2_21_feedback.tar.gz", "\x1f\x8b"}}) {
    EXPECT_TRUE(files.at(name).starts_with(magic));
    EXPECT_EQ(unpacked(files.at(name)).at("feedback.html"), "<html>");
  }
  EXPECT_THAT(files.at("c_3_31_feedback.cu"), AllOf(testing::StartsWith("// Feedback for c"),
                                                    HasSubstr("Line 7: Two lanes write.")));
  EXPECT_EQ(files.at("4.html"), "<html>");
}

TEST_F(Downloads, DoesNotTakeNumbersInFolderNamesForCanvasIds) {
  EXPECT_EQ(outline(read_both({{"ada_2026_1_lab/01-copy.cu", code("a")},
                               {"bob_2026_2_lab.zip", archived({{"01-copy.cu", code("b")}})}})),
            "ada_2026_1_lab=a bob_2026_2_lab=b");
  Files files;
  for (const char* name : {"ada_2026_1_lab.zip", "bob_2026_2_lab.zip", "cy_2027_1_lab.zip"})
    files.emplace_back(name, archived({{"01-copy.cu", code("x")}}));
  EXPECT_EQ(read_both(files).students.size(), 3);

  // In a real class, a second name for one id is listed.
  for (int id = 1; id < 20; ++id)
    files.emplace_back(fmt::format("s_{}_9_01-copy.cu", id), code("x"));
  EXPECT_THAT(read_both(files).unmatched, ElementsAre(HasSubstr("bob_2026_2_lab.zip")));
}

TEST_F(Downloads, ReadsMoodle) {
  const Intake intake = read_both({
      {"Lab 1/Ada Okafor_5512_assignsubmission_file/01-copy.cu", code("a")},
      {"Lab 1/Ada Okafor_5512_assignsubmission_onlinetext/onlinetext.html", "hello"},
      {"Lab 1/José Núñez_5513_assignsubmission_file_/l.zip", archived({{"x.cu", code("j")}})},
      {"Lab 1/Kim_2_Lee_5514_assignsubmission_file_01-copy.cu", code("k")},
  });
  EXPECT_EQ(intake.platform, Platform::moodle);
  EXPECT_EQ(outline(intake), "5512=a 5513=j 5514=k");
  EXPECT_EQ(intake.students[1].name, "José Núñez");
}

TEST_F(Downloads, FeedbackForMoodleHasOnlyNumbersThatTheWorksheetVouchesFor) {
  const Intake intake = read_both({{"Team B_11_assignsubmission_file/01-copy.cu", code("b")}});
  put(folder_.path(),
      {{"none.toml", ""},
       {"sheet.csv",
        "Identifier,Full name,Group,Grade,Maximum grade\nParticipant 11,Ada,Team A,,10\n"
        "Participant 12,.Bo_2_Li,Team B,,10\nParticipant 13,Cy,Team B,,10\n"}});
  std::vector<std::string> concerns;
  const auto names = [&](const ClassLists& lists) {
    const Enrolment enrolment = enrol(intake, {.lessons = lessons_}, lists, folder_ / "none.toml");
    FeedbackUpload upload(folder_ / "feedback.zip", intake.platform, enrolment);
    for (const ClassMember& member : enrolment.members) upload.add(member, {}, "<html>");
    concerns = upload.finish();
    ArchiveAllowance allowance;
    ArchiveReader reader(folder_ / "feedback.zip", allowance);
    std::vector<std::string> found;
    while (const auto entry = reader.next()) found.push_back(entry->name);
    return found;
  };
  EXPECT_THAT(names({}), ElementsAre("11.html"));
  EXPECT_THAT(concerns, ElementsAre(HasSubstr("--gradebook")));
  EXPECT_THAT(names({.gradebook = folder_ / "sheet.csv"}),
              ElementsAre("Bo 2 Li_12_assignsubmission_file_feedback.html",
                          "Cy_13_assignsubmission_file_feedback.html"));
  EXPECT_THAT(concerns, IsEmpty());
}

TEST_F(Downloads, ReadsGradescopesListWithAnyLineEndsButNotAnEmptyOne) {
  const auto with = [&](const std::string& list) {
    return outline(
        read_both({{"submission_metadata.yml", list}, {"submission_1/01-copy.cu", code("a")}}));
  };
  for (const char* end : {"\r", "\r\n"})
    EXPECT_EQ(with(fmt::format("---{0}submission_1:{0}  :submitters:{0}  - :sid: '7'{0}", end)),
              "7=a");
  EXPECT_THAT([&] { with(""); }, ThrowsMessage<Error>(HasSubstr("names no student")));
}

TEST_F(Downloads, ReadsBlackboard) {
  const Intake intake = read_both({
      {"Lab_2_a_ok_attempt_2026-03-02-14-05-59.txt", "Name: Ada (Addy) Okafor (a_ok)\r\n"},
      {"Lab_2_a_ok_attempt_2026-03-02-14-05-59_01-copy.cu", code("old")},
      {"Lab_2_a_ok_attempt_2026-03-02-14-05-59_02-sum-2.cu", code("only", "sum_all")},
      {"Lab_2_a_ok_attempt_2026-03-09-23-58-01_final.cu", code("new")},
      {"Lab_2_b_c_attempt_2026-03-01-10-00-00_01-copy.cu", code("old")},
      {"Lab_2_b_c_attempt_2026-03-03-10-00-00_lab.zip", "not a zip"},
  });
  EXPECT_EQ(intake.platform, Platform::blackboard);
  EXPECT_EQ(outline(intake), "a_ok=new b_c=?");
  EXPECT_EQ(outline(intake, "02-sum-2"), "a_ok=only b_c=?");
  EXPECT_EQ(intake.students[0].name, "Ada (Addy) Okafor");
  EXPECT_THAT(intake.students[0].notes, Contains(HasSubstr("earlier attempt")));
}

TEST_F(Downloads, DoesNotGuessWhereABlackboardUserNameStarts) {
  const auto with = [&](const std::vector<std::string>& heads) {
    Files files;
    for (const std::string& head : heads)
      files.emplace_back(head + "_attempt_2026-03-02-14-05-59_01-copy.cu", code("a"));
    return outline(read_both(files));
  };
  EXPECT_EQ(with({"Lab_2_ada"}), "ada=a");
  EXPECT_EQ(with({"CUDA_lab_ada", "CUDA_lab_bob"}), "ada=a bob=a");
  EXPECT_THAT([&] { with({"Lab 2_j_nunez"}); },
              ThrowsMessage<Error>(HasSubstr("nunez, or j_nunez")));
  known_ = {"jnunez", "ada"};
  EXPECT_EQ(with({"Lab_2_j_nunez"}), "j_nunez=a");
  EXPECT_EQ(with({"Lab_j_li", "Lab_j_nunez"}), "j_li=a j_nunez=a");
  EXPECT_EQ(with({"CUDA_lab_ada"}), "ada=a");
  known_.insert("nunez");
  EXPECT_THROW(with({"Lab_2_j_nunez"}), Error);
}

TEST_F(Downloads, ReadsBlackboardsTimesInTheAssignmentsZone) {
  const auto in_utc = [&](const std::string& time) {
    const Intake intake = read_both({{"Lab_ada_attempt_" + time + "_01-copy.cu", code("a")}});
    return fmt::format("{:%d %H:%M}",
                       fmt::gmtime(intake.students.at(0).submitted->time_since_epoch().count()));
  };
  zone_.offset = -5h;
  EXPECT_EQ(in_utc("2026-03-09-23-58-01"), "10 04:58");
  zone_.name = "America/New_York";
  EXPECT_EQ(in_utc("2026-03-08-01-30-00"), "08 06:30");
  EXPECT_EQ(in_utc("2026-03-08-03-30-00"), "08 07:30");
  EXPECT_EQ(in_utc("2026-11-01-01-30-00"), "01 05:30");
  EXPECT_EQ(in_utc("2026-11-01-02-30-00"), "01 07:30");
  zone_.name = "America/Gotham";
  EXPECT_THAT([&] { read("class"); }, ThrowsMessage<Error>(HasSubstr("America/Gotham")));
}

TEST_F(Downloads, ReadsBlackboardInAnyLanguage) {
  for (const auto& [word, receipt] : Files{{"intento", "Nombre: Ada Okafor (a_ok)\n"},
                                           {"Tentative", "\xEF\xBB\xBFNom : Ada Okafor (a_ok)\r"},
                                           {"lần thử", "Tên: Ada Okafor (a_ok)"},
                                           {"尝试", "姓名：Ada Okafor（a_ok）\r\n"}}) {
    const std::string attempt = '_' + word + "_2026-03-02-14-05-59";
    const Intake intake =
        read_both({{"TP_2_a_ok" + attempt + ".txt", receipt},
                   {"TP_2_a_ok" + attempt + "_old_copy_2025-01-01-00-00-00_x.cu", code("a")},
                   {"TP_2_2026001" + attempt + "_lab.zip", archived({{"01-copy.cu", code("b")}})}});
    EXPECT_EQ(intake.platform, Platform::blackboard) << word;
    EXPECT_EQ(outline(intake), "2026001=b a_ok=a");
    EXPECT_EQ(intake.students.back().name, "Ada Okafor");
  }
}

TEST_F(Downloads, DoesNotSettleForLessWhileABetterFileCannotBeRead) {
  const std::string huge((4 << 20) + 1, ' ');
  const Intake intake = read_both({{"a_1_11_01-copy.cu", code("early")},
                                   {"a_1_12_01-copy-1.cu", huge},
                                   {"b_2_21_lab.rar", "Rar!"},
                                   {"b_2_22_01-copy.cu", code("stub")},
                                   {"c_3_31_01-copy.cu", code("early")},
                                   {"c_3_32_final.7z", "7z"},
                                   {"d_4_41_01-copy.cu", huge},
                                   {"d_4_42_01-copy-1.cu", code("late") + huge.substr(2 << 20)}});
  EXPECT_EQ(outline(intake), "1=? 2=? 3=? 4=late");
}

TEST_F(Downloads, ALaterAttemptThatAddsNothingCostsNothing) {
  const std::string first = "_attempt_2026-03-01-10-00-00_";
  const std::string later = "_attempt_2026-03-09-10-00-00_";
  const Intake intake = read_both({
      {"Lab_again" + first + "01-copy.cu", code("a")},
      {"Lab_again" + later + "01-copy.cu", code("a")},
      {"Lab_helper" + first + "01-copy.cu", code("h")},
      {"Lab_helper" + later + "02-sum-2.cu", code("helper") + code("own", "sum_all")},
      {"Lab_other" + first + "02-sum-2.cu", code("o", "sum_all")},
      {"Lab_other" + later + "01-copy.cu", code("stub")},
      {"Lab_pair" + first + "02-sum-2.cu", code("p") + code("own", "sum_all")},
      {"Lab_pair" + later + "01-copy.cu", code("stub")},
      {"Lab_stub" + first + "01-copy.cu", code("s")},
      {"Lab_stub" + later + "01-copy.cu", code("stub")},
  });
  EXPECT_EQ(outline(intake), "again=a helper=h other=stub pair=p stub=s");
  for (const std::size_t on_time : {0, 2, 3, 4})
    EXPECT_LT(intake.students[on_time].submitted, intake.students[1].submitted) << on_time;
}

TEST_F(Downloads, ReadsGradescope) {
  const Intake intake = read_both({
      {"assignment_1_export/submission_metadata.yml", R"(---
submission_11:
  :submitters:
  - :name: Ada Okafor
    :sid: '007'
    :email: ada@example.edu
  - :name: "Jos\u00e9"
    :sid:
    :email: jose@example.edu
  :created_at: 2026-03-02 14:05:59.250000000 -08:00
  :history:
  - :created_at: 2026-03-01 00:00:00.000000000 Z
submission_12:
  :submitters:
  - :name: Ada Okafor
    :sid: '007'
    :email: ada@example.edu
  :created_at: 2026-03-02 20:00:00.000000000 Z
)"},
      {"assignment_1_export/submission_11/01-copy.cu", code("team")},
      {"assignment_1_export/submission_12/01-copy.cu", code("earlier")},
      {"assignment_1_export/submission_13/01-copy.cu", code("nobody")},
  });
  EXPECT_EQ(intake.platform, Platform::gradescope);
  EXPECT_EQ(outline(intake), "007=team jose@example.edu=team");
  for (const Submission& member : intake.students) EXPECT_EQ(member.team, "submission_11");
  EXPECT_THAT(intake.students[0].other_ids, ElementsAre("ada@example.edu"));
  EXPECT_EQ(intake.students[1].name, "José");
  EXPECT_TRUE(intake.students[0].submitted ==
              std::chrono::sys_days(2026y / 3 / 2) + 22h + 5min + 59s);
  EXPECT_THAT(intake.unmatched, ElementsAre(HasSubstr("submission_13")));
}

TEST_F(Downloads, ListsWhatCannotBeReadAndGoesOn) {
  const Files answer{{"01-copy.cu", code("x")}};
  const std::string whole = archived(answer);
  std::string deep = whole;
  for (int level = 0; level < 3; ++level) deep = archived({{"in.zip", deep}});
  put(folder_.path(), {{"outside.cu", code("outside")}});
  const std::string link = "-> " + (folder_ / "outside.cu").string();
  const Intake intake = read_both({
      {"a/cut.zip", whole.substr(0, whole.size() / 2)},
      {"b/deep.zip", deep},
      {"c/locked.zip", archived(answer, ".zip", "secret")},
      {"d/01-copy.cu", std::string((4 << 20) + 1, ' ')},
      {"e/01-copy.cu", link},
      {"f/link.tar", archived({{"01-copy.cu", link}}, ".tar")},
      {"g/up.zip", archived({{"../../../01-copy.cu", code("up")}})},
      {"h/many.zip", archived(Files(20'001, {".git/", ""}))},
      {"i/lab.rar", "Rar!"},
      {"j/01-copy.cu", code("fine")},
      {"j/data.zip", ""},
  });
  EXPECT_EQ(outline(intake), "a=? b=? c=? d=? e=? f=? g=? h=? i=? j=fine");
  EXPECT_THAT(intake.unmatched,
              ElementsAre(HasSubstr("damaged"), HasSubstr("nested"), HasSubstr("encrypted"),
                          HasSubstr("larger than 4 MiB"), HasSubstr("link"), HasSubstr("link"),
                          HasSubstr("leads out"), HasSubstr("more files"),
                          HasSubstr("only zip and tar"), HasSubstr("data.zip (j)")));
}

TEST_F(Downloads, RefusesADownloadThatIsCutShortOrEmpty) {
  const std::string whole = archived({{"a/01-copy.cu", code("a")}, {"b/01-copy.cu", code("b")}});
  put(folder_.path(), {{"cut.zip", whole.substr(0, whole.size() - 30)}, {"empty/", ""}});
  EXPECT_THAT([&] { read("cut.zip"); }, ThrowsMessage<Error>(HasSubstr("damaged")));
  EXPECT_THAT([&] { read("empty"); }, ThrowsMessage<Error>(HasSubstr("holds none")));
  EXPECT_THAT([&] { read("absent"); }, ThrowsMessage<Error>(HasSubstr("no such")));
}

TEST_F(Downloads, MakesIdsSafeWithoutCollisions) {
  Files files;
  for (const char* id : {"ada", "Ada", "a da", "a_da", "-a", "\x1b[2J", "\x1c[2J", "é", "è"})
    files.emplace_back(std::string(id) + "/01-copy.cu", code("x"));
  std::set<std::string> names;
  for (const Submission& student : read_both(files).students) {
    EXPECT_THAT(student.file_name, testing::MatchesRegex("[a-z0-9_][-a-z0-9_.+]*"));
    EXPECT_EQ(student.id.find('\x1b'), std::string::npos);
    names.insert(student.file_name);
  }
  EXPECT_EQ(names.size(), files.size());
}

TEST_F(Downloads, LeavesOutAWorkFolderAmongTheStudents) {
  put(folder_ / "class", {{"ada/01-copy.cu", code("a")}});
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(outline(read_submissions(folder_ / "class", lessons_, folder_ / "class/out/work")),
              "ada=a");
}

TEST_F(Downloads, AZipAppearsWholeOrNotAtAll) {
  const fs::path zip = folder_ / "out/a.zip";
  put(folder_.path(), {{"out/a.zip", "earlier"}});
  ZipWriter(zip).add("dropped", "text");
  EXPECT_EQ(read_file(zip), "earlier");
  EXPECT_EQ(std::distance(fs::directory_iterator(zip.parent_path()), {}), 1);

  ZipWriter writer(zip);
  writer.add("núñez/run", "text", 0755);
  writer.finish();
  ArchiveAllowance allowance{.bytes = 6};
  for (const bool allowed : {true, false}) {
    ArchiveReader reader(zip, allowance);
    EXPECT_EQ(reader.next().value().name, "núñez/run");
    if (allowed) {
      EXPECT_EQ(reader.read(4), "text");
    } else {
      EXPECT_THAT([&] { reader.read(4); }, ThrowsMessage<Error>(HasSubstr("more than the limit")));
    }
  }
}

TEST_F(Downloads, AnAnswerBringsTheFilesThatItIncludes) {
  const std::string answer = code("a") + "#include \"lib/tile.h\"\n";
  const auto own = [](const Submission& student) {
    return kept_own_files(student.files.at("01-copy").path);
  };
  const Intake folders = read_both({{"ada/src/01-copy.cu", answer},
                                    {"ada/src/lib/tile.h", "right"},
                                    {"ada/old/lib/tile.h", "wrong"},
                                    {"bob/01-copy.cu", answer},
                                    {"cy/01-copy.cu", answer},
                                    {"cy/lib/tile.h", "-> ../../ada/src/lib/tile.h"}});
  EXPECT_EQ(outline(folders), "ada=a bob=a cy=?");
  EXPECT_EQ(own(folders.students[0]), (OwnFiles{{"lib/tile.h", "right"}}));
  EXPECT_THAT(own(folders.students[1]), IsEmpty());

  const Intake canvas = read_both({{"ada_4821_700001_01-copy.cu", answer},
                                   {"ada_4821_700002_tile.h", "first"},
                                   {"ada_4821_700009_tile-1.h", "second"}});
  EXPECT_EQ(own(canvas.students.at(0)), (OwnFiles{{"lib/tile.h", "second"}}));

  put(folder_ / "upload",
      {{"answers.zip", archived({{"01-copy.cu", answer}, {"lib/tile.h", "sent"}})}});
  EXPECT_EQ(own(read_upload(folder_ / "upload", lessons_, folder_ / "work")),
            (OwnFiles{{"lib/tile.h", "sent"}}));
}

TEST_F(Downloads, APackIsReadBack) {
  put(folder_.path(), {{"course/exercises/01-copy.cu", code("stub")}, {"class/ada/", ""}});
  const fs::path zip = folder_ / "class/ada/answers.zip";
  const Pack first = pack_answers(lessons_, zip);
  EXPECT_TRUE(first.files.at(0).untouched);
  EXPECT_THAT(first.missing, ElementsAre("exercises/02-sum-2.cu"));

  write_file(lessons_[0].exercise(), code("solved"));
  const Pack second = pack_answers(lessons_, zip);
  EXPECT_FALSE(second.files.at(0).untouched);
  EXPECT_EQ(second.files.at(0).sha256, sha256(code("solved")));
  const Intake intake = read("class");
  EXPECT_EQ(outline(intake), "ada=solved");
  EXPECT_THAT(intake.students[0].notes, IsEmpty());
}

TEST_F(Downloads, APackReplacesOnlyAnUnchangedPackOfFormat1) {
  put(folder_.path(), {{"course/exercises/01-copy.cu", code("a")}});
  const fs::path zip = folder_ / "answers.zip";
  const Files earlier{{"exercises/01-copy.cu", "abc"},
                      {"warplab-receipt.json", R"({"format": 1, "sha256": {"exercises/01-copy.cu":
"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}})"}};
  Files with_report = earlier;
  with_report.emplace_back("report.pdf", "%PDF");
  for (const std::string& other :
       {std::string("notes"), archived({earlier[0]}), archived(with_report)}) {
    write_file(zip, other);
    EXPECT_THAT([&] { pack_answers(lessons_, zip); }, ThrowsMessage<Error>(HasSubstr("--out")));
    EXPECT_EQ(read_file(zip), other);
  }
  write_file(zip, archived(earlier));
  EXPECT_EQ(pack_answers(lessons_, zip).files.size(), 1U);
}

TEST(Csv, ReadsBackWhatItWrote) {
  const auto property = [] {
    using Cells = std::vector<std::string>;
    const auto cell =
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("a1 ,;\t\"\r\n\xC3")));
    const auto rows = *rc::gen::resize(8, rc::gen::container<std::vector<Cells>>(
                                              rc::gen::nonEmpty(rc::gen::container<Cells>(cell))));
    const char separator = *rc::gen::element(',', ';', '\t');
    std::string text(utf8_bom);
    for (const Cells& row : rows) text += csv_row(row, separator);
    std::vector<Cells> found;
    for (const CsvRow& row : read_csv(text, separator)) {
      found.emplace_back();
      for (const CsvCell& one : row.cells) {
        found.back().push_back(one.text.substr(one.text.starts_with('\'') ? 1 : 0));
        RC_ASSERT(text.substr(one.begin, one.end - one.begin) == csv_cell(one.text, separator));
      }
    }
    RC_ASSERT(found == rows);
  };
  rc::detail::TestParams seeded;
  seeded.seed = 1;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, seeded);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << result;
}

TEST(Csv, AFormulaStaysText) {
  EXPECT_EQ(csv_row({"=1+1", "+1", "-1+1", "@A1", " =1", "a;=1", "-1.5", "a-b"}),
            "'=1+1,'+1,'-1+1,'@A1,' =1,\"a;=1\",-1.5,a-b\r\n");
}

}  // namespace
}  // namespace warplab::intake_tests
