#include "course/speed_history.hpp"

#include <gmock/gmock.h>

namespace warplab {
namespace {

using testing::FieldsAre;

LessonResult forecast_at(double share, const std::string& gpu = "Card") {
  return {.forecast = Forecast{.gpu = gpu, .share = share},
          .kernels = {{.registers = 32, .occupancy = 1, .instructions = 1000}}};
}

TEST(SpeedHistory, KeepsTheLastVersionAndTheBest) {
  SpeedHistory history;
  note_speed(history, forecast_at(0.8), "a");
  EXPECT_FALSE(history.at(0).previous);
  note_speed(history, forecast_at(0.5), "b");
  note_speed(history, forecast_at(0.9), "c");
  note_speed(history, forecast_at(0.9), "c");
  note_speed(history, {}, "a version that is wrong");
  history = Json(history).get<SpeedHistory>();
  const SpeedSeries* series = series_ending_with(history, forecast_at(0.9));
  ASSERT_NE(series, nullptr);
  EXPECT_EQ(series->previous->share, 0.5);
  EXPECT_EQ(series->best_before, 0.8);
  EXPECT_EQ(series_ending_with(history, {}), nullptr);
}

TEST(SpeedHistory, KeepsGpusApartAndMeasurementsFromForecasts) {
  SpeedHistory history;
  note_speed(history, forecast_at(0.8), "a");
  note_speed(history, forecast_at(0.7, "Other"), "b");
  EXPECT_FALSE(series_ending_with(history, forecast_at(0.7, "Other"))->previous);

  LessonResult timed = forecast_at(0.6);
  timed.gpu = "Card";
  timed.bandwidth = {.share = 0.6};
  note_speed(history, timed, "c");
  EXPECT_TRUE(series_ending_with(history, timed)->measured);
  EXPECT_FALSE(series_ending_with(history, timed)->previous);
  EXPECT_EQ(series_ending_with(history, forecast_at(0.6))->previous->share, 0.8);
}

TEST(SpeedHistory, GivesTheCountsThatMovedMostAtOneSize) {
  SpeedHistory history;
  LessonResult result = forecast_at(0.5);
  note_speed(history, result, "a");
  result.kernels[0] = {.registers = 64, .occupancy = 0.75, .instructions = 250};
  note_speed(history, result, "b");
  const auto moved = [&](std::size_t most) {
    return moved_counts(*history[0].previous, history[0].latest, most);
  };
  EXPECT_THAT(moved(2), testing::ElementsAre(FieldsAre("instructions", 1000, 250),
                                             FieldsAre("registers", 32, 64)));
  EXPECT_EQ(moved(9).size(), 3);
  result.forecast->setting = "at another size";
  note_speed(history, result, "b");
  EXPECT_THAT(moved(9), testing::IsEmpty());
}

}  // namespace
}  // namespace warplab
