#pragma once

#include <string>

#include "course/assignment.hpp"
#include "packaging/file_set.hpp"

namespace warplab {

struct PackageOptions {
  bool allow_no_sandbox = false;
  std::string image{};          ///< For PrairieLearn. If empty, the question's name.
  bool count_forecast = false;  ///< The forecast earns the points for bandwidth.
};

/// The content of Gradescope's zip: setup.sh, run_autograder, and the course in course/.
FileSet gradescope_package(const Course& course, const Assignment& assignment,
                           const PackageOptions& options);

/// image/, which `docker build` takes, and questions/NAME/ for the course's repository.
FileSet prairielearn_package(const Course& course, const Assignment& assignment,
                             const PackageOptions& options);

/// "warplab-lab-1" for the title "Lab 1".
std::string question_name(const Assignment& assignment);

/// What the checks that need no GPU are worth.
Points without_bandwidth(Points points);

/// The same for a whole assignment.
double points_without_gpu(const Assignment& assignment);

}  // namespace warplab
