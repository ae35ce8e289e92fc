#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "course/lesson.hpp"

namespace warplab {

/// Checks that run side by side, and the part of the machine that each gets.
struct Workers {
  int count = 1;
  int threads = 0;                 ///< 0 for one on each core.
  std::uint64_t memory_bytes = 0;  ///< 0 for what is free.
};

/// What one check takes of the lesson that needs the most.
std::uint64_t memory_to_check(const std::vector<Lesson>& lessons);

/// As many as are wanted, or as `free_bytes` hold. There is always one, so that a check can say
/// what it lacks.
Workers workers_that_fit(int wanted, int cores, std::uint64_t free_bytes, std::uint64_t bytes_each);

/// Says that there are fewer than were wanted. Empty if there are not.
std::string cut_text(int wanted, const Workers& workers);

}  // namespace warplab
