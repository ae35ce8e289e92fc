#include "model/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab {

std::string read_file(const std::filesystem::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw Error("cannot read {}: {}", path.string(), std::strerror(errno));
  std::ostringstream content;
  content << stream.rdbuf();
  return std::move(content).str();
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  const std::string draft = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::ofstream stream(draft, std::ios::binary);
  stream << content;
  stream.close();
  if (!stream || std::rename(draft.c_str(), path.c_str()) != 0) {
    const std::string reason = std::strerror(errno);
    std::remove(draft.c_str());
    throw Error("cannot write {}: {}", path.string(), reason);
  }
}

void flush_to_disk(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

std::string fingerprint(const std::filesystem::path& file) {
  return std::filesystem::is_regular_file(file) ? text_fingerprint(read_file(file)) : "";
}

}  // namespace warplab
