#include <gmock/gmock.h>

#include "classroom/class_page.hpp"
#include "classroom/feedback_page.hpp"
#include "course/own_files.hpp"
#include "model/file.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

TEST(MarksPages, KeepEveryonesTextAsText) {
  const auto markup = [](const std::string& field) { return "<i x='\"'>{{title}}&" + field; };
  const auto expect_as_text = [](const std::string& page, const std::vector<std::string>& fields) {
    EXPECT_THAT(page, testing::Not(testing::HasSubstr("<i ")));
    for (const std::string& field : fields)
      EXPECT_THAT(page, testing::HasSubstr("&lt;i x=&#39;&quot;&#39;&gt;{{title}}&amp;" + field));
  };
  const ScratchFolder folder;
  write_file(folder / "a.cu", markup("source"));
  keep_own_files(folder / "a.cu", {{markup("path"), markup("header")}});
  const Assignment assignment{.title = markup("title"),
                              .lessons = {{.name = "a", .title = markup("lesson")}, {.name = "b"}},
                              .terms = {{"a", {.points = {1, 1, 1, 1}}}, {"b", {}}}};
  const Submission student{.id = markup("id"),
                           .name = markup("name"),
                           .file_name = markup(""),
                           .files = {{"a", {.original = markup("original")}}},
                           .missing = {{"b", {.reason = markup("reason")}}},
                           .notes = {markup("note")}};
  LessonResult result{
      .lesson = "a", .file = "a.cu", .printed = markup("printed"), .notes = {markup("size")}};
  result[Check::safe] = {Status::fail,
                         {{.kind = Kind::race,
                           .where = {"a.cu", 1},
                           .message = markup("message"),
                           .detail = markup("detail")}},
                         '`' + markup("summary") + '`'};
  const StudentMarks marks{
      .lessons = {{.result = result, .answer = Answer{"a", folder / "a.cu", ""}, .unchecked = true},
                  {}},
      .attention = {markup("attention")}};

  expect_as_text(feedback_page(marks, student, assignment),
                 {"title", "lesson", "name", "source", "message", "detail", "summary", "printed",
                  "original", "reason", "size", "path", "header"});
  ClassPage page(assignment);
  page.add(marks, student);
  expect_as_text(
      page.html({markup("concern")}, {markup("unmatched")}, markup("gpu")),
      {"title", "lesson", "name", "id", "note", "attention", "concern", "unmatched", "gpu"});
}

TEST(MarksPages, CountNoZeroForWorkThatIsStillToBeFound) {
  const Assignment assignment{.lessons = {{.name = "a"}}, .terms = {{"a", {.points = {0, 10}}}}};
  ClassPage page(assignment);
  page.add({.lessons = {{}}, .mark = 8}, {.id = "ada"});
  for (const char* id : {"b", "c", "d", "e"})
    page.add({.lessons = {{.undecided = true}}, .attention = {"Give `points`."}}, {.id = id});
  EXPECT_THAT(page.html({}, {}, ""),
              testing::AllOf(testing::HasSubstr("5 students"), testing::HasSubstr("the mean is 8 "),
                             testing::HasSubstr("<code>points</code>")));
  EXPECT_THAT(page.attention_lines(), testing::ElementsAre("b, c, d and 1 more: Give `points`."));
}

}  // namespace
}  // namespace warplab
