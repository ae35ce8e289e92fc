#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/json.hpp"
#include "model/result.hpp"

namespace warplab {

/// A platform that grades each upload as it comes.
enum class UploadPlatform : std::uint8_t { gradescope, prairielearn };

/// "gradescope" or "prairielearn". Throws an Error for any other text.
UploadPlatform upload_platform_named(const std::string& text);

struct UploadedLesson {
  std::string title;
  Score score;  ///< Of the checks that need no GPU, and of the forecast if that counts.
  std::string text;
  bool missing = false;
};

/// What a student is told of one upload.
struct UploadReport {
  std::vector<UploadedLesson> lessons;
  double bandwidth_points = 0;  ///< Which no platform's machine can measure.
  std::vector<std::string> notes;
  bool counts_forecast = false;
};

/// The platform's results.json. It is under 1 MiB, and all its text is marked as plain.
///
/// Unmeasured points count neither in a score nor in its maximum. PrairieLearn has one share for
/// the whole upload, so there any such point makes the upload "not gradable", at no cost.
Json upload_results(UploadPlatform platform, const UploadReport& report);

}  // namespace warplab
