#pragma once

#include <string>
#include <vector>

#include "model/json.hpp"
#include "model/result.hpp"

namespace warplab {

/// One self-contained page: each answer's verdict, findings and kernels, beside its shaded source.
/// It reads the files that the results name, so it is for the user's own.
std::string check_page(const std::vector<LessonResult>& results,
                       const std::vector<std::string>& headings);

/// The rows of a table of the five checks, and of the forecast if that is shown.
Json verdict_values(const LessonResult& result);

}  // namespace warplab
