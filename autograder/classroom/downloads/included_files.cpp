#include "classroom/downloads/included_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "classroom/downloads/recognition.hpp"
#include "classroom/formats/names.hpp"
#include "model/file.hpp"

namespace warplab::downloads {
namespace {

/// "tile.cuh" for "Tile-1.cuh", as a platform names a file that is uploaded again.
std::string name_before_upload(const std::filesystem::path& name) {
  return bare_name(name.stem().string()) + name.extension().string();
}

/// The latest file at that path from the answer. Loose uploads have lost their folders, and may
/// have been renamed, so there the name alone counts.
const Listed* file_at(const std::string& path, const Listed& answer, const Listing& files) {
  const std::filesystem::path folder = std::filesystem::path(answer.name).parent_path();
  const std::filesystem::path wanted = (folder / path).lexically_normal();
  const auto rank = [&](const Listed& file) {
    return std::tuple(file.attempt, file.upload, file.name == wanted);
  };
  const Listed* best = nullptr;
  for (const Listed& file : files) {
    if (file.kind == FileKind::folder || &file == &answer) continue;
    const bool loose =
        answer.at_top() && file.at_top() &&
        (file.name == wanted.filename() ||
         (file.upload != 0 && name_before_upload(file.name) == name_before_upload(wanted)));
    if ((file.name == wanted || loose) && (best == nullptr || rank(file) > rank(*best)))
      best = &file;
  }
  return best;
}

std::int64_t first_attempt_with(const Listed& file, const std::string& content,
                                const Listing& files) {
  std::int64_t first = file.attempt;
  for (const Listed& other : files) {
    if (other.attempt < first && other.base() == file.base() && !other.stored.empty() &&
        read_file(other.stored) == content)
      first = other.attempt;
  }
  return first;
}

}  // namespace

IncludedFiles included_files(const Lesson& lesson, const Listed& answer, const Listing& files) {
  IncludedFiles found;
  const auto refuse = [&](const std::string& path, const std::string& reason) {
    found.problem = fmt::format("{} includes {}, which was not used: {}.", answer.name,
                                showable_name(path), reason);
  };
  const auto find = [&](const std::string& path) -> std::optional<std::string> {
    const Listed* file = file_at(path, answer, files);
    if (file == nullptr) return std::nullopt;
    found.names.insert(file->name);
    if (!file->problem.empty()) refuse(path, file->problem);
    if (file->stored.empty()) return "";
    std::string content = read_file(file->stored);
    found.complete_at = std::max(found.complete_at, first_attempt_with(*file, content, files));
    return content;
  };
  Includes includes = includes_of(lesson, read_file(answer.stored), find);
  if (!includes.left_out.empty()) refuse(includes.left_out.front(), std::string(own_file_rule));
  found.files = std::move(includes.files);
  return found;
}

}  // namespace warplab::downloads
