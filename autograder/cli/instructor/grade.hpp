#pragma once

#include <cstddef>
#include <string>

#include "cli/common/assignment_choice.hpp"
#include "cli/common/commands.hpp"

namespace warplab::cli {

struct GradeArguments : AssignmentArguments {
  std::string submissions;
  std::string out;
  std::string gradebook;
  std::string column;
  std::string count_unmeasured;
  std::string student;
  std::string device = "auto";
  int jobs = 0;           ///< 0 for all cores.
  std::size_t tasks = 0;  ///< Of a Slurm array; 0 to go by the size of the class.
  SlurmArguments slurm;
  bool no_sandbox = false;
  bool json = false;
};
int run_grade(const GradeArguments& arguments);

/// What `grade --slurm` runs on a node.
struct GradeTaskArguments {
  std::string folder;  ///< The output folder.
  std::string plan;    ///< With none, the task only settles the class's GPU and its thresholds.
  bool use_gpu = false;
  bool no_sandbox = false;
};
int run_grade_task(const GradeTaskArguments& arguments);

}  // namespace warplab::cli
