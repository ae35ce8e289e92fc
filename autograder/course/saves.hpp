#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "course/lesson.hpp"

namespace warplab {

/// Tells when an answer or one of its own files has been saved, by reading it again and again.
/// Unlike the kernel's notices, that works on network and WSL mounts, and with editors that put a
/// new file in its place.
class SaveWatcher {
 public:
  SaveWatcher(Lesson lesson, std::filesystem::path file);

  /// True once for each change, as soon as two looks in a row have found the same file. So it is
  /// never true while the file is missing, nor for a save that is caught halfway.
  bool saved();

 private:
  struct Version {
    std::string fingerprint;
    std::filesystem::file_time_type written;

    bool operator==(const Version&) const = default;
  };

  [[nodiscard]] std::optional<Version> look() const;

  Lesson lesson_;
  std::filesystem::path file_;
  std::optional<Version> last_seen_;
  bool changed_ = false;
};

}  // namespace warplab
