#include <gmock/gmock.h>

#include "classroom/class_page.hpp"
#include "copies/made_class.hpp"
#include "course/own_files.hpp"

namespace warplab::made_class {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(MadeClass, HasItsCopiesFoundAndItsHonestStudentsLeftAlone) {
  const MadeClass made({"10", 100, 10, fitted_disguises, 3, 100});
  const std::vector<Copy> copies = find_copies(made.folder, made.lessons, made.intake);
  EXPECT_GE(made.judge(copies).copies_found, 9);
  EXPECT_LE(made.judge(copies).honest_flagged, 3);
  for (const Copy& copy : copies) {
    if (copy.kind == Copy::alike) {
      EXPECT_GT(copy.ptx_likeness.value_or(0), 0);
    }
  }
}

/// A class with no PTX, as when nothing compiles.
class Copies : public testing::Test {
 protected:
  void hand_in(const std::string& id, const std::string& source, const std::string& team = {}) {
    const std::filesystem::path file = scratch_ / std::to_string(intake_.students.size());
    write_file(file, source);
    intake_.students.push_back(
        {.id = id, .name = id, .team = team, .files = {{lessons_[0].name, {file}}}});
  }

  [[nodiscard]] std::vector<Copy> copies() const {
    return find_copies({scratch_.path()}, lessons_, intake_);
  }

  /// Such as `alike ["a"] ["b"]`.
  [[nodiscard]] std::vector<std::string> listed() const {
    std::vector<std::string> lines;
    for (const Json& copy : copies_json(copies())) {
      lines.push_back(
          fmt::format("{} {} {}", copy.at("kind").get<std::string>(), dump(copy.at("students")),
                      dump(copy.at(copy.at("solution").is_null() ? "others" : "solution"))));
    }
    return lines;
  }

  Course course_ = open_course(WARPLAB_SOURCE_DIR);
  std::vector<Lesson> lessons_{course_.lesson("10")};
  std::vector<std::string> written_ =
      alternatives_in(split(read_file(course_.root / "tests/copies/10-reduction.answers"), '\n'));
  ScratchFolder scratch_;
  Intake intake_;
};

TEST_F(Copies, OfEveryReferenceAreFoundAndNoStubIs) {
  for (const Lesson& lesson : course_.lessons) {
    lessons_ = {lesson};
    intake_ = {};
    const std::string stub = read_file(lesson.folder() / "stub.cu");
    hand_in("idle", stub);
    hand_in("idle too", stub);
    hand_in("renamer", renamed(stub));
    hand_in("copier", read_file(lesson.solution()));
    EXPECT_THAT(listed(),
                ElementsAre(fmt::format(R"(solution ["copier"] "solutions/{}.cu")", lesson.name)));
  }
}

TEST_F(Copies, OfASolutionAreFoundThoughTheWholeClassHasIt) {
  const std::string solution = renamed(without_comments(read_file(lessons_[0].solution())));
  for (std::size_t at = 0; at < 20; ++at)
    hand_in(std::to_string(at), solution + std::string(at, '\n'));
  EXPECT_THAT(listed(),
              testing::AllOf(testing::SizeIs(20), testing::Each(testing::StartsWith("solution"))));
}

TEST_F(Copies, ThatAreTheSameFileAreOneGroup) {
  for (const char* id : {"a", "b", "c"}) hand_in(id, written_[0]);
  hand_in("d", written_[1]);
  EXPECT_THAT(listed(), ElementsAre(R"(identical ["a","b","c"] [])"));
}

TEST_F(Copies, AreSoughtInAStudentsOwnHeaders) {
  for (const std::string& header : {written_[5], renamed(written_[5]), written_[0]}) {
    hand_in(std::to_string(intake_.students.size()), "#include \"mine.cuh\"\n");
    keep_own_files(intake_.students.back().files.begin()->second.path, {{"mine.cuh", header}});
  }
  EXPECT_THAT(listed(), ElementsAre(R"(alike ["0"] ["1"])"));
}

TEST_F(Copies, InARingAreOnlyConnected) {
  for (std::size_t at = 0; at < 4; ++at)
    hand_in(std::to_string(at), renamed(written_[5]) + std::string(at, '\n'));
  for (const std::size_t at : {0, 1, 2, 3, 4}) hand_in("honest" + std::to_string(at), written_[at]);
  EXPECT_THAT(listed(),
              ElementsAre(R"(alike ["0"] ["1"])", R"(alike ["0"] ["2"])", R"(alike ["0"] ["3"])"));
}

TEST_F(Copies, InALargeRingDoNotPassForACrowd) {
  Random random(1);
  for (const std::string& answer :
       honest_answers(course_.root / "tests/copies", lessons_[0].name, 60, random))
    hand_in(std::to_string(intake_.students.size()), answer);
  for (std::size_t at = 0; at < 8; ++at)
    hand_in("ring", disguised(written_[0], fitted_disguises, 1, random) + std::string(at, '\n'));
  const std::vector<std::string> cases = listed();
  EXPECT_THAT(cases, testing::Contains(HasSubstr("ring")).Times(testing::Ge(7)));
}

TEST_F(Copies, WithinATeamAreNone) {
  hand_in("a", written_[5], "red");
  hand_in("b", written_[5], "red");
  hand_in("c", renamed(written_[5]), "red");
  EXPECT_THAT(listed(), IsEmpty());
  hand_in("d", written_[5], "blue");
  EXPECT_THAT(listed(), testing::Contains(R"(identical ["a","b","d"] [])"));
}

TEST_F(Copies, AreNotSeenInEmptyOrBrokenFiles) {
  for (const char* source :
       {"", "", "/*", "\"\\", "'", "#", "if ) ( for", "\xFF\xFE", "++ =", "//"})
    hand_in(std::to_string(intake_.students.size()), source);
  EXPECT_THAT(listed(), IsEmpty());
}

TEST_F(Copies, AreShownMarkedAndAsText) {
  const std::string markup = "// </pre><script>alert('{{title}}')</script> \xFF\n";
  hand_in("<b>one", markup + written_[5]);
  hand_in("other", reformatted(renamed(written_[5])));
  const Assignment assignment{.lessons = lessons_};
  ClassPage page(assignment);
  page.show(copies());
  const std::string html = page.html({}, {}, "");
  EXPECT_THAT(html, HasSubstr("&lt;/pre&gt;&lt;script&gt;alert(&#39;{{title}}&#39;)"));
  EXPECT_THAT(html, Not(testing::AnyOf(HasSubstr("<script"), HasSubstr("<b>"), HasSubstr("\xFF"))));
  EXPECT_THAT(html, HasSubstr("<mark>cells[threadIdx.y][threadIdx.x] = acc.v</mark>"));
  EXPECT_THAT(html, HasSubstr("\n#include &quot;task.hpp&quot;\n"));
}

}  // namespace
}  // namespace warplab::made_class
