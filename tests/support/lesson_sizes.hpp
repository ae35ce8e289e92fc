#pragma once

#include <filesystem>
#include <map>
#include <regex>
#include <string>

#include "model/error.hpp"
#include "model/file.hpp"

namespace warplab {

inline std::filesystem::path second_manifest(const std::filesystem::path& course) {
  return course / "lessons/02-uchar4-shared-copy/lesson.toml";
}

/// Gives keys of a manifest's [sizes] new values.
inline void set_sizes(const std::filesystem::path& manifest,
                      const std::map<std::string, std::string>& values) {
  std::string text = read_file(manifest);
  for (const auto& [key, value] : values) {
    const std::regex entry(fmt::format(R"(\n{} = .*(\n[ \]].*)*)", key));
    if (!std::regex_search(text, entry)) throw Error("{} has no {}", manifest.string(), key);
    text = std::regex_replace(text, entry, fmt::format("\n{} = {}", key, value));
  }
  write_file(manifest, text);
}

/// Lesson 2 keeps its large stage, but that takes only a moment. The grid still fills a GPU.
inline void shorten_large_stage(const std::filesystem::path& course) {
  set_sizes(second_manifest(course),
            {{"sampled", "[[301]]"}, {"timed", "[512]"}, {"timed_mib", "4"}});
}

/// A `timed_mib` that no machine has.
inline constexpr const char* too_many_mib = "100000000";

}  // namespace warplab
