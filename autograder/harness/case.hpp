#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "course/lesson.hpp"

namespace warplab {

/// An answer goes through these in turn. Within one, all calls go to one process and one device.
enum class Stage : std::uint8_t {
  small,   ///< On a small simulated GPU, with every observer.
  large,   ///< On the simulated target GPU, on all cores. Observers see only a few blocks.
  gpu,     ///< The same sizes on a real one,
  timing,  ///< and then the timed sizes.
};

/// A suite's groups of GoogleTest cases. The first three report on the same runs.
enum class Group : std::uint8_t { correct, safe, efficient, large, correct_on_gpu, bandwidth };

/// One call of the student's function.
struct Case {
  Group group = Group::correct;
  Size size;
  bool large = false;
  bool timed = false;
  bool again = false;  ///< A small size after a larger one, to show state that was left behind.
  bool whole = false;  ///< Every block runs, though the task is too much work for the simulator.

  [[nodiscard]] Stage stage() const;

  /// "timed_512x512x266", as the last part of a test's name.
  [[nodiscard]] std::string name() const;
};

std::vector<Case> cases_of(const Lesson& lesson, Group group);

/// Whether the budget is judged on this call.
bool is_costed(const Case& which, const Lesson& lesson);

std::ostream& operator<<(std::ostream& stream, const Case& which);

}  // namespace warplab
