#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "packaging/file_set.hpp"

namespace warplab {

inline constexpr int file_list_format = 1;

/// What place() did with a folder's own work. Paths are relative to the folder.
struct Placement {
  bool updated = false;                ///< The folder had been filled before.
  std::vector<std::string> answers;    ///< Exercises that differ from their stubs, left alone.
  std::vector<std::string> set_aside;  ///< The new names of changed files that were in the way.
};

/// Fills a new or empty folder, or updates one that was filled as the same `kind`, such as
/// "handout". Any other folder is refused with an Error.
///
/// Only what is still as it was written is replaced or removed. A changed exercise stays. Any
/// other changed file stays too, unless a new version needs its place: then it is renamed.
Placement place(const FileSet& files, const std::filesystem::path& folder, const std::string& kind);

/// The lessons whose exercises have been changed since place() wrote them.
std::vector<std::string> lessons_begun(const std::filesystem::path& folder);

/// Writes a zip. A file that is there is an Error, unless it is an unchanged zip of the same
/// `kind`.
void place_in_zip(FileSet files, const std::filesystem::path& zip, const std::string& kind);

/// Does both. The folder keeps an instructor's edits, and the zip gets them too.
Placement place_with_zip(FileSet files, const std::filesystem::path& folder,
                         const std::filesystem::path& zip, const std::string& kind);

}  // namespace warplab
