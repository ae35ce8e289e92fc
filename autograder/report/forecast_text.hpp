#pragma once

#include <string>
#include <string_view>

#include "model/result.hpp"
#include "report/terminal.hpp"

/// A forecast in words, which always say that it is an estimate.
namespace warplab {

/// "H200" for "NVIDIA H200".
std::string_view short_gpu(std::string_view gpu);

/// "about 0.64 (0.59 to 0.69) on the H200, and 0.90 is needed".
std::string share_text(const Forecast& forecast);

/// The same, after "an estimate:", and with what the share is of.
std::string forecast_summary(const Forecast& forecast);

Tone tone_of(Forecast::Verdict verdict);

/// False where there is none, or where its GPU has given a measurement.
bool shows_forecast(const LessonResult& result);

/// Whether the model's limit is worth reading: with a forecast, or to explain a measured failure.
bool shows_limit(const LessonResult& result);

/// "limited by latency".
std::string limit_title(Limit limit);

/// A limit, laid out as a finding is: its line, and the reason.
std::string limit_text(Limit limit, const SourceLine& where, std::string_view reason, Style style);

}  // namespace warplab
