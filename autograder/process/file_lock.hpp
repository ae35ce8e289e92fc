#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <string>

#include "model/error.hpp"

namespace warplab {

/// A lock that the processes of all users know by its name. It is let go with this object.
class FileLock {
 public:
  enum class Mode : std::uint8_t { shared = LOCK_SH, exclusive = LOCK_EX };

  /// Does not hold it yet.
  explicit FileLock(const std::string& name) {
    const std::string path = "/tmp/" + name;  // Not $TMPDIR, which differs between users.
    constexpr int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW;
    descriptor_ = open(path.c_str(), flags | O_CREAT | O_EXCL, 0444);
    if (descriptor_ >= 0) fchmod(descriptor_, 0444);
    if (descriptor_ < 0) descriptor_ = open(path.c_str(), flags);
    if (descriptor_ < 0) throw Error("cannot lock {}: {}", path, std::strerror(errno));
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { close(descriptor_); }

  /// Waits for it. A change of mode lets go first, so two holders cannot wait for each other.
  void hold(Mode mode) const noexcept {
    while (flock(descriptor_, static_cast<int>(mode)) != 0 && errno == EINTR) {
    }
  }

  void let_go() const noexcept { flock(descriptor_, LOCK_UN); }

  /// Holds it exclusively, unless another process holds it.
  [[nodiscard]] bool try_to_hold() const {
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) throw Error("cannot lock a file in /tmp: {}", std::strerror(errno));
    return false;
  }

 private:
  int descriptor_ = -1;
};

}  // namespace warplab
