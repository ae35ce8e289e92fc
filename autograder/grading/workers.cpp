#include "grading/workers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.hpp"

namespace warplab {

std::uint64_t memory_to_check(const std::vector<Lesson>& lessons) {
  std::uint64_t most_mib = 0;
  for (const Lesson& lesson : lessons) most_mib = std::max(most_mib, lesson.timed_mib);
  return memory_to_check(most_mib << 20);
}

Workers workers_that_fit(int wanted, int cores, std::uint64_t free_bytes,
                         std::uint64_t bytes_each) {
  const auto count =
      static_cast<int>(std::clamp<std::uint64_t>(free_bytes / bytes_each, 1, std::max(wanted, 1)));
  return {count, std::max(cores / count, 1), free_bytes / count};
}

std::string cut_text(int wanted, const Workers& workers) {
  if (workers.count >= wanted) return {};
  return fmt::format("Checking {} at a time, not {}: the {} MiB of free memory hold no more.",
                     counted(workers.count, "file"), wanted,
                     grouped(workers.count * workers.memory_bytes >> 20));
}

}  // namespace warplab
