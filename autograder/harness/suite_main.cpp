// The entry point of each lesson's suite. It takes GoogleTest's flags and its own.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>

#include "course/course.hpp"
#include "harness/session.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

constexpr std::string_view suite_suffix = "-suite";

TEST(Compiles, WithNvcc) {
  Session& session = Session::current();
  if (session.program() != nullptr) return;
  const Finding finding = session.verdict.result(Check::compiles).findings.front();
  FAIL() << finding.where.file << ':' << finding.where.line << ": " << finding.message << '\n'
         << finding.detail;
}

/// A lesson's program is named after it.
Lesson own_lesson() {
  const std::string program = std::filesystem::canonical("/proc/self/exe").filename();
  return read_lesson(course_root(), program.substr(0, program.size() - suite_suffix.size()));
}

int run_suite(int count, char** words) {
  Lesson lesson = own_lesson();
  std::string file = lesson.exercise();
  std::string device = "auto";
  std::string result_file;
  SuiteOptions options{.seed = std::random_device()()};
  CLI::App app("The checks of " + lesson.name + ". GoogleTest's flags work too.");
  app.allow_extras();
  app.add_option("--file", file, "The answer to check")->capture_default_str();
  app.add_option("--device", device)->check(CLI::IsMember({"auto", "sim"}));
  app.add_option("--seed", options.seed, "Repeats a run");
  app.add_option("--threshold", options.threshold, "The share that bandwidth must reach");
  app.add_option("--scale", options.scale, "Time at this multiple of the lesson's size")
      ->check(CLI::Range(1.0 / 64, 64.0));
  const auto time_only = [&](const std::string& label) {
    lesson.timed_size = lesson.also_benched.at(label);
    lesson.also_timed.clear();
  };
  app.add_option_function<std::string>("--input", time_only, "Time this one of sizes.also_benched")
      ->check(CLI::IsMember(lesson.also_benched));
  app.add_option("--require", options.required, "A technique that the answer must use");
  app.add_option("--forbid", options.forbidden, "One that it must not use");
  app.add_option("--gpu-model", options.gpu_model, "Use no other GPU than this");
  app.add_option_function<std::string>(
      "--architecture",
      [&](const std::string& text) { options.architecture = architecture_named(text); },
      "The PTX architecture, such as 75");
  app.add_option("--sandbox", options.sandbox, "Confine the compiler and the host code")
      ->transform(CLI::CheckedTransformer(
          std::map<std::string, Sandbox>{{"none", Sandbox::none},
                                         {"bubblewrap", Sandbox::bubblewrap},
                                         {"landlock", Sandbox::landlock}}));
  app.add_option("--result", result_file, "Write the verdict there, as JSON");
  CLI11_PARSE(app, count, words);
  options.file = std::filesystem::absolute(file).lexically_normal();
  options.use_gpu = device == "auto";

  Session session(lesson, options);
  // An exception is the suite's own failure. It must end the run, not count against the student.
  GTEST_FLAG_SET(catch_exceptions, false);
  testing::InitGoogleTest(&count, words);
  const int status = RUN_ALL_TESTS();
  if (!result_file.empty()) write_file(result_file, dump(session.result()));
  if (GTEST_FLAG_GET(list_tests)) return status;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << "Checked " << file << " with --seed " << options.seed
            << ". Peak memory in KiB: " << usage.ru_maxrss << '\n';
  return status;
}

}  // namespace
}  // namespace warplab

[[gnu::visibility("default")]] int main(int count, char** words) {
  try {
    const int status = warplab::run_suite(count, words);
    if (!warplab::gpu_is_hung()) return status;
    std::cout.flush();
    std::_Exit(status);  // The driver's own clean-up might wait for the kernel.
  } catch (const std::exception& error) {
    std::cout << '\n' << error.what() << '\n';
    return 2;
  }
}
