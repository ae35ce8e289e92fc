#pragma once

#include <string>
#include <vector>

#include "classroom/verdicts/grade_folder.hpp"
#include "course/assignment.hpp"

/// One model of GPU times a whole class, against one set of thresholds.
namespace warplab {

/// Settles the class's model of GPU: the assignment's, or else the one it has, or else `present`.
/// Notes the thresholds of that model's profile and their sizes, where this machine has one.
void settle_gpu(ClassState& state, const Assignment& assignment, const std::string& present = {});

/// Of this machine's GPUs, whose `models` these are, those of the class's model, as
/// CUDA_VISIBLE_DEVICES names them.
std::vector<std::string> gpus_of_class(const ClassState& state,
                                       const std::vector<std::string>& models);

/// What a lesson's answers must reach on that model, if it is known yet.
std::optional<double> class_threshold(const ClassState& state, const Assignment& assignment,
                                      const Lesson& lesson);

/// Whether calibrating could give a threshold to a lesson that has none.
bool lacks_thresholds(const ClassState& state, const Assignment& assignment);

/// Such lessons, and those that go by a profile, since it may be outdated.
std::vector<Lesson> lessons_to_calibrate(const ClassState& state, const Assignment& assignment);

/// Notes what calibrating has found. Throws an Error if a lesson is left with no threshold.
void settle_thresholds(ClassState& state, const Assignment& assignment);

}  // namespace warplab
