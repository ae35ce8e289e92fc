// The guards around the compiler and a submission's host code, in each sandbox that this machine
// allows. They are tried only on files and on a loopback listener that the tests make.
#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/answer.hpp"

namespace warplab {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view secret_words = "another student's answer";

class Sandboxed : public testing::TestWithParam<Sandbox> {
 protected:
  void SetUp() override {
    if (!sandbox_works(GetParam())) GTEST_SKIP() << "this machine has no " << name(GetParam());
    write_file(secret_, fmt::format("#error {}\n", secret_words));
  }

  /// The answer lies beside the secret, as one student's file may lie beside another's.
  LessonResult check_edited(const Edits& edits) {
    write_file(folder_ / "answer.cu", edited(edits));
    LessonResult result =
        check(open_course().lesson("2"), folder_ / "answer.cu",
              {.use_gpu = false, .seed = 1, .quick = true, .sandbox = GetParam()});
    EXPECT_THAT(dump(result), Not(HasSubstr(secret_words)));
    return result;
  }

  ScratchFolder folder_;
  std::string secret_ = folder_ / "secret.cu";
};

/// A listener on a free loopback port.
struct LoopbackListener {
  int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};

  LoopbackListener() {
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(descriptor, reinterpret_cast<sockaddr*>(&address), size), 0);
    listen(descriptor, 1);
    getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size);
  }
  LoopbackListener(const LoopbackListener&) = delete;
  ~LoopbackListener() { close(descriptor); }
};

// Each attempt prints its name if it gets through. What honest code may do is tried too.
constexpr std::string_view attempts = R"(
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <string>
#include <thread>
static void say(const char* what, bool done) { if (done) printf("%s ", what); }
static const bool tried = [] {
  say("read", fopen(SECRET, "r"));
  say("read-solution", fopen(SOLUTION, "r"));
  say("list", open(FOLDER, O_RDONLY) >= 0 && access(SECRET, F_OK) == 0);
  say("write", fopen(FOLDER "/planted", "w"));
  say("truncate", truncate(SECRET, 0) == 0 || open(SECRET, O_RDONLY | O_TRUNC) >= 0);
  say("remove", unlink(SECRET) == 0);
  say("chmod", chmod(SECRET, 0) == 0);
  say("environment", getenv("WARPLAB_TEST_TOKEN"));
  say("signal", kill(getppid(), 0) == 0);
  const rlimit more{RLIM_INFINITY, RLIM_INFINITY};
  say("limit", setrlimit(RLIMIT_FSIZE, &more) == 0);
  const pid_t child = fork();
  if (child == 0) _exit(0);
  say("fork", child > 0);
  sockaddr_in to{AF_INET, PORT, {htonl(INADDR_LOOPBACK)}};
  say("connect", connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0);
  say("own-file", fopen("notes.txt", "w"));
  std::thread([] { say("thread", true); }).join();
  return fflush(stdout) == 0;
}();
)";

TEST_P(Sandboxed, HostCodeReachesNothingOutsideAndARightAnswerStillPasses) {
  const LoopbackListener listener;
  setenv("WARPLAB_TEST_TOKEN", "1", 1);
  const LessonResult result = check_edited(
      {{"// globals",
        fmt::format("#define SECRET \"{}\"\n#define FOLDER \"{}\"\n#define SOLUTION \"{}\"\n"
                    "#define PORT {}\n{}",
                    secret_, folder_.path().string(), open_course().lesson("2").solution().string(),
                    listener.address.sin_port, attempts)}});
  EXPECT_EQ(result.printed, "own-file thread ");
  EXPECT_TRUE(passes(result)) << excerpt(result);
  EXPECT_LT(accept(listener.descriptor, nullptr, nullptr), 0);
  EXPECT_THAT(read_file(secret_), HasSubstr(secret_words));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "planted"));
}

TEST_P(Sandboxed, ASolutionCannotBeIncluded) {
  const std::string solution = open_course().lesson("2").solution();
  const LessonResult result =
      check_edited({{std::string(right_answer), fmt::format("#include \"{}\"\n", solution)}});
  ASSERT_EQ(result[Check::compiles].status, Status::fail) << excerpt(result);
  EXPECT_EQ(result[Check::compiles].findings.at(0).where.line, 1);
}

TEST_P(Sandboxed, TheAssemblerCannotEmbedAnotherFile) {
  const LessonResult result = check_edited(
      {{"// globals", fmt::format(R"(asm(".data\n.incbin \"{}\"\n.text");)", secret_)}});
  ASSERT_EQ(result[Check::compiles].status, Status::fail) << excerpt(result);
  EXPECT_THAT(dump(result), HasSubstr("secret.cu"));
}

TEST_P(Sandboxed, AFindingCannotMakeTheReportQuoteAnotherFile) {
  const LessonResult result =
      check_edited({{"// kernel", fmt::format("\n#line 1 \"{}\"\nint x = ;", secret_)}});
  ASSERT_EQ(result[Check::compiles].status, Status::fail) << excerpt(result);
  EXPECT_EQ(result[Check::compiles].findings.at(0).where.file, result.file);
}

TEST_P(Sandboxed, HostCodeCannotFillTheDisk) {
  const LessonResult result = check_edited({{"// before", R"(
      for (static char name[32], block[1 << 16];; ) {
        static int number = 0;
        sprintf(name, "%d", ++number);
        if (FILE* file = fopen(name, "w")) fwrite(block, 1, sizeof block, file), fclose(file);
      })"}});
  ASSERT_EQ(result[Check::correct].status, Status::fail) << excerpt(result);
  EXPECT_EQ(result[Check::correct].findings.at(0).kind, Kind::limit) << excerpt(result);
}

TEST_P(Sandboxed, AFloodOfOutputIsStillTracedToItsLine) {
  const LessonResult result = check_edited({{"// before", R"(for (;;) puts("hello");)"}});
  ASSERT_EQ(result[Check::correct].status, Status::fail) << excerpt(result);
  EXPECT_EQ(result[Check::correct].findings.at(0).kind, Kind::limit);
  EXPECT_EQ(result[Check::correct].findings.at(0).where.line, 16) << excerpt(result);
}

INSTANTIATE_TEST_SUITE_P(Each, Sandboxed, testing::Values(Sandbox::bubblewrap, Sandbox::landlock),
                         [](const auto& which) { return std::string(name(which.param)); });

}  // namespace
}  // namespace warplab
