#include "course/saves.hpp"

#include <utility>

#include "model/file.hpp"

namespace warplab {

SaveWatcher::SaveWatcher(std::filesystem::path file) : file_(std::move(file)), last_seen_(look()) {}

bool SaveWatcher::saved() {
  const std::optional<Version> now = look();
  if (now == std::exchange(last_seen_, now)) return now && std::exchange(changed_, false);
  changed_ = true;
  return false;
}

std::optional<SaveWatcher::Version> SaveWatcher::look() const {
  try {
    return Version{fingerprint(file_), std::filesystem::last_write_time(file_)};
  } catch (const std::exception&) {
    return std::nullopt;  // An editor may be replacing it.
  }
}

}  // namespace warplab
