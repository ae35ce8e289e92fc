#include "process/free_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "model/text.hpp"

namespace warplab {
namespace {

/// The number after `key` in one of the kernel's files, or with no key the first.
std::optional<std::uint64_t> figure_in(const std::filesystem::path& file,
                                       std::string_view key = {}) {
  std::ifstream stream(file);
  for (std::string word; !key.empty() && word != key && stream >> word;) {
  }
  std::uint64_t figure = 0;
  return stream >> figure ? std::optional(figure) : std::nullopt;
}

/// What a version of control groups calls its files. Cached files make way, so they do not count.
struct ControlFiles {
  std::string_view controller;
  std::string_view limit;
  std::string_view in_use;
};

}  // namespace

std::uint64_t free_memory() {
  constexpr std::uint64_t unknown_kib = std::numeric_limits<std::uint64_t>::max() >> 10;
  std::uint64_t bytes = figure_in("/proc/meminfo", "MemAvailable:").value_or(unknown_kib) << 10;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = split(line, ':');
    for (const ControlFiles& files :
         {ControlFiles{"", "memory.max", "anon"},
          ControlFiles{"memory", "memory.limit_in_bytes", "total_rss"}}) {
      if (fields.size() < 3 || fields[1] != files.controller) continue;
      std::filesystem::path group = std::filesystem::path("/sys/fs/cgroup") / files.controller;
      for (const std::string& name : split(fields[2], '/')) {  // Each parent's limit holds too.
        group /= name;
        const std::uint64_t limit = figure_in(group / files.limit).value_or(unknown_kib << 10);
        const std::uint64_t used = figure_in(group / "memory.stat", files.in_use).value_or(0);
        bytes = std::min(bytes, limit - std::min(limit, used));
      }
    }
  }
  return bytes;
}

}  // namespace warplab
