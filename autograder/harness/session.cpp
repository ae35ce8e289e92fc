#include "harness/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/profile.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/compiler.hpp"
#include "process/host_lines.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

/// Timing keeps three sets of inputs and references, and two buffers to copy between.
constexpr std::uint64_t timing_memory_factor = 6;
constexpr double least_part_of_timed_size = 1.0 / 8;

Session* current_session = nullptr;

/// The line of task.hpp that declares the function.
std::string declaration_of(const Lesson& lesson) {
  for (const std::string& line : split(read_file(lesson.folder() / "task.hpp"), '\n')) {
    if (line.starts_with("void " + lesson.function)) return line;
  }
  return {};
}

/// A report quotes the line that a finding names, and a `#line` directive can name any file.
void keep_inside(SourceLine& place, const SuiteOptions& options) {
  if (options.sandbox != Sandbox::none && !place.file.empty() && place.file != options.file)
    place = {options.file};
}

Budget with_techniques(Budget budget, const SuiteOptions& options) {
  const auto add = [](std::vector<std::string>& list, const std::vector<std::string>& more) {
    for (const std::string& technique : more) {
      if (std::ranges::count(list, technique) == 0) list.push_back(technique);
    }
  };
  add(budget.required, options.required);
  add(budget.forbidden, options.forbidden);
  return budget;
}

std::string thresholds_text(const Lesson& lesson, const SuiteOptions& options) {
  if (options.threshold)
    return fmt::format(". The share of cudaMemcpy to reach is {:.2f}", *options.threshold);
  std::string text;
  for (const auto& [gpu, threshold] : shipped_thresholds(lesson)) {
    if (!options.gpu_model.empty() && gpu != options.gpu_model) continue;
    text +=
        fmt::format("{} {:.2f} on the {}",
                    text.empty() ? ". The share of cudaMemcpy to reach is" : ",", threshold, gpu);
  }
  return text;
}

}  // namespace

Session::Session(Lesson subject, SuiteOptions choices)
    : lesson(std::move(subject)),
      options(std::move(choices)),
      budget(with_techniques(lesson.budget, options)),
      timed_size(lesson.timed_size) {
  current_session = this;
  try {
    if (!options.use_gpu) throw Error("only the simulator was asked for");
    const std::string name = gpu_properties().name;
    if (!options.gpu_model.empty() && name != options.gpu_model)
      throw Error("this one is the {}, not the {}", name, options.gpu_model);
    gpu_name = name;
  } catch (const Error& no_gpu) {
    verdict.give_up(Check::bandwidth, fmt::format("needs a GPU, and {}", no_gpu.what()) +
                                          thresholds_text(lesson, options));
  }
}

Session::~Session() {
  current_session = nullptr;
}

Session& Session::current() {
  return *current_session;
}

const Program* Session::program() {
  if (verdict.status(Check::compiles) == Status::unmeasured) {
    try {
      program_ = compile({.sources = {options.file},
                          .include_folders = {lesson.folder()},
                          .architecture = options.architecture,
                          .caller = library_folder() / (lesson.name + "-caller.o"),
                          .sandbox = options.sandbox},
                         folder_.path());
      verdict.ran(Check::compiles);
    } catch (Halt& rejected) {
      explain_compile_error(rejected.finding);
      verdict.add(Check::compiles, rejected.finding);
    }
  }
  return program_ ? &*program_ : nullptr;
}

void Session::explain_compile_error(Finding& finding) const {
  if (finding.kind == Kind::unsupported) {
    finding.kind = Kind::forbidden_call;
    finding.suggestion =
        "A submission may use the CUDA runtime only. Do the work in a kernel of your own.";
  }
  if (!finding.message.starts_with("`" + lesson.function + "(")) return;
  const std::vector<std::string> text = split(read_file(options.file), '\n');
  for (int number = static_cast<int>(text.size()); number > 0 && finding.where.line == 0;
       --number) {
    if (text[number - 1].find(" " + lesson.function + "(") != std::string::npos)
      finding.where.line = number;
  }
  finding.message = fmt::format(
      fmt::runtime(finding.where.line != 0 ? "`{}` here is not the function that task.hpp declares"
                                           : "the file does not define `{}`"),
      lesson.function);
  finding.detail = declaration_of(lesson);
  finding.suggestion =
      "Define it as a host function with exactly this signature, outside any namespace.";
}

Simulator& Session::simulator() {
  if (!simulator_) {
    simulator_ = std::make_unique<Simulator>(*program(), printed_, options.sandbox);
    simulator_->device.environment().print = [this](std::string_view text) { printed_.add(text); };
  }
  return *simulator_;
}

Simulator& Session::sampler() {
  if (!sampler_) {
    sampler_ = std::make_unique<Simulator>(*program(), printed_elsewhere_, options.sandbox);
    sampler_->device.environment().ends_only = true;
  }
  return *sampler_;
}

GpuTurn& Session::gpu_turn() {
  return gpu_turn_ ? *gpu_turn_ : gpu_turn_.emplace();
}

BackEnd<GpuDevice>& Session::gpu() {
  if (!gpu_) {
    gpu_turn();
    const Assembler assembler = [sandbox = options.sandbox](const std::string& ptx_file,
                                                            Architecture architecture) {
      return assemble(ptx_file, architecture, sandbox);
    };
    gpu_ = std::make_unique<BackEnd<GpuDevice>>(*program(), printed_elsewhere_, options.sandbox,
                                                assembler,
                                                (library_folder() / "gpu_tools.ptx").string());
  }
  printed_elsewhere_ = {};
  return *gpu_;
}

bool Session::passed_a_limit(bool on_gpu) const {
  return on_gpu ? gpu_ && gpu_->recorder.of_no_more_use()
                : sampler_ && sampler_->recorder.of_no_more_use();
}

std::optional<double> Session::scale_of_threshold() const {
  if (options.threshold == 0) return std::nullopt;  // Nothing is judged, as in calibrating.
  const std::optional<LessonProfile> profile = find_profile(lesson, gpu_name.value_or(""));
  return profile && profile->scale != 0 ? std::optional(profile->scale) : std::nullopt;
}

Size Session::size_on_gpu(const Size& timed) {
  gpu();
  // Shares change with the size, so a profile's threshold holds only at the size it was set at.
  const std::optional<double> fixed = options.scale ? options.scale : scale_of_threshold();
  const auto needed = static_cast<double>(timing_memory_factor * lesson.timed_mib << 20);
  timed_scale = fixed.value_or(1);
  while (timed_scale * needed > static_cast<double>(gpu_free_bytes())) {
    if (fixed || timed_scale <= least_part_of_timed_size) {
      throw Error(
          "the GPU has only {} MiB free, and timing needs {:.0f}{}", gpu_free_bytes() >> 20,
          timed_scale * needed / (1 << 20),
          fixed && options.threshold != 0 ? " at the size that the threshold was set at" : "");
    }
    timed_scale /= 2;
  }
  Size size = timed;
  size.back() = static_cast<std::uint64_t>(timed_scale * static_cast<double>(size.back()));
  return size;
}

double Session::threshold() const {
  if (options.threshold) return *options.threshold;
  const std::optional<LessonProfile> profile = find_profile(lesson, gpu_name.value_or(""));
  return profile ? profile->threshold : lesson.default_threshold;
}

std::string Session::summary(Check check) const {
  const bool passed = verdict.status(check) == Status::pass;
  switch (check) {
    case Check::correct:
      return !passed ? ""
                     : fmt::format("at {} sizes up to {}{}", lesson.checked_sizes.size(),
                                   lesson.size_text(lesson.checked_sizes.back()),
                                   gpu_ ? ", on the GPU too" : "");
    case Check::safe:
      return passed && verdict.status(Check::correct) != Status::pass
                 ? "its points come once correct passes"
                 : "";
    case Check::efficient:
      return fmt::format("budget at {}: {}", lesson.size_text(lesson.budget_sizes.front()),
                         budget_text(budget));
    case Check::bandwidth:
      if (!bandwidth) return {};
      return fmt::format("{}, and {} is {:.2f}",
                         speed_text(*bandwidth, "at " + lesson.size_text(timed_size)),
                         options.threshold || find_profile(lesson, gpu_name.value_or(""))
                             ? "the threshold"
                             : "with no profile of this GPU the lesson's default threshold",
                         bandwidth->threshold);
    default: return {};
  }
}

void Session::locate(std::vector<Finding>& findings) const {
  if (program_) look_up_host_lines(findings, *program_, options.sandbox);
  for (Finding& finding : findings) {
    keep_inside(finding.where, options);
    keep_inside(finding.other, options);
    if (finding.where.file.empty()) finding.where.file = options.file;
  }
}

LessonResult Session::result() {
  LessonResult result{.lesson = lesson.name,
                      .file = options.file,
                      .seed = options.seed,
                      .gpu = gpu_name,
                      .printed = printed_.start()};
  for (const Check check : all_checks) {
    CheckResult& own = result[check] = verdict.result(check);
    if (own.status == Status::pass || own.status == Status::fail) own.summary = summary(check);
    locate(own.findings);
    for (Finding& finding : own.findings) {
      if ((finding.kind == Kind::wrong_output || finding.kind == Kind::timeout) &&
          verdict.status(Check::safe) == Status::fail) {
        finding.suggestion = "The fault under `safe` is the likely cause: start there.";
      }
    }
  }
  if (verdict.sound()) result.lines = lines;
  for (LineCost& line : result.lines) keep_inside(line.where, options);
  if (verdict.sound() && verdict.status(Check::bandwidth) != Status::unmeasured)
    result.bandwidth = bandwidth;
  return result;
}

}  // namespace warplab
