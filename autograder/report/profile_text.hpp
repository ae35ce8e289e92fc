#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/result.hpp"
#include "report/terminal.hpp"

/// The profile of each kernel, in Nsight Compute's words.
namespace warplab {

/// "100%, limited by threads".
std::string occupancy_text(const KernelProfile& kernel);

double busy_part(const KernelProfile& kernel, Limit unit);

double total_ms(const std::vector<KernelProfile>& kernels);

/// The `most` that take longest, in the order that they had.
std::vector<const KernelProfile*> longest_kernels(const std::vector<KernelProfile>& kernels,
                                                  std::size_t most);

/// For `check`, where the limit and the advice have their own places. Empty if there are no
/// kernels.
std::string profile_text(const LessonResult& result, Style style);

/// For `explain`: each kernel is followed by its limit and its advice.
std::string profile_text(const Explanation& explanation, Style style);

}  // namespace warplab
