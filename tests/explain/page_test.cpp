// What `explain` shows: its page, and its text in a terminal.
#include <gmock/gmock.h>

#include "explain/explanation_page.hpp"
#include "explain/explanation_text.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/scratch_folder.hpp"
#include "report/bank_turns.hpp"
#include "report/lane_picture.hpp"
#include "report/mustache.hpp"

namespace warplab {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Lane i asks for `width` bytes at (i / sharers) * stride.
Example example_of(Space space, int width, int stride, int sharers, int cost, int ideal) {
  Example example{"block 0, warp 0", {space, Operation::load, width, all_lanes}, cost, ideal};
  for (int lane = 0; lane < warp_size; ++lane)
    example.request.addresses[lane] = static_cast<Address>(lane / sharers) * stride;
  return example;
}

LineCost line_of(const SourceLine& where, std::uint64_t requests) {
  return {where,
          Space::shared,
          Operation::load,
          {requests, 32 * requests, requests},
          true,
          example_of(Space::shared, 4, 128, 1, 32, 1)};
}

std::string filled(std::string_view source, const char* values) {
  const Mustache::Files files{{"page", source}, {"part", "[{{a}}]\n"}};
  return Mustache(files).render("page", Json::parse(values));
}

TEST(Templates, EscapeUnlessToldNotTo) {
  EXPECT_EQ(filled("{{a}} {{{a}}} {{>part}}", R"({"a": "<{{a}}"})"),
            "&lt;{{a}} <{{a}} [&lt;{{a}}]");
}

TEST(Templates, RepeatOrSkipSections) {
  EXPECT_EQ(filled("a\n  {{#b}}\n{{c}}{{d}}\n  {{/b}}\n{{#b.length}}e{{/b.length}}",
                   R"({"b": [{"c": 1}, {"c": 2, "d": 0}], "d": "x"})"),
            "a\n1x\n20\ne");
  for (const char* values :
       {"{}", R"({"a": 0})", R"({"a": ""})", R"({"a": []})", R"({"a": false})"})
    EXPECT_EQ(filled("{{#a}}yes{{/a}}{{^a}}no{{/a}}", values), "no") << values;
}

TEST(Templates, RefuseMistakes) {
  for (const char* source : {"{{b}}", "{{a", "{{#a}}", "{{/a}}", "{{#a}}{{/b}}", "{{>absent}}"})
    EXPECT_THROW(filled(source, R"({"a": 1})"), std::logic_error) << source;
}

class Page : public testing::Test {
 protected:
  [[nodiscard]] Outcome explain(const std::string& page) const {
    return run({{WARPLAB_PROGRAM, "explain", source, "--html", page}, folder.path()},
               std::chrono::seconds(300));
  }

  const ScratchFolder folder;
  const std::string source = folder / "<i>'&.cu";
};

TEST_F(Page, KeepsTheUsersTextAsText) {
  const std::string markup = "</script><i>\"'&\xff";
  write_file(source, "\xef\xbb\xbfone\r\n" + markup + "\r\n");
  const Finding finding{Kind::race, {source, 2}, markup, "`" + markup + "`", {source, 1}, markup};
  LineCost line = line_of({source, 2}, 1);
  line.worst.warp = markup;
  const std::string page = explanation_page({0, markup, {finding}, {line}, {markup}}, {source});
  EXPECT_THAT(page, HasSubstr("<code>one</code>"));
  EXPECT_THAT(page, HasSubstr("<code>&lt;/script&gt;&lt;i&gt;&quot;&#39;&amp;\uFFFD</code>"));
  EXPECT_THAT(page, AllOf(Not(HasSubstr("<i>")), Not(HasSubstr("\xff")), Not(HasSubstr("\r"))));
  EXPECT_EQ(page.find("</script>"), page.rfind("</script>"));
}

TEST_F(Page, ShadesByCostAndStatesItToo) {
  write_file(source, "cheap\ndear\n");
  EXPECT_THAT(
      explanation_page({.lines = {line_of({source, 1}, 1), line_of({source, 2}, 100)}}, {source}),
      AllOf(HasSubstr(R"(id="f0-1"><summary class="row shade1")"),
            HasSubstr(R"(id="f0-2"><summary class="row shade4")"),
            HasSubstr("3,200 wavefronts, 32.0&times; ideal")));
}

TEST_F(Page, ShowsOtherFilesOnlyAroundTheirCosts) {
  const std::string header = folder / "header.cuh";
  write_file(header, "far\nnear\n3\n4\ncostly\n");
  const Explanation explanation{.lines = {line_of({header, 5}, 1),
                                          line_of({"missing.cu", 2'000'000'000}, 1),
                                          line_of({}, 1)}};
  EXPECT_THAT(
      explanation_page(explanation, {source}),
      AllOf(HasSubstr("<code>near<"), Not(HasSubstr("<code>far<")), HasSubstr(">2000000000<")));
}

TEST_F(Page, IsWrittenBesideTheReport) {
  write_file(source, "int main() { return unknown; }");
  const Outcome outcome = explain("page.html");
  EXPECT_EQ(outcome.exit.code, 1);
  EXPECT_THAT(outcome.output, HasSubstr("does not build"));
  EXPECT_THAT(read_file(folder / "page.html"),
              AllOf(HasSubstr("does not build"), HasSubstr("return unknown;")));
}

TEST_F(Page, NeverOverwritesASource) {
  write_file(source, "source");
  write_file(folder / "header.cuh", "header");
  std::filesystem::create_symlink(source, folder / "soft.html");
  std::filesystem::create_hard_link(source, folder / "hard.html");
  for (const char* page : {source.c_str(), "soft.html", "hard.html", "header.cuh"}) {
    const Outcome outcome = explain(page);
    EXPECT_EQ(outcome.exit.code, 2);
    EXPECT_THAT(outcome.output, HasSubstr("would overwrite"));
  }
  EXPECT_EQ(read_file(source), "source");
  EXPECT_EQ(read_file(folder / "header.cuh"), "header");
}

TEST_F(Page, LosesNoReportIfItCannotBeWritten) {
  write_file(source, "int main() {}");
  const Outcome outcome = explain("no/such/folder.html");
  EXPECT_EQ(outcome.exit.code, 2);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("No faults."), HasSubstr("cannot write")));
}

TEST(CostTable, FitsEightyColumns) {
  const std::string table =
      cost_table({line_of({std::string(60, 'x') + ".cu", 1234}, 999'999'999)}, 1, {});
  EXPECT_THAT(table, HasSubstr("wavefronts"));
  EXPECT_THAT(split(table, '\n'), testing::Each(testing::SizeIs(testing::Le(terminal_columns))));
}

TEST(LanePicture, BlamesOnlyLanesOfOnePhase) {
  const Example strided = example_of(Space::shared, 16, 32, 1, 8, 4);
  EXPECT_THAT(phases_of(strided), ElementsAre(0xff, 0xff00, 0xff0000, 0xff000000));
  EXPECT_THAT(example_summary(strided), testing::StartsWith("2 lanes of one phase ask bank 0"));
  EXPECT_THAT(phases_of(example_of(Space::shared, 16, 16, 2, 2, 2)),
              ElementsAre(0xffff, 0xffff0000));
}

TEST(LanePicture, FollowsTheCostOfAnAtomic) {
  Example atomic = example_of(Space::shared, 4, 128, 16, 32, 1);
  atomic.request.operation = Operation::atomic;
  EXPECT_THAT(example_summary(atomic), testing::StartsWith("32 lanes update bank 0, so"));
  atomic.cost = 2;
  EXPECT_THAT(example_summary(atomic), testing::StartsWith("2 lanes update bank 0 at different"));
}

}  // namespace
}  // namespace warplab
