#include "course/stub.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <vector>

#include "course/course.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/toolchain.hpp"

namespace warplab {
namespace {

/// Empty if git fails, or is not there.
std::string output_of_git(const std::filesystem::path& folder, std::vector<std::string> words) {
  try {
    words.insert(words.begin(), find_on_path("git"));
    const Outcome outcome = run({words, folder}, std::chrono::seconds(30));
    return outcome.exit.succeeded() ? outcome.output : "";
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::string pristine_stub(const Lesson& lesson) {
  if (std::filesystem::exists(stub_file(lesson))) return read_file(stub_file(lesson));
  // A student commits exercises and not lessons, so this commit is the author's.
  const std::string commit = output_of_git(lesson.folder(), {"rev-list", "-1", "HEAD", "--", "."});
  const std::string object = fmt::format("{}:./exercises/{}.cu", trimmed(commit), lesson.name);
  std::string stub = commit.empty() ? "" : output_of_git(lesson.root, {"cat-file", "blob", object});
  if (stub.find("TODO") == std::string::npos) {
    throw Error(
        "there is no lessons/{0}/stub.cu, and no stub in git's history. Take exercises/{0}.cu from "
        "a fresh copy of the course",
        lesson.name);
  }
  return stub;
}

std::filesystem::path back_up(const std::filesystem::path& root,
                              const std::filesystem::path& file) {
  const std::string content = read_file(file);
  const std::filesystem::path folder = state_folder(root) / "backups";
  std::error_code reported_below;
  std::filesystem::create_directory(folder, reported_below);
  for (int number = 1;; ++number) {
    std::filesystem::path backup =
        folder / fmt::format("{}.{}{}", file.stem().string(), number, file.extension().string());
    std::FILE* stream = std::fopen(backup.c_str(), "wbx");
    if (stream == nullptr && errno == EEXIST) continue;
    // Some file systems report a full disk only when the file is flushed or closed.
    const bool whole = stream != nullptr &&
                       std::fwrite(content.data(), 1, content.size(), stream) == content.size() &&
                       std::fflush(stream) == 0 && (fsync(fileno(stream)) == 0 || errno == EINVAL);
    if (stream == nullptr || std::fclose(stream) != 0 || !whole) {
      const std::string reason = std::strerror(errno);
      if (stream != nullptr) std::remove(backup.c_str());
      throw Error("cannot write the backup {}: {}. Your file is as it was", backup.string(),
                  reason);
    }
    return backup;
  }
}

}  // namespace warplab
