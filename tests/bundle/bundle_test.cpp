// The bundle, packed from this build and used from another folder.
#include <regex>

#include "model/text.hpp"
#include "support/scratch_course.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Bundle : public ScratchCourse {
 protected:
  std::string output_of(const std::vector<std::string>& words, int status = 0) {
    const Outcome outcome = run_here(words);
    EXPECT_EQ(outcome.exit.code, status) << outcome.output;
    return outcome.output;
  }

  void install() { output_of({CMAKE_PROGRAM, "--install", build_, "--prefix", copy_}); }

  Path build_ = BUILD_FOLDER;
  Path copy_ = folder_ / "some other place";
};

TEST_F(Bundle, StartsACourseAndChecksAnswersWhereverItIsUnpacked) {
  output_of({CPACK_PROGRAM, "--config", build_ / "CPackConfig.cmake", "-B", folder_.path()});
  output_of({CMAKE_PROGRAM, "-E", "tar", "xf", "warplab-bundle.tar.gz"});
  ASSERT_FALSE(HasFailure());
  fs::rename(folder_ / "warplab-bundle", copy_);

  const Path mine = folder_ / "my course";
  output_of({copy_ / "warplab", "init", mine});
  output_of({mine / "warplab", "check", "2"}, 1);
  shorten_large_stage(mine);
  write_file(mine / "exercises" / answer_name, right_answer_);
  output_of({mine / "warplab", "check", "2"});
}

TEST_F(Bundle, AProgramGetsTheCxxLibraryThatCameAlong) {
  install();
  const Path library(trimmed(output_of({toolchain().cxx, "-print-file-name=libstdc++.so"})));
  fs::remove(copy_ / "lib/libstdc++.so.6");
  fs::copy_file(library, copy_ / "lib/libstdc++.so.6");
  write_file(folder_ / "maps.cu", R"(#include <fstream>
#include <iostream>
int main() { std::cout << std::ifstream("/proc/self/maps").rdbuf(); })");
  EXPECT_THAT(output_of({copy_ / "warplab", "explain", "maps.cu"}),
              HasSubstr("some other place/lib/libstdc++.so.6"));
}

TEST_F(Bundle, AMachineThatCannotLoadTheRuntimeGivesAnErrorAndNoVerdict) {
  install();
  const Path runtime = copy_ / "lib/warplab/libwarplab_runtime.so";
  std::string bytes = read_file(runtime);
  write_file(runtime, bytes.replace(bytes.find("libstdc++.so"), 7, "missing"));
  const auto names_the_cause =
      testing::AllOf(HasSubstr("even an empty program does not start"), HasSubstr("missing++.so"));
  EXPECT_THAT(output_of({copy_ / "warplab", "check", "2", "--solutions"}, 2), names_the_cause);
  write_file(folder_ / "empty.cu", "int main() {}\n");
  EXPECT_THAT(output_of({copy_ / "warplab", "explain", "empty.cu"}, 2), names_the_cause);
}

TEST_F(Bundle, AnAnswerThatEndsBeforeTheRuntimeStartsStillFails) {
  write_file(course_ / "exercises" / answer_name, right_answer_ + R"(
#include <unistd.h>
static void leave() { _exit(127); }
__attribute__((used, section(".preinit_array"))) static void (*early)() = leave;
)");
  EXPECT_THAT(warplab({"check", "2"}, 1), HasSubstr("ends the program"));
}

TEST_F(Bundle, NoProgramLooksForLibrariesInTheWorkingFolder) {
  environment_["LC_ALL"] = "C";
  const std::regex search_path(R"(Library r(?:un)?path: \[(.*)\])");
  for (const char* file : {"bin/warplab", "lib/warplab/confine",
                           "lib/warplab/libwarplab_runtime.so", "lib/warplab/libwarplab.so",
                           "lib/warplab/commands", "lib/warplab/02-uchar4-shared-copy-suite"}) {
    const std::string section = output_of({READELF_PROGRAM, "--dynamic", build_ / file});
    std::smatch found;
    ASSERT_TRUE(std::regex_search(section, found, search_path)) << file;
    EXPECT_THAT(":" + found.str(1) + ":", Not(HasSubstr("::"))) << file;
  }
}

}  // namespace
}  // namespace warplab
