#include "packaging/containers.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace warplab {
namespace {

constexpr std::uint64_t mib_beside_a_check = 64;
constexpr int core_seconds_for_each_lesson = 60;
constexpr int ten_minutes = 600;

/// With one lesson's to spare.
int core_seconds(const Assignment& assignment) {
  return core_seconds_for_each_lesson * (static_cast<int>(assignment.lessons.size()) + 1);
}

}  // namespace

std::uint64_t container_mib(const Lesson& lesson) {
  return (memory_to_check(lesson.timed_mib << 20) >> 20) + mib_beside_a_check;
}

Container gradescope_container(const Assignment& assignment) {
  // Each size is twice the last, and the time goes in steps of ten minutes.
  constexpr double most_cores = 4;
  constexpr int most_steps = 4;
  Container container{0.5, 768};
  while (container.cores < most_cores && !lessons_too_large(assignment, container).empty())
    container = {2 * container.cores, 2 * container.memory_mib};
  const double steps = std::ceil(core_seconds(assignment) / container.cores / ten_minutes);
  container.seconds = ten_minutes * std::min(static_cast<int>(steps), most_steps);
  return container;
}

Container prairielearn_container(const Assignment& assignment) {
  return {0.9, 2048, std::min(core_seconds(assignment), ten_minutes)};
}

std::vector<Lesson> lessons_too_large(const Assignment& assignment, const Container& container) {
  std::vector<Lesson> lessons;
  std::ranges::copy_if(assignment.lessons, std::back_inserter(lessons), [&](const Lesson& lesson) {
    return container_mib(lesson) > container.memory_mib;
  });
  return lessons;
}

}  // namespace warplab
