#pragma once

#include <cstdint>
#include <vector>

#include "course/assignment.hpp"

/// What an assignment needs of a platform's machines.
namespace warplab {

struct Container {
  double cores = 0;
  std::uint64_t memory_mib = 0;
  int seconds = 0;  ///< For one upload.
};

/// What a container must have for one check of that lesson.
std::uint64_t container_mib(const Lesson& lesson);

/// The smallest of Gradescope's that will do, or else the largest.
Container gradescope_container(const Assignment& assignment);

/// A question can choose only its time.
Container prairielearn_container(const Assignment& assignment);

std::vector<Lesson> lessons_too_large(const Assignment& assignment, const Container& container);

}  // namespace warplab
