#include "course/saves.hpp"

#include <utility>

#include "course/own_files.hpp"

namespace warplab {

SaveWatcher::SaveWatcher(Lesson lesson, std::filesystem::path file)
    : lesson_(std::move(lesson)), file_(std::move(file)), last_seen_(look()) {}

bool SaveWatcher::saved() {
  const std::optional<Version> now = look();
  if (now == std::exchange(last_seen_, now)) return now && std::exchange(changed_, false);
  changed_ = true;
  return false;
}

std::optional<SaveWatcher::Version> SaveWatcher::look() const {
  try {
    return Version{answer_fingerprint(lesson_, file_), std::filesystem::last_write_time(file_)};
  } catch (const std::exception&) {
    return std::nullopt;  // An editor may be replacing it.
  }
}

}  // namespace warplab
