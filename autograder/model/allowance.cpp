#include "model/allowance.hpp"

#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <vector>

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

/// The folders of this process's control group and of its parents, whose limits hold too. Version 2
/// has one tree, with no name, and version 1 a tree for each controller.
std::vector<std::filesystem::path> control_groups(std::string_view controller) {
  std::vector<std::filesystem::path> folders;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && std::ranges::count(split(fields[1], ','), controller) == 0) continue;
    std::filesystem::path group = std::filesystem::path("/sys/fs/cgroup") / fields[1];
    for (const std::string& name : split(fields[2], '/')) folders.push_back(group /= name);
  }
  return folders;
}

}  // namespace

std::uint64_t free_memory() {
  constexpr std::uint64_t unknown_kib = std::numeric_limits<std::uint64_t>::max() >> 10;
  std::uint64_t bytes = figure_in("/proc/meminfo", "MemAvailable:").value_or(unknown_kib) << 10;
  for (const std::filesystem::path& group : control_groups("memory")) {
    // Cached files make way, so they do not count as used.
    for (const auto& [file, in_use] :
         {std::pair{"memory.max", "anon"}, std::pair{"memory.limit_in_bytes", "total_rss"}}) {
      const std::optional<std::uint64_t> limit = figure_in(group / file);
      if (!limit) continue;
      const std::uint64_t used = figure_in(group / "memory.stat", in_use).value_or(0);
      bytes = std::min(bytes, *limit - std::min(*limit, used));
    }
  }
  return bytes;
}

int granted_cores() {
  cpu_set_t usable;
  std::int64_t cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
  for (const std::filesystem::path& group : control_groups("cpu")) {
    std::int64_t quota = 0;  // Stays 0 for "max", and is -1 for none in version 1.
    std::int64_t period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  }
  return static_cast<int>(cores);
}

}  // namespace warplab
