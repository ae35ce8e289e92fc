#pragma once

#include <cstddef>
#include <filesystem>

#include "course/assignment.hpp"
#include "packaging/upload_results.hpp"
#include "process/child.hpp"
#include "process/sandbox.hpp"

/// What a platform's package does with each upload.
namespace warplab {

struct UploadJob {
  Deadline deadline;  ///< For all its answers together.
  UploadPlatform platform;
  std::filesystem::path files;
  std::filesystem::path results;  ///< Absolute.
  bool count_forecast = false;    ///< The forecast earns the points for bandwidth.
};

/// Writes results in which nothing is checked yet, and gives the best sandbox. Having none is an
/// Error, which the results explain, unless that is allowed.
Sandbox begin_upload(const UploadJob& upload, const Assignment& assignment, bool allow_no_sandbox);

/// Saves the results after each answer, so that whatever ends this program, they say how far it
/// came. Gives the number of answers.
std::size_t check_upload(const UploadJob& upload, const Assignment& assignment, Sandbox sandbox);

}  // namespace warplab
