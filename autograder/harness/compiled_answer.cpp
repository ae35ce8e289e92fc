#include "harness/compiled_answer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/native_answer.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/compiler.hpp"
#include "process/host_lines.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

Finding missing_function(const Lesson& lesson, const std::filesystem::path& file) {
  Finding finding{
      Kind::compile_error,
      {file},
      fmt::format("the file does not define `{}`", lesson.function),
      "Define it as a host function with exactly this signature, outside any namespace."};
  int number = 0;
  for (const std::string& line : split(read_file(file), '\n')) {
    ++number;
    if (line.find(" " + lesson.function + "(") == std::string::npos) continue;
    finding.where.line = number;
    finding.message =
        fmt::format("`{}` here is not the function that task.hpp declares", lesson.function);
  }
  for (const std::string& line : split(read_file(lesson.folder() / "task.hpp"), '\n')) {
    if (line.starts_with("void " + lesson.function)) finding.detail = line;
  }
  return finding;
}

}  // namespace

CompiledAnswer::CompiledAnswer(const Lesson& lesson, std::filesystem::path file,
                               const CheckOptions& options)
    : file_(std::move(file)),
      own_files_(options.own_files.begin(), options.own_files.end()),
      sandbox_(options.sandbox) {
  const Architecture architecture = lesson.architecture_for(options.architecture);
  try {
    if (options.native) {
      build_native_answer(lesson, file_, architecture, folder_ / "answer.so");
      program = Program{.executable = folder_ / "answer.so"};
      return;
    }
    program = compile({.sources = {file_},
                       .include_folders = {lesson.folder()},
                       .architecture = architecture,
                       .caller = library_folder() / (lesson.name + "-caller.o"),
                       .sandbox = sandbox_,
                       .own_files = own_files_},
                      folder_.path());
  } catch (const UndefinedName& undefined) {
    const bool is_the_task = undefined.name.starts_with(lesson.function + "(");
    rejection = is_the_task ? missing_function(lesson, file_) : undefined.finding;
  } catch (const Halt& rejected) {
    rejection = rejected.finding;
  }
  if (program || rejection.kind != Kind::unsupported) return;
  rejection.kind = Kind::forbidden_call;
  rejection.suggestion =
      "A submission may use the CUDA runtime only. Do the work in a kernel of your own.";
}

void CompiledAnswer::keep_inside(SourceLine& place) const {
  if (sandbox_ == Sandbox::none || place.file.empty() || place.file == file_) return;
  const auto own =
      std::ranges::find(own_files_, std::filesystem::path(place.file).lexically_normal());
  place = own == own_files_.end() ? SourceLine{file_} : SourceLine{*own, place.line};
}

void CompiledAnswer::locate(std::vector<Finding>& findings) const {
  if (program) look_up_host_lines(findings, *program, sandbox_);
  for (Finding& finding : findings) {
    keep_inside(finding.where);
    keep_inside(finding.other);
    if (finding.where.file.empty()) finding.where.file = file_;
  }
}

void CompiledAnswer::locate(LessonResult& result) const {
  result.file = file_;
  for (CheckResult& check : result.checks) locate(check.findings);
  if (program) look_up_host_lines(result.lines, *program, sandbox_);
  for (LineCost& line : result.lines) keep_inside(line.where);
  if (result.forecast) keep_inside(result.forecast->where);
  for (KernelProfile& kernel : result.kernels) {
    keep_inside(kernel.where);
    keep_inside(kernel.limit_line);
    locate(kernel.advice);
  }
}

}  // namespace warplab
