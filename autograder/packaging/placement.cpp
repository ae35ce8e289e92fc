#include "packaging/placement.hpp"

#include <algorithm>

#include "classroom/formats/digest.hpp"
#include "course/installation.hpp"
#include "course/stored.hpp"
#include "model/error.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

/// What was written, so that an update can tell it from the user's work.
struct FileList {
  std::string kind;
  Digests files;

  [[nodiscard]] bool has(const std::string& name, const std::string& content) const {
    return files.contains(name) && files.at(name) == sha256(content);
  }
};

WARPLAB_DEFINE_JSON(FileList, kind, files)

bool is_exercise(const std::string& name) {
  return name.starts_with("exercises/");
}

FileList read_file_list(const fs::path& folder) {
  const fs::path file = folder / file_list_name;
  if (!fs::exists(file)) return {};
  auto list = read_stored<FileList>(file, file_list_format);
  for (const auto& entry : list.files) {
    const fs::path name = fs::path(entry.first).lexically_normal();
    if (name.empty() || name.is_absolute() || *name.begin() == "..")
      throw Error("{} is damaged: '{}' is outside the folder", file.string(), entry.first);
  }
  return list;
}

/// Renames a file to NAME.yours, or NAME.yours-2 if that is taken.
std::string set_file_aside(const fs::path& folder, const std::string& name) {
  std::string aside = name + ".yours";
  for (int number = 2; fs::exists(folder / aside); ++number)
    aside = fmt::format("{}.yours-{}", name, number);
  fs::rename(folder / name, folder / aside);
  return aside;
}

void remove_with_empty_folders(const fs::path& folder, const std::string& name) {
  std::error_code not_empty;
  for (fs::path path = name; !path.empty() && fs::remove(folder / path, not_empty);)
    path = path.parent_path();
}

/// Whether a file is the exercise of one of those lessons, or lies in its folder.
bool belongs_to_any(const std::string& name, const std::vector<std::string>& lessons) {
  return std::ranges::any_of(lessons, [&](const std::string& lesson) {
    return name == "exercises/" + lesson + ".cu" || name.starts_with("lessons/" + lesson + '/');
  });
}

/// If anything was added to it or changed in it, it may hold the only copy of that.
bool is_unchanged_zip(const fs::path& zip, const std::string& kind) {
  try {
    const ListedZip found = read_listed_zip(zip, file_list_name);
    const auto listed = Json::parse(found.list).get<FileList>();
    return listed.kind == kind && listed.files == found.others;
  } catch (const std::exception&) {
    return false;
  }
}

void require_room_for_zip(const fs::path& zip, const std::string& kind) {
  if (fs::exists(zip) && !is_unchanged_zip(zip, kind))
    throw Error(
        "{} exists, and is not a {} as warplab made it. Name a new file, or move that one away",
        zip.string(), kind);
}

}  // namespace

Placement place(const FileSet& files, const fs::path& folder, const std::string& kind) {
  const FileList before = read_file_list(folder);
  Placement placement{.updated = before.kind == kind};
  if (!placement.updated) {
    if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
      throw Error("{} is in use, and is not a {} that warplab made. Name a new folder",
                  folder.string(), kind);
    }
    // Marked first, so that a run that is cut short can be repeated.
    fs::create_directories(folder);
    write_stored(folder / file_list_name, file_list_format, FileList{kind, {}});
  }
  FileList now{kind, {}};
  std::vector<std::string> left_as_they_are = lessons_begun(folder);
  std::erase_if(left_as_they_are, [&](const std::string& lesson) {
    return files.contains("exercises/" + lesson + ".cu");
  });
  for (const auto& [name, digest] : before.files) {
    if (files.contains(name) || !fs::is_regular_file(folder / name)) continue;
    if (belongs_to_any(name, left_as_they_are)) {
      now.files[name] = digest;
      if (is_exercise(name)) placement.answers.push_back(name);
    } else if (before.has(name, read_file(folder / name))) {
      remove_with_empty_folders(folder, name);
    } else {
      placement.set_aside.push_back(set_file_aside(folder, name));
    }
  }
  for (const auto& [name, content] : files) {
    now.files[name] = sha256(content);
    if (fs::exists(folder / name)) {
      const std::string present = read_file(folder / name);
      if (present == content) continue;  // Its time stays, so nothing is built again.
      const bool changed = !before.has(name, present);
      if (changed && is_exercise(name)) placement.answers.push_back(name);
      if (changed && (is_exercise(name) || before.has(name, content))) continue;
      if (changed) placement.set_aside.push_back(set_file_aside(folder, name));
    }
    write_with_mode(folder / name, content);
  }
  write_stored(folder / file_list_name, file_list_format, now);
  return placement;
}

std::vector<std::string> lessons_begun(const fs::path& folder) {
  const FileList list = read_file_list(folder);
  std::vector<std::string> lessons;
  for (const auto& entry : list.files) {
    const fs::path file = folder / entry.first;
    if (is_exercise(entry.first) && fs::exists(file) && !list.has(entry.first, read_file(file)))
      lessons.push_back(file.stem());
  }
  return lessons;
}

void place_in_zip(FileSet files, const fs::path& zip, const std::string& kind) {
  require_room_for_zip(zip, kind);
  Json list{{"format", file_list_format}, {"kind", kind}};
  for (const auto& [name, content] : files) list["files"][name] = sha256(content);
  files[std::string(file_list_name)] = dump(list, 2) + '\n';
  fs::create_directories(fs::absolute(zip).parent_path());
  write_zip(zip, files);
}

Placement place_with_zip(FileSet files, const fs::path& folder, const fs::path& zip,
                         const std::string& kind) {
  require_room_for_zip(zip, kind);  // Before the folder changes.
  Placement placement = place(files, folder, kind);
  for (auto& [name, content] : files) content = read_file(folder / name);
  place_in_zip(std::move(files), zip, kind);
  return placement;
}

}  // namespace warplab
