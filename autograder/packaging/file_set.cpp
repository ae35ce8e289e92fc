#include "packaging/file_set.hpp"

#include "classroom/formats/archive.hpp"
#include "course/installation.hpp"
#include "model/error.hpp"
#include "model/file.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

bool is_script(const std::string& content) {
  return content.starts_with("#!");
}

/// In one pass, so that what is filled in is never taken for a blank.
std::string filled_in(std::string text, const Blanks& blanks) {
  for (std::size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at)) {
    const std::size_t end = text.find('@', at + 1);
    const auto blank = blanks.find(text.substr(at + 1, end - at - 1));
    if (end == std::string::npos || blank == blanks.end()) {
      ++at;
      continue;
    }
    text.replace(at, end + 1 - at, blank->second);
    at += blank->second.size();
  }
  return text;
}

}  // namespace

void add_if_present(FileSet& files, const fs::path& root, const std::string& name) {
  if (fs::is_regular_file(root / name)) files[name] = read_file(root / name);
}

void add_folder(FileSet& files, const fs::path& root, const std::string& folder,
                const std::function<bool(const std::string& name)>& wanted) {
  if (!fs::is_directory(root / folder)) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root / folder)) {
    const std::string name = entry.path().lexically_relative(root).lexically_normal();
    if (('/' + name).find("/.") != std::string::npos || name.ends_with('~')) continue;
    if (!wanted || wanted(name)) add_if_present(files, root, name);
  }
}

FileSet from_templates(const std::string& name, const Blanks& blanks) {
  const fs::path folder = sources_folder() / "templates" / name;
  FileSet templates;
  add_folder(templates, folder, ".");
  if (templates.empty())
    throw Error("this copy of warplab lacks templates/{}. Run the command in a full one", name);
  FileSet files;
  for (const auto& [path, text] : templates)
    files[filled_in(path, blanks)] = filled_in(text, blanks);
  return files;
}

FileSet inside(const std::string& folder, const FileSet& files) {
  FileSet moved;
  for (const auto& [name, content] : files) moved[fs::path(folder) / name] = content;
  return moved;
}

void write_with_mode(const fs::path& path, const std::string& content) {
  fs::create_directories(path.parent_path());
  write_file(path, content);
  if (is_script(content)) {
    fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }
}

void write_zip(const fs::path& zip, const FileSet& files) {
  ZipWriter writer(zip);
  for (const auto& [name, content] : files)
    writer.add(name, content, is_script(content) ? 0755 : 0644);
  writer.finish();
}

}  // namespace warplab
