#pragma once

#include <string>

#include "classroom/members.hpp"

namespace warplab {

struct Lateness {
  int days = 0;
  bool known = true;    ///< If not, the policy cannot be applied, and there is no mark yet.
  std::string concern;  ///< For the instructor.
};

/// From the instructor's word, or else the time of the work, or else what the platform says.
Lateness lateness_of(const Assignment& assignment, const Submission& student,
                     const Situation& situation, const Adjustment& adjustment);

}  // namespace warplab
