#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/program.hpp"

/// Each command is one function in one file. It returns the exit status, or throws an Error.
namespace warplab::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failed = 1;  ///< A check failed.
inline constexpr int exit_unable = 2;  ///< warplab could not do the job.

/// With no command: shows the student's progress, and checks the first unfinished exercise.
int run_next();

struct SlurmArguments {
  bool wanted = false;
  std::vector<std::string> options;  ///< For sbatch, a word each.
};

/// For a command that takes any number of lessons.
struct LessonArguments {
  std::vector<std::string> lessons;
  bool json = false;
};

/// For one that gives verdicts on them.
struct RunArguments : LessonArguments {
  std::string device = "auto";
  std::optional<std::uint64_t> seed;
};
int run_verify(const RunArguments& arguments);

struct CheckArguments : RunArguments {
  bool all = false;
  bool solutions = false;
  std::string file;
  std::string assignment;
  SlurmArguments slurm;
};
int run_check(const CheckArguments& arguments);

struct CalibrateArguments : LessonArguments {
  SlurmArguments slurm;
};
int run_calibrate(const CalibrateArguments& arguments);

struct BenchArguments : LessonArguments {
  std::string chart;
  std::vector<double> scales{0.25, 1, 4};
  SlurmArguments slurm;
};
int run_bench(const BenchArguments& arguments);

struct PackArguments : LessonArguments {
  std::string out;
};
int run_pack(const PackArguments& arguments);

struct DoctorArguments {
  bool json = false;
};
int run_doctor(const DoctorArguments& arguments);

struct CostArguments {
  int width = 0;
  std::string offsets;
  bool store = false;
  bool json = false;
};
int run_cost(const CostArguments& arguments);

struct ExplainArguments {
  std::vector<std::string> files;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;
  std::string architecture = "compute_" + course_architecture.name();
  std::vector<std::string> program_arguments;
  std::uint64_t memory_mib = 0;
  std::uint64_t instructions = 0;
  std::string html_file;
  bool json = false;
};
int run_explain(const ExplainArguments& arguments);

}  // namespace warplab::cli
