#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace warplab {

/// SHA-256 as 64 hexadecimal digits, as `sha256sum` prints it.
std::string sha256(std::string_view bytes);

/// Each file's SHA-256, by its path.
using Digests = std::map<std::string, std::string>;

/// What tells whether a zip that lists its own files is still as it was written.
struct ListedZip {
  std::string list;  ///< Empty if it has none.
  Digests others;
};

/// Throws an Error if it is no archive, or passes an archive's limits.
ListedZip read_listed_zip(const std::filesystem::path& zip, std::string_view list_name);

}  // namespace warplab
