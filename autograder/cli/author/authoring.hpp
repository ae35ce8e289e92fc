#pragma once

#include <string>

#include "cli/common/assignment_choice.hpp"

/// The commands that make lessons, handouts and packages.
namespace warplab::cli {

struct HandoutArguments : AssignmentArguments {
  std::string folder;
};
int run_handout(const HandoutArguments& arguments);

struct InitArguments {
  std::string folder;
};
int run_init(const InitArguments& arguments);

struct NewArguments {
  std::string name;
  std::string folder;  ///< A private one. If empty, the course's own.
};
int run_new(const NewArguments& arguments);

struct ExportArguments : AssignmentArguments {
  std::string platform;
  std::string out;
  std::string image;
  bool no_sandbox = false;
};
int run_export(const ExportArguments& arguments);

struct GradeUploadArguments : AssignmentArguments {
  std::string platform;
  std::string upload;
  std::string results;
  int seconds = 570;
  bool no_sandbox = false;
};
int run_grade_upload(const GradeUploadArguments& arguments);

}  // namespace warplab::cli
