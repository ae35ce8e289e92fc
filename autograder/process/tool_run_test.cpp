#include "process/tool_run.hpp"

#include <gmock/gmock.h>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/finding.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Optional;

class ToolRun : public testing::Test {
 protected:
  [[nodiscard]] Command mock(const std::string& script) const {
    return {{"/bin/sh", "-c", script}, folder_.path(), {}, 1 << 30, 4096};
  }

  [[nodiscard]] std::optional<std::string> fault_of(const Outcome& outcome) const {
    return machine_fault(mock(""), 300s, outcome);
  }

  [[nodiscard]] std::optional<Kind> verdict_on(const Outcome& outcome) const {
    try {
      EXPECT_TRUE(fault_of(outcome));
      return std::nullopt;
    } catch (const Halt& halt) {
      return halt.finding.kind;
    }
  }

  ScratchFolder folder_;
};

TEST_F(ToolRun, NamesAFaultOfTheMachine) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"a.cu(189): catastrophic error: out of memory\n  int x;", "out of memory"},
      {"\ncc1plus: out of memory allocating 65536 bytes", "out of memory"},
      {"virtual memory exhausted: Cannot allocate memory", "out of memory"},
      {"ptxas fatal   : Memory allocation failure", "out of memory"},
      {"terminate called after throwing an instance of 'std::bad_alloc'", "out of memory"},
      {"nvcc: error while loading shared libraries: libm.so.6: failed to map segment", "memory"},
      {"a.cu:9:1: fatal error: error writing to a.s: No space left on device", "disk space"},
      {"/usr/bin/ld: final link failed: Disk quota exceeded", "disk space"},
      {"gcc: internal compiler error: File size limit exceeded signal terminated", "size of files"},
      {"gcc: fatal error: Killed signal terminated program cc1plus", "killed"},
      {"nvcc error   : 'cicc' died due to signal 9 (Kill signal)", "killed"},
      {"collect2: fatal error: ld terminated with signal 15 [Terminated]", "killed"},
      {"gcc: fatal error: cannot execute 'as': vfork: Resource temporarily unavailable", "process"},
      {"Segmentation fault", "crashed"},
      {"", "named no error"}};
  for (const auto& [said, cause] : faults)
    EXPECT_THAT(fault_of({{.code = 1}, said}), Optional(HasSubstr(cause))) << said;
  EXPECT_THAT(fault_of({{.signal = 9}, ""}), Optional(HasSubstr("Killed")));
}

TEST_F(ToolRun, AnErrorInTheSourceIsNoFaultWhateverItQuotes) {
  for (const char* said : {"a.cu(3): error: expected a \";\"\n  puts(\"out of memory\")",
                           "a.cu:1:2: error: #error No space left on device",
                           "a.cu(3): error: static assertion failed with \"\nKilled\"",
                           "a.cu:1:10: fatal error: killed.h: No such file or directory",
                           "ptxas a.ptx, line 9; error   : Unknown symbol 'killed'",
                           "a.cu:4: undefined reference to `killed'",
                           "ptxas error   : Entry function 'k' uses too much shared data"})
    EXPECT_EQ(fault_of({{.code = 1}, said}), std::nullopt) << said;
}

TEST_F(ToolRun, ALimitIsTheAnswersOnlyIfItWasReached) {
  const std::string said = "LLVM ERROR: out of memory";
  EXPECT_EQ(verdict_on({{.code = 1, .usage = {900 << 20}}, said}), Kind::limit);
  EXPECT_EQ(verdict_on({{.code = 1, .usage = {100 << 20}}, said}), std::nullopt);
  EXPECT_EQ(verdict_on({{.signal = 9, .usage = {900 << 20}}, ""}), std::nullopt);
  EXPECT_EQ(verdict_on({{.timed_out = true, .usage = {0, 290}}, ""}), Kind::timeout);
  EXPECT_EQ(verdict_on({{.timed_out = true, .usage = {0, 2}}, ""}), std::nullopt);
  EXPECT_THROW(run_tool(mock("head -c 9000 /dev/zero >big"), 60s), Halt);
}

TEST_F(ToolRun, AToolIsTriedAgainOnce) {
  const Outcome second =
      run_tool(mock("[ -e tried ] || { : >tried; kill -9 $$; }; sleep 0.2"), 60s);
  EXPECT_TRUE(second.exit.succeeded());
  EXPECT_GT(second.exit.usage.memory_bytes, 0U);
  EXPECT_THAT([&] { run_tool(mock("echo >>tries; echo Killed; exit 137"), 60s); },
              testing::ThrowsMessage<Error>(HasSubstr("the compiler was killed")));
  EXPECT_EQ(read_file(folder_ / "tries"), "\n\n");
}

}  // namespace
}  // namespace warplab
