#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace warplab {

/// Writes a zip entry by entry, holding none in memory. The file appears at a stroke, in finish();
/// a writer that is destroyed before that leaves what was there. Failures are Errors.
class ZipWriter {
 public:
  explicit ZipWriter(const std::filesystem::path& file);
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;
  ~ZipWriter();

  /// `name` is UTF-8, with `/` between folders.
  void add(const std::string& name, std::string_view content, unsigned mode = 0644);

  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// ".zip" or ".tar.gz", say, if `name` ends as an archive that can be written. Otherwise empty.
std::string_view archive_ending(std::string_view name);

/// The bytes of an archive with such an ending, which holds one file.
std::string archive_of_one(std::string_view ending, const std::string& name,
                           std::string_view content);

/// What may still be read. Readers draw on it, so that archives inside archives share one.
struct ArchiveAllowance {
  std::uint64_t entries = 20'000;
  std::uint64_t bytes = std::uint64_t{256} << 20;  ///< Unpacked.
};

/// A member of an archive.
struct ArchiveEntry {
  std::string name;      ///< UTF-8 in NFC, with `/` between folders. Never use it as a path.
  bool regular = false;  ///< Not a folder, a link or a device.
  bool folder = false;
  std::optional<std::uint64_t> size;  ///< As the archive claims.
};

/// Reads a zip or a tar (plain, gzip, bzip2 or xz) from start to end, and writes nothing. What is
/// corrupt, encrypted or past the allowance is an Error that gives the reason but no file name.
class ArchiveReader {
 public:
  /// `allowance` must outlive the reader.
  ArchiveReader(const std::filesystem::path& file, ArchiveAllowance& allowance);
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;
  ~ArchiveReader();

  /// Moves to the next entry, if there is one.
  std::optional<ArchiveEntry> next();

  /// Gives the current entry to `sink` in pieces. More than `most` bytes is an Error.
  void read(std::uint64_t most, const std::function<void(std::string_view)>& sink);

  /// The current entry's bytes. More than `most` is an Error.
  std::string read(std::uint64_t most);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab
