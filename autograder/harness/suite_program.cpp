#include "harness/suite_program.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <random>

#include "course/course.hpp"
#include "harness/session.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

constexpr std::string_view suite_suffix = "-suite";

/// It is registered by hand, since programs that are no suites have this library too.
class Compiles : public testing::Test {
  void TestBody() override {
    const CompiledAnswer& answer = Session::current().answer();
    if (answer.program) return;
    const Finding& finding = answer.rejection;
    FAIL() << finding.where.file << ':' << finding.where.line << ": " << finding.message << '\n'
           << finding.detail;
  }
};

/// A lesson's program is named after it.
Lesson own_lesson() {
  const std::string program = std::filesystem::canonical("/proc/self/exe").filename();
  return read_lesson(course_root(), program.substr(0, program.size() - suite_suffix.size()));
}

void tell_caller(const Json& message) {
  dprintf(channel_descriptor, "%s\n", dump(message).c_str());
}

void report_stages(Session& session) {
  session.on_small_stage = [](const LessonResult& result) {
    tell_caller({{"say", "small"}, {"result", result}});
  };
  session.on_progress = [last = std::pair(-1, std::string())](double done,
                                                              const std::string& size) mutable {
    const std::pair now(static_cast<int>(100 * done), size);
    if (std::exchange(last, now) != now)
      tell_caller({{"say", "progress"}, {"done", done}, {"size", size}});
  };
}

/// A class's answers are compared by their PTX too. No answer of ordinary length comes near the
/// limit.
void report_ptx(const CompiledAnswer& answer) {
  constexpr std::uintmax_t most_bytes = 1 << 20;
  if (!answer.program || answer.program->modules.empty()) return;
  const std::string& file = answer.program->modules.front().ptx_file;
  if (std::filesystem::file_size(file) <= most_bytes)
    tell_caller({{"say", "ptx"}, {"text", read_file(file)}});
}

int run_cases(int count, char** words) {
  const Lesson lesson = own_lesson();
  std::string file = lesson.exercise();
  std::string device = "auto";
  std::string result_file;
  std::string from_caller;
  CheckOptions options{.seed = std::random_device()()};

  CLI::App app("The checks of " + lesson.name + ". GoogleTest's flags work too.");
  app.allow_extras();
  app.add_option("--file", file, "The answer to check")->capture_default_str();
  app.add_option("--device", device)->check(CLI::IsMember({"auto", "sim"}));
  app.add_option("--seed", options.seed, "Repeats a run");
  app.add_flag("--quick", options.quick, "Leave out the large sizes");
  app.add_option("--threads", options.threads, "For the simulator")->check(CLI::Range(1, 1024));
  app.add_option("--threshold", options.threshold, "The share that bandwidth must reach");
  app.add_option("--result", result_file, "Write the verdict there, as JSON");
  app.add_option("--options", from_caller,
                 "All options as JSON, from warplab, which then hears of each stage");
  CLI11_PARSE(app, count, words);
  options.use_gpu = device == "auto";
  if (!from_caller.empty()) options = Json::parse(from_caller);

  Session session(lesson, std::filesystem::absolute(file).lexically_normal(), options);
  if (!from_caller.empty()) report_stages(session);
  // An exception is the suite's own failure. It must end the run, not count against the student.
  GTEST_FLAG_SET(catch_exceptions, false);
  testing::RegisterTest("Compiles", "WithNvcc", nullptr, nullptr, __FILE__, __LINE__,
                        [] { return new Compiles; });
  testing::InitGoogleTest(&count, words);
  const int status = RUN_ALL_TESTS();
  if (GTEST_FLAG_GET(list_tests)) return status;

  LessonResult result = session.result();
  if (!from_caller.empty()) {
    report_ptx(session.answer());
    tell_caller({{"say", "result"}, {"result", result}});
  }
  if (!result_file.empty()) {
    apply_threshold(result, lesson, options);
    write_file(result_file, dump(result));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  for (const std::string& note : result.notes) std::cout << note << '\n';
  std::cout << "Checked " << file << " with --seed " << options.seed
            << ". Peak memory in KiB: " << usage.ru_maxrss << '\n';
  return status;
}

}  // namespace

int run_suite_program(int count, char** words) {
  try {
    const int status = run_cases(count, words);
    if (!gpu_is_hung()) return status;
    std::cout.flush();
    std::_Exit(status);  // The driver's own clean-up might wait for the kernel.
  } catch (const std::exception& error) {
    std::cout << '\n' << error.what() << '\n';
    return 2;
  }
}

}  // namespace warplab
