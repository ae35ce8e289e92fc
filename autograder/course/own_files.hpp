#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "course/lesson.hpp"
#include "process/scratch_folder.hpp"

/// An answer may include files of the student's own. They go wherever it goes.
namespace warplab {

/// Each one's content, by its path from the answer's folder, such as "../common/tile.cuh".
using OwnFiles = std::map<std::string, std::string>;

/// Gives the content of the file at such a path, if there is one.
using FindFile = std::function<std::optional<std::string>(const std::string& path)>;

/// Whether a file of this name is taken for C++ when it is handed in.
bool has_source_ending(std::string name);

/// Why a file is left out.
inline constexpr std::string_view own_file_rule =
    "an answer may bring up to 64 source files, by relative paths, and none from solutions/";

struct Includes {
  OwnFiles files;
  std::vector<std::string> left_out;  ///< Files that are there, but cannot go along.
  bool hides_lesson_file = false;     ///< One lies where the compiler would look for the lesson's.
};

/// What `answer` includes, directly or not. A file in the place of one of the lesson's headers is
/// never taken.
Includes includes_of(const Lesson& lesson, const std::string& answer, const FindFile& find);

/// The same for a file among its neighbours, so only for the user's own.
Includes includes_on_disk(const Lesson& lesson, const std::filesystem::path& answer);

/// Changes when the answer or one of its own files does. Empty if there is no such file.
std::string answer_fingerprint(const Lesson& lesson, const std::filesystem::path& answer);

/// Keeps them beside a copy of the answer, in place of any that were kept before.
void keep_own_files(const std::filesystem::path& copy, const OwnFiles& files);
OwnFiles kept_own_files(const std::filesystem::path& copy);

/// An answer and its own files in a scratch folder, with nothing else for the compiler to find.
class StagedAnswer {
 public:
  StagedAnswer(const Lesson& lesson, const std::string& answer, const OwnFiles& files);

  std::filesystem::path file;
  std::vector<std::string> own_files;

 private:
  ScratchFolder folder_;
};

}  // namespace warplab
