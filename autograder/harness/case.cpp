#include "harness/case.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace warplab {

Stage Case::stage() const {
  if (group == Group::large) return Stage::large;
  if (group == Group::correct_on_gpu) return Stage::gpu;
  return group == Group::bandwidth ? Stage::timing : Stage::small;
}

std::string Case::name() const {
  return fmt::format("{}{}", again ? "again_" : timed ? "timed_" : "", fmt::join(size, "x"));
}

std::vector<Case> cases_of(const Lesson& lesson, Group group) {
  std::vector<Case> cases;
  const auto add = [&](const std::vector<Size>& sizes, const Case& pattern) {
    for (const Size& size : sizes) cases.emplace_back(pattern).size = size;
  };
  const auto is_one_of = [&](std::initializer_list<Group> groups) {
    return std::ranges::count(groups, group) != 0;
  };
  using enum Group;
  if (lesson.has_one_size) {
    if (is_one_of({correct, correct_on_gpu})) add(lesson.checked_sizes, {group});
    if (is_one_of({large, correct_on_gpu}))
      add(lesson.sampled_sizes, {.group = group, .large = true});
    return cases;
  }
  if (group == efficient) add(lesson.budget_sizes, {group});
  if (is_one_of({correct, safe, correct_on_gpu})) add(lesson.checked_sizes, {group});
  if (is_one_of({large, correct_on_gpu}))
    add(lesson.sampled_sizes, {.group = group, .large = true});
  if (is_one_of({large, bandwidth})) {
    add({lesson.timed_size}, {.group = group, .large = true, .timed = true});
    add(lesson.also_timed, {.group = group, .large = true, .timed = true});
  }
  if (!is_one_of({efficient, bandwidth}))
    add({lesson.budget_sizes.front()}, {.group = group, .again = true});
  return cases;
}

bool is_costed(const Case& which, const Lesson& lesson) {
  return which.stage() == Stage::small && !which.again &&
         std::ranges::count(lesson.budget_sizes, which.size) != 0;
}

std::ostream& operator<<(std::ostream& stream, const Case& which) {
  return stream << which.name();
}

}  // namespace warplab
