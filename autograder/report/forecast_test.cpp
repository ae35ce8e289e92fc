// How a forecast and the kernels' profiles are shown.
#include <gmock/gmock.h>

#include "explain/explanation_page.hpp"
#include "explain/explanation_text.hpp"
#include "model/figures.hpp"
#include "model/text.hpp"
#include "report/check_page.hpp"
#include "report/check_text.hpp"
#include "report/columns.hpp"
#include "report/forecast_text.hpp"
#include "report/kernel_pictures.hpp"

namespace warplab {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A kernel that finds a quarter of its loads in L1, and half of the rest in L2.
KernelProfile kernel_of(const std::string& name, double milliseconds) {
  const SourceLine where{"a.cu", 2};
  return {.name = name,
          .where = {"a.cu", 1},
          .launches = 3,
          .grid = {2048, 256},
          .block = {32, 8},
          .registers = 72,
          .shared_bytes = 4224,
          .occupancy = 0.375,
          .occupancy_limit = OccupancyLimit::registers,
          .bytes = {.requested = {400'000'000, 100'000'000},
                    .l1 = {800'000'000, 100'000'000},
                    .l2 = {600'000'000, 100'000'000},
                    .dram = {300'000'000, 100'000'000},
                    .shared = {2'000'000'000, 250'000'000}},
          .flops = 800'000'000,
          .instructions = 12'345'678,
          .active_lanes = 31.5,
          .forecast_ms = milliseconds,
          .busy = {0.64, 0.3, 0.12, 0, 0.08},
          .reason = "Too few loads are in flight.",
          .limit_line = where,
          .advice = {{.kind = Kind::few_bytes_in_flight,
                      .where = where,
                      .message = "each thread waits for one load",
                      .suggestion = "Load four.",
                      .advice = true}}};
}

LessonResult forecast_result() {
  LessonResult result{.file = "a.cu",
                      .forecast = Forecast{"NVIDIA H200",
                                           0.64,
                                           0.59,
                                           0.69,
                                           0.9,
                                           Limit::latency,
                                           "Too few loads are in flight.",
                                           {"a.cu", 2},
                                           "at n = 8"},
                      .kernels = {kernel_of("tile<32>", 0.18)},
                      .roofs = Roofs{"NVIDIA H200", 4000, 60000}};
  for (CheckResult& check : result.checks) check.status = Status::pass;
  result[Check::bandwidth].status = Status::unmeasured;
  return result;
}

/// With one space between words, after seeing that it fits a terminal.
std::string words_of(const std::string& text) {
  std::string words;
  for (const std::string& line : split(text, '\n')) {
    EXPECT_LE(columns_of(line), terminal_columns) << line;
    for (const std::string& word : split(line, ' ')) words += word.empty() ? "" : word + ' ';
  }
  return words;
}

std::string checked(const LessonResult& result) {
  return words_of(check_text(result, {}, [](const Finding&) { return std::string(); }));
}

TEST(ForecastText, GivesTheShareTheThresholdTheLimitAndTheProfile) {
  EXPECT_THAT(
      checked(forecast_result()),
      AllOf(HasSubstr("forecast fail an estimate: about 0.64 (0.59 to 0.69) of cudaMemcpy on the "
                      "H200, and 0.90 is needed"),
            HasSubstr("limited by latency (estimate) a.cu:2 Too few loads"),
            HasSubstr("about 180 us in 3 launches"), HasSubstr("grid 2048 x 256, block 32 x 8"),
            HasSubstr("38%, limited by registers"), HasSubstr("L2 700 MB, DRAM 400 MB"),
            Not(HasSubstr("Load four"))));
}

TEST(ForecastText, GivesWayToAMeasurementOnItsGpuAndExplainsAFailure) {
  LessonResult result = forecast_result();
  result.gpu = "NVIDIA H200";
  result.bandwidth = {.share = 0.95, .threshold = 0.9};
  EXPECT_THAT(checked(result), AllOf(Not(HasSubstr("0.64")), Not(HasSubstr("Too few loads"))));
  result.bandwidth->share = 0.6;
  EXPECT_THAT(checked(result), AllOf(Not(HasSubstr("0.64")), HasSubstr("Too few loads")));
  result.gpu = "Another";
  EXPECT_THAT(checked(result), HasSubstr("about 0.64"));
}

TEST(ForecastText, NeverRoundsAMissUpToTheThreshold) {
  EXPECT_EQ(share_text({"Card", 0.85, 0.8, 0.898, 0.9}),
            "about 0.85 (0.800 to 0.898) on the Card, and 0.900 is needed");
}

TEST(ProfileText, StaysShortForFiftyKernels) {
  Explanation explanation{.roofs = Roofs{"Card", 4000, 60000}};
  for (int number = 1; number <= 50; ++number) {
    explanation.kernels.push_back(
        kernel_of(fmt::format("é\x1b{}<{}>", std::string(90, 'k'), number), number * 100));
  }
  const std::string text = explanation_text(explanation, {});
  EXPECT_LT(std::ranges::count(text, '\n'), 160);
  EXPECT_THAT(words_of(text), AllOf(HasSubstr("k<31> 3 3.10 s"), Not(HasSubstr("<30>")),
                                    HasSubstr("30 shorter"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(text.find("Load four."), text.rfind("Load four."));
  EXPECT_THAT(text, HasSubstr("Load four."));
}

TEST(KernelPictures, GiveHitRatesAndThePointUnderTheRoof) {
  KernelProfile kernel = kernel_of("k", 0.2);
  const Json chart = memory_chart_values(kernel);
  EXPECT_EQ(chart["l1_hits"], "Load Hit Rate 25%");
  EXPECT_EQ(chart["l2_hits"], "Load Hit Rate 50%");
  EXPECT_EQ(chart["to_dram"]["read"]["bytes"], "300 MB");
  EXPECT_EQ(chart["dram_speed"], "2 TB/s");

  const Roofs roofs{"Card", 4000, 60000};
  const Json point = roofline_values(kernel, roofs)["point"];
  EXPECT_EQ(point["intensity"], "2");
  EXPECT_EQ(point["reached"], "4 TFLOP/s");
  EXPECT_EQ(point["of_roof"], "50%");
  kernel.flops = 0;
  EXPECT_FALSE(roofline_values(kernel, roofs).contains("point"));
}

TEST(KernelPictures, HoldNoNumberThatIsNotFinite) {
  KernelProfile in_cache = kernel_of("cached", 0.2);
  in_cache.bytes.dram = {};
  const std::string page = explanation_page(
      {.kernels = {{.name = "empty"}, in_cache}, .roofs = Roofs{"Card", 4000, 60000}}, {"a.cu"});
  EXPECT_THAT(page, AllOf(HasSubstr("moves no bytes of DRAM"),
                          Not(testing::ContainsRegex("[^a-z](nan|inf)[^a-z]"))));
}

TEST(CheckPage, ShowsEachLessonWithAnchorsOfItsOwnAndTextAsText) {
  const std::string markup = "<i>&";
  LessonResult result = forecast_result();
  result.forecast->gpu = result.forecast->reason = result.forecast->setting = markup;
  result.roofs->gpu = result.kernels[0].name = result.kernels[0].reason = result.printed = markup;
  const std::string page = check_page({result, forecast_result()}, {markup, "Second"});
  EXPECT_THAT(page, AllOf(HasSubstr("<code>&lt;i&gt;&amp;</code>"), Not(HasSubstr("<i>")),
                          HasSubstr("an estimate: about 0.64"), HasSubstr("Memory Chart"),
                          HasSubstr("Roofline"), HasSubstr("<h1>Second")));
  EXPECT_EQ(page.find(R"(id="f1-2")"), page.rfind(R"(id="f1-2")"));
  EXPECT_THAT(page, AllOf(HasSubstr(R"(id="f1-2")"), HasSubstr(R"(href="#f1-2")")));
}

TEST(CheckPage, MapsTheWrongElements) {
  LessonResult result{.file = "a.cu"};
  const WrongMap map{"<i>", {10, 5}, "", "n = 5", 2, 2, {0, 0.5, 0, 1}, {0, 0, 0, 1}};
  result[Check::correct].findings = {{.kind = Kind::wrong_output, .message = "wrong", .map = map}};
  EXPECT_THAT(
      check_page({result}, {""}),
      AllOf(
          HasSubstr(
              R"(class="wrong" style="opacity: 0.65" title="row 0 to 2, column 5 to 9: 50% wrong")"),
          HasSubstr(R"(class="unwritten" style="opacity: 1.00" title="row 3 to 4, column 5)"),
          Not(HasSubstr("<i>"))));
}

TEST(Figures, HaveThreeDigits) {
  EXPECT_EQ(bytes_text(0), "0 B");
  EXPECT_EQ(bytes_text(999'700), "1 MB");
  EXPECT_EQ(scaled_text(12'345'678), "12.3 M");
  EXPECT_EQ(duration_text(0.9997), "1 ms");
  EXPECT_EQ(duration_text(0.0042), "4.2 us");
}

}  // namespace
}  // namespace warplab
