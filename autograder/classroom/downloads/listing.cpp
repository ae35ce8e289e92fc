#include "classroom/downloads/listing.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <initializer_list>
#include <optional>
#include <utility>

#include "classroom/downloads/pack.hpp"
#include "classroom/formats/names.hpp"
#include "course/own_files.hpp"
#include "model/error.hpp"
#include "model/text.hpp"
#include "process/compiler.hpp"

namespace warplab::downloads {
namespace {

namespace fs = std::filesystem;

constexpr int deepest_archive = 3;
constexpr int deepest_folder = 32;
constexpr ArchiveAllowance class_allowance{1'000'000, std::uint64_t{16} << 30};
constexpr std::string_view not_a_file = "it is a link or a device, and those are not followed";

bool has_ending(std::string_view name, std::initializer_list<std::string_view> endings) {
  const std::string lowered = ascii_lowered(name);
  return std::any_of(endings.begin(), endings.end(),
                     [&](std::string_view ending) { return lowered.ends_with(ending); });
}

/// What systems and tools leave behind. It includes warplab's backups of earlier answers.
bool is_litter(std::string_view part) {
  return part.starts_with("._") || part == "__MACOSX" || part == ".DS_Store" ||
         part == "Thumbs.db" || part == "desktop.ini" || part == ".git" || part == ".warplab" ||
         part == ".ipynb_checkpoints" || part == ".history" || part == pack_receipt_name;
}

Listed listed_file(std::string name) {
  Listed file{std::move(name)};
  if (file.base() == gradescope_metadata) {
    file.kind = FileKind::metadata;
  } else if (has_source_ending(file.name)) {
    file.kind = FileKind::source;
  } else if (has_ending(file.name, {".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".7z", ".rar"})) {
    file.kind = FileKind::archive;
  }
  return file;
}

std::uint64_t most_mib(FileKind kind) {
  if (kind == FileKind::source) return max_source_bytes >> 20;
  return kind == FileKind::archive ? 128 : 1024;
}

bool is_bare_repository(const fs::path& folder) {
  std::error_code unreadable;
  return fs::is_regular_file(folder / "HEAD", unreadable) &&
         fs::is_directory(folder / "objects", unreadable);
}

void list_folder(const fs::path& folder, const std::string& prefix, int depth,
                 const fs::path& work_folder, Listing& files) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string part = showable_name(entry.path().filename().string());
    const bool holds_work = (work_folder.string() + '/').starts_with(entry.path().string() + '/');
    const fs::file_type type = entry.symlink_status().type();
    if (part == ".git" || (type == fs::file_type::directory && is_bare_repository(entry))) {
      Listed git{prefix + part + (part == ".git" ? "" : "/.git"), FileKind::repository};
      if (type == fs::file_type::directory) {
        git.stored = entry.path();
      } else {
        git.problem = "its .git only points elsewhere. Clone it";
      }
      files.push_back(std::move(git));
      continue;
    }
    if (is_litter(part) || holds_work) continue;
    Listed file = listed_file(prefix + part);
    if (type == fs::file_type::directory) {
      file.kind = FileKind::folder;
      try {
        if (depth == deepest_folder) file.problem = "its folders are nested too deep";
        if (depth < deepest_folder)
          list_folder(entry.path(), file.name + '/', depth + 1, work_folder, files);
      } catch (const fs::filesystem_error& error) {
        file.problem = "it cannot be read: " + error.code().message();
      }
    } else if (type != fs::file_type::regular) {
      file.problem = not_a_file;
    } else if (file.kind != FileKind::other) {
      if (access(entry.path().c_str(), R_OK) != 0) {
        file.problem = fmt::format("it cannot be read: {}", std::strerror(errno));
      } else if (entry.file_size() > most_mib(file.kind) << 20) {
        file.problem = fmt::format("it is larger than {} MiB", most_mib(file.kind));
      } else {
        file.stored = entry.path();
      }
    }
    files.push_back(std::move(file));
  }
}

/// Nothing for litter, and for the archive's own root.
std::optional<Listed> listed_entry(const ArchiveEntry& entry) {
  std::string name;
  bool escapes = entry.name.starts_with('/');
  for (const std::string& part : split(entry.name, '/')) {
    if (part == ".git" && entry.name.ends_with(".git/HEAD")) {
      return Listed{.name = name + (name.empty() ? ".git" : "/.git"),
                    .kind = FileKind::repository,
                    .problem = "it is in an archive. Unpack that, and give the folder"};
    }
    if (is_litter(part)) return std::nullopt;
    escapes = escapes || part == "..";
    if (!part.empty() && part != ".") name += (name.empty() ? "" : "/") + part;
  }
  if (name.empty()) return std::nullopt;
  Listed file = listed_file(name);
  if (entry.folder) file.kind = FileKind::folder;
  if (!entry.folder && !entry.regular) file.problem = not_a_file;
  if (escapes) file.problem = "its path leads out of the archive";
  return file;
}

/// An Error is the archive's fault. A full disk is ours, and must not cost a student their mark,
/// so that is a filesystem_error.
void unpack_entry(ArchiveReader& reader, std::uint64_t most, const fs::path& target) {
  std::ofstream stream(target, std::ios::binary);
  reader.read(most, [&](std::string_view piece) { stream << piece; });
  stream.close();
  if (!stream)
    throw fs::filesystem_error("cannot unpack", target, {errno, std::generic_category()});
}

Listing sorted_by_name(Listing files) {
  std::stable_sort(files.begin(), files.end(),
                   [](const Listed& one, const Listed& other) { return one.name < other.name; });
  return files;
}

}  // namespace

Unpacking::Unpacking(fs::path folder) : folder_(std::move(folder)) {
  fs::remove_all(folder_);
  fs::create_directories(folder_);
}

Unpacking::~Unpacking() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Listing list_archive(const fs::path& archive, ArchiveAllowance& allowance, Unpacking& unpacking) {
  Listing files;
  ArchiveReader reader(archive, allowance);
  while (const std::optional<ArchiveEntry> entry = reader.next()) {
    std::optional<Listed> file = listed_entry(*entry);
    if (!file) continue;
    if (file->problem.empty() && file->kind != FileKind::other && file->kind != FileKind::folder) {
      const fs::path target = unpacking.new_file();
      try {
        unpack_entry(reader, most_mib(file->kind) << 20, target);
        file->stored = target;
      } catch (const Error& error) {
        file->problem = error.what();
        fs::remove(target);
      }
    }
    files.push_back(std::move(*file));
  }
  return sorted_by_name(std::move(files));
}

Listing list_download(const fs::path& path, const fs::path& work_folder, Unpacking& unpacking) {
  if (fs::is_directory(path)) {
    Listing files;
    list_folder(fs::canonical(path), "", 0, fs::weakly_canonical(work_folder), files);
    return sorted_by_name(std::move(files));
  }
  ArchiveAllowance allowance = class_allowance;
  return list_archive(path, allowance, unpacking);
}

Listing with_archives_opened(Listing files, Unpacking& unpacking) {
  ArchiveAllowance allowance;
  // Level by level, so that an archive of data cannot use up the allowance of the answer beside it.
  for (int depth = 1; depth <= deepest_archive + 1; ++depth) {
    Listing opened;
    for (Listed& file : files) {
      if (file.kind == FileKind::archive && file.problem.empty()) {
        try {
          if (depth > deepest_archive)
            throw Error("archives are nested more than {} deep", deepest_archive);
          if (has_ending(file.name, {".7z", ".rar"})) throw Error("only zip and tar can be read");
          for (Listed& member : list_archive(file.stored, allowance, unpacking)) {
            member.name = file.name + '/' + member.name;
            member.attempt = file.attempt;
            member.upload = file.upload;
            opened.push_back(std::move(member));
          }
          continue;
        } catch (const Error& error) {
          file.problem = error.what();
        }
      }
      opened.push_back(std::move(file));
    }
    files = std::move(opened);
  }
  return sorted_by_name(std::move(files));
}

}  // namespace warplab::downloads
