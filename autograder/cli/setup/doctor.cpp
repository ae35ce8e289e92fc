#include <fmt/core.h>

#include <algorithm>

#include "cli/common/choices.hpp"
#include "cli/common/syntax.hpp"
#include "course/gpus.hpp"
#include "course/profile.hpp"
#include "device/gpu.hpp"
#include "explain/explain.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "process/sandbox.hpp"
#include "process/scratch_folder.hpp"
#include "process/toolchain.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {
namespace {

struct DoctorArguments {
  bool json = false;
};

/// Proves the whole way from a source file to the simulator.
void run_a_kernel() {
  const ScratchFolder folder;
  write_file(folder / "trial.cu", R"(
    __global__ void answer(int* out) { *out = 42; }
    int main() {
      int *on_device, value = 0;
      cudaMalloc(&on_device, sizeof value);
      answer<<<1, 1>>>(on_device);
      cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
      return value != 42;
    })");
  const Explanation run = explain({.build = {{folder / "trial.cu"}}});
  if (run.exit_code == 0) return;
  throw Error("a trial program does not run on the simulator: {}",
              run.findings.empty()
                  ? run.output
                  : run.findings.front().message + '\n' + run.findings.front().detail);
}

std::string thresholds_text(const Course& course, const std::string& gpu) {
  const bool known = std::ranges::all_of(
      course.lessons, [&](const Lesson& lesson) { return find_profile(lesson, gpu).has_value(); });
  if (known) return "measured for this model";
  return std::filesystem::exists(course.lessons.front().solution())
             ? "`check` measures each lesson's the first time"
             : "the lessons' defaults";
}

std::string forecast_text(const Course& course) {
  try {
    const std::filesystem::path tool = disassembler();
    const Machine gpu = target_machine(course.root, own_assignment(course).gpu);
    require_speeds(gpu);
    return fmt::format("for the {}, with {}", gpu.name, tool.string());
  } catch (const Error& error) {
    return fmt::format("none: {}", error.what());
  }
}

int run_doctor(const DoctorArguments& arguments) {
  const Course course = open_course();
  const Toolchain& tools = toolchain();
  run_a_kernel();
  Json report{
      {"format", json_format}, {"course", course.root},         {"lessons", course.lessons.size()},
      {"nvcc", tools.nvcc},    {"nvcc_version", tools.version}, {"compiler", tools.cxx},
      {"gpu", nullptr}};
  std::string bandwidth;
  try {
    const std::string gpu = gpu_properties().name;
    report["gpu"] = gpu;
    bandwidth = fmt::format("timed on the {}; thresholds: {}", gpu, thresholds_text(course, gpu));
  } catch (const Error& none) {
    bandwidth = fmt::format("unmeasured, since {}. The other four checks need no GPU", none.what());
  }
  report["bandwidth"] = bandwidth;
  report["forecast"] = forecast_text(course);
  const Sandbox sandbox = best_sandbox();
  report["sandbox"] = name(sandbox);
  if (arguments.json) {
    fmt::print("{}\n", dump(report, 2));
    return exit_success;
  }
  const auto row = [](std::string_view label, const std::string& text) {
    fmt::print("{}", wrapped(text, 11, fmt::format("{:11}", label)));
  };
  row("course", fmt::format("{} lessons in {}", course.lessons.size(), course.root.string()));
  row("nvcc", fmt::format("{} at {}", tools.version, tools.nvcc.string()));
  row("compiler", tools.cxx);
  row("simulator", "works: a trial kernel compiled and ran");
  row("bandwidth", bandwidth);
  row("forecast", report["forecast"]);
  row("sandbox", fmt::format("{}; only grading a class needs one", name(sandbox)));
  return exit_success;
}

}  // namespace

void add_doctor(CommandLine& line) {
  auto [command, arguments] = line.add("doctor", "Say what this machine can do", run_doctor);
  add_json_flag(command, arguments.json);
}

}  // namespace warplab::cli
