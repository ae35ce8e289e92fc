#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/formats/archive.hpp"

/// The steps of read_submissions(): list the files, find whose they are, choose the answers.
namespace warplab::downloads {

inline constexpr std::string_view gradescope_metadata = "submission_metadata.yml";

/// What a file may be, to judge by its name. A `repository` is a .git, and is not looked into.
enum class FileKind : std::uint8_t { source, archive, metadata, other, folder, repository };

/// A file in a download. Its name is only ever text: what we unpack is stored under a number.
struct Listed {
  std::string name;  ///< With `/` between folders, and after an archive's name.
  FileKind kind = FileKind::other;
  std::string stored;        ///< Where its bytes are, if they are of use and could be read.
  std::string problem;       ///< Why they could not.
  std::int64_t attempt = 0;  ///< Its time in seconds, where a download holds whole attempts.
  std::uint64_t upload = 0;  ///< The id of a Canvas attachment or a PrairieLearn submission.

  /// The name up to its first `/`.
  [[nodiscard]] std::string top() const { return name.substr(0, name.find('/')); }
  [[nodiscard]] bool at_top() const { return name.find('/') == std::string::npos; }
  [[nodiscard]] std::string base() const { return name.substr(name.rfind('/') + 1); }
};

using Listing = std::vector<Listed>;

/// A folder of unpacked files, which starts empty and is removed with this object.
class Unpacking {
 public:
  explicit Unpacking(std::filesystem::path folder);
  Unpacking(const Unpacking&) = delete;
  Unpacking& operator=(const Unpacking&) = delete;
  ~Unpacking();

  std::filesystem::path new_file() { return folder_ / std::to_string(++files_); }

 private:
  std::filesystem::path folder_;
  std::uint64_t files_ = 0;
};

/// What an archive holds, by name. An Error if it cannot be read to its end.
Listing list_archive(const std::filesystem::path& archive, ArchiveAllowance& allowance,
                     Unpacking& unpacking);

/// A class's folder or archive, by name. Links are not followed, archives inside stay closed, and
/// a folder that holds `work_folder` is left out.
Listing list_download(const std::filesystem::path& path, const std::filesystem::path& work_folder,
                      Unpacking& unpacking);

/// One student's files, with each archive that can be read replaced by what it holds.
Listing with_archives_opened(Listing files, Unpacking& unpacking);

}  // namespace warplab::downloads
