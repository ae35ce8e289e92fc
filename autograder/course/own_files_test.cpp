#include "course/own_files.hpp"

#include <gmock/gmock.h>

#include "course/saves.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

using testing::ElementsAre;
using testing::Key;
using testing::Pair;

class OwnHeaders : public testing::Test {
 protected:
  OwnHeaders() { put("../lessons/01-a/task.hpp", "the lesson's"); }

  void put(const std::string& path, const std::string& content) const {
    const std::filesystem::path file = (answer_.parent_path() / path).lexically_normal();
    std::filesystem::create_directories(file.parent_path());
    write_file(file, content);
  }

  ScratchFolder root_;
  Lesson lesson_{.root = root_.path(), .name = "01-a"};
  std::filesystem::path answer_ = lesson_.exercise();
};

TEST_F(OwnHeaders, AreFollowedAndKeptAndStaged) {
  put("01-a.cu",
      "\xEF\xBB\xBF # include \"sub/a.h\"\r\n#define B \"b.cuh\"\n// #include \"no.h\"\n"
      "#include \"cuda.h\"\n#include \"../solutions/01-a.cu\"\n#define OUT \"no.csv\"");
  put("sub/a.h", "#include \"../../common/c.hpp\"\n#include \"a.h\"");
  for (const char* path : {"b.cuh", "no.h", "no.csv", "../common/c.hpp", "../solutions/01-a.cu"})
    put(path, path);
  const Includes includes = includes_on_disk(lesson_, answer_);
  EXPECT_THAT(includes.files, ElementsAre(Key("../common/c.hpp"), Key("b.cuh"), Key("sub/a.h")));
  EXPECT_THAT(includes.left_out, ElementsAre("../solutions/01-a.cu"));

  keep_own_files(root_ / "copy.cu", {{"old.h", ""}});
  keep_own_files(root_ / "copy.cu", includes.files);
  const StagedAnswer staged(lesson_, read_file(answer_), kept_own_files(root_ / "copy.cu"));
  EXPECT_EQ(staged.own_files.size(), 3U);
  EXPECT_EQ(includes_on_disk(lesson_, staged.file).files, includes.files);
}

TEST_F(OwnHeaders, NeverReplaceTheLessons) {
  put("task.hpp", "mine");
  put("01-a.cu", "#include \"task.hpp\"");
  EXPECT_TRUE(includes_on_disk(lesson_, answer_).hides_lesson_file);
  EXPECT_TRUE(includes_on_disk(lesson_, answer_).files.empty());
  put("01-a.cu",
      "#include \"task.hpp\"\n#include \"./task.hpp\"\n#include \"../lessons/01-a/task.hpp\"");
  EXPECT_THAT(includes_on_disk(lesson_, answer_).files,
              ElementsAre(Pair("../lessons/01-a/task.hpp", "#include <task.hpp>\n"),
                          Pair("task.hpp", "#include <task.hpp>\n")));
}

TEST_F(OwnHeaders, ASaveOfOneIsASaveOfTheAnswer) {
  put("01-a.cu", "#include \"a.h\"");
  EXPECT_EQ(answer_fingerprint(lesson_, answer_), fingerprint(answer_));
  put("a.h", "1");
  SaveWatcher watcher(lesson_, answer_);
  put("a.h", "2");
  EXPECT_FALSE(watcher.saved());
  EXPECT_TRUE(watcher.saved());
}

}  // namespace
}  // namespace warplab
