#include "harness/case.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "harness/session.hpp"

namespace warplab {

std::vector<Case> cases_for(Purpose purpose) {
  const Lesson& lesson = Session::current().lesson;
  std::vector<Case> cases;
  if (purpose != Purpose::bandwidth) {
    for (const Size& size :
         purpose == Purpose::efficient ? lesson.budget_sizes : lesson.checked_sizes)
      cases.push_back({purpose, size});
  }
  if (purpose == Purpose::safe || purpose == Purpose::correct_on_gpu) {
    for (const Size& size : lesson.sampled_sizes) cases.push_back({purpose, size, true});
  }
  if (purpose == Purpose::correct || purpose == Purpose::correct_on_gpu) return cases;
  cases.push_back({purpose, lesson.timed_size, true});
  for (const Size& size : lesson.also_timed) cases.push_back({purpose, size, true});
  if (purpose != Purpose::safe) return cases;

  // These come last, since host code need not survive a size that the lesson never asks for.
  const auto add_doubled = [&](const Size& size, std::size_t axis) {
    cases.push_back({purpose, size, true, size});
    cases.back().size[axis] *= 2;
  };
  for (const Size& size : lesson.sampled_sizes)
    add_doubled(size, std::ranges::max_element(size) - size.begin());
  add_doubled(lesson.timed_size, lesson.timed_size.size() - 1);
  return cases;
}

std::string case_name(const Case& which) {
  return fmt::format("{}{}",
                     !which.double_of.empty() ? "doubled_"
                     : which.timed            ? "timed_"
                                              : "",
                     fmt::join(which.size, "x"));
}

std::ostream& operator<<(std::ostream& stream, const Case& which) {
  return stream << Session::current().lesson.size_text(which.size);
}

}  // namespace warplab
