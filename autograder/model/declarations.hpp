#pragma once

#include <string>
#include <vector>

/// Names that the compiler drops, read off the lines of a source file. This is no parser: it knows
/// plain declarations, and gives nothing for the rest. Lines count from 1.
namespace warplab {

/// Of the function whose declaration starts at `line`. A name that cannot be told is empty.
std::vector<std::string> parameter_names(const std::vector<std::string>& source, int line,
                                         const std::string& function);

/// The array that `line` indexes and that its function declares for each thread, if there is just
/// one.
std::string local_array_used(const std::vector<std::string>& source, int line);

}  // namespace warplab
