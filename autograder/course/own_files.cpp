#include "course/own_files.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "model/file.hpp"
#include "model/text.hpp"
#include "process/compiler.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_own_files = 64;
constexpr std::size_t longest_own_path = 200;

/// Those in any directive, since a macro may name the file. One too many does no harm.
std::vector<std::string> quoted_names(std::string_view source) {
  if (source.starts_with(utf8_bom)) source.remove_prefix(utf8_bom.size());
  std::vector<std::string> names;
  bool continued = false;
  for (const std::string& whole : split(source, '\n')) {
    std::string_view line = trimmed(whole);
    if (const std::size_t end = line.find("*/"); end < line.find('#'))
      line = trimmed(line.substr(end + 2));
    if (!continued && !line.starts_with('#')) continue;
    continued = line.ends_with('\\');
    const std::vector<std::string> pieces = split(line, '"');
    for (std::size_t at = 1; at + 1 < pieces.size(); at += 2) {
      if (has_source_ending(pieces[at]) || trimmed(pieces[at - 1]).ends_with("include"))
        names.push_back(pieces[at]);
    }
  }
  return names;
}

bool is_lesson_header(const Lesson& lesson, const fs::path& name) {
  std::error_code missing;
  return is_header(name) && fs::is_regular_file(lesson.folder() / name, missing);
}

bool may_go_along(const std::string& path) {
  return !path.starts_with('/') && path.size() <= longest_own_path && has_source_ending(path) &&
         path.find_first_of(std::string_view("\\\0", 2)) == std::string::npos &&
         ('/' + path).find("/solutions/") == std::string::npos;
}

fs::path kept_folder(const fs::path& copy) {
  return copy.string() + ".files";
}

}  // namespace

bool has_source_ending(std::string name) {
  static const std::set<std::string> endings{".cu", ".cuh", ".cpp", ".cc",  ".c",   ".txt", ".h",
                                             ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tpp"};
  return endings.contains(ascii_lowered(name.erase(0, name.rfind('.'))));
}

Includes includes_of(const Lesson& lesson, const std::string& answer, const FindFile& find) {
  Includes includes;
  std::set<std::string> seen{lesson.name + ".cu"};
  std::deque<std::pair<fs::path, const std::string*>> unread{{"", &answer}};
  for (; !unread.empty(); unread.pop_front()) {
    const auto [folder, source] = unread.front();
    for (const std::string& spelling : quoted_names(*source)) {
      const fs::path path = (folder / spelling).lexically_normal();
      const fs::path name = path.filename();
      const bool lessons =
          is_lesson_header(lesson, name) &&
          (spelling == name || path == name || path.parent_path().filename() == lesson.name);
      if (lessons && spelling != name && may_go_along(path))
        includes.files[path] = "#include <" + name.string() + ">\n";
      if (!seen.insert(path).second) continue;
      std::optional<std::string> content = find(path);
      if (!content) continue;
      if (lessons) {
        if (*content != read_file(lesson.folder() / name)) includes.hides_lesson_file = true;
      } else if (!may_go_along(path) || includes.files.size() >= most_own_files) {
        includes.left_out.push_back(path);
      } else {
        unread.emplace_back(path.parent_path(), &(includes.files[path] = std::move(*content)));
      }
    }
  }
  return includes;
}

Includes includes_on_disk(const Lesson& lesson, const fs::path& answer) {
  const auto find = [&](const std::string& path) -> std::optional<std::string> {
    const fs::path file = answer.parent_path() / path;
    std::error_code missing;
    if (!fs::is_regular_file(file, missing) || fs::file_size(file) > max_source_bytes)
      return std::nullopt;
    return read_file(file);
  };
  return includes_of(lesson, find(answer.filename()).value_or(""), find);
}

std::string answer_fingerprint(const Lesson& lesson, const fs::path& answer) {
  std::string print = fingerprint(answer);
  for (const auto& [path, content] : includes_on_disk(lesson, answer).files)
    print = text_fingerprint(print.append(path).append(text_fingerprint(content)));
  return print;
}

/// They lie side by side, with a backslash for each slash, so that no path leads out of the folder.
void keep_own_files(const fs::path& copy, const OwnFiles& files) {
  fs::remove_all(kept_folder(copy));
  for (const auto& [path, content] : files) {
    std::string name = path;
    std::ranges::replace(name, '/', '\\');
    fs::create_directories(kept_folder(copy));
    write_file(kept_folder(copy) / name, content);
  }
}

OwnFiles kept_own_files(const fs::path& copy) {
  OwnFiles files;
  if (!fs::is_directory(kept_folder(copy))) return files;
  for (const fs::path& file : fs::directory_iterator(kept_folder(copy))) {
    std::string path = file.filename();
    std::ranges::replace(path, '\\', '/');
    files[path] = read_file(file);
  }
  return files;
}

StagedAnswer::StagedAnswer(const Lesson& lesson, const std::string& answer, const OwnFiles& files) {
  std::ptrdiff_t depth = 0;
  for (const auto& entry : files) {
    const fs::path path = entry.first;
    depth = std::max(depth, std::count(path.begin(), path.end(), ".."));
  }
  fs::path home = folder_.path();
  while (depth-- > 0) home /= "exercises";
  fs::create_directories(home);
  for (const auto& [path, content] : files) {
    const fs::path staged = (home / path).lexically_normal();
    fs::create_directories(staged.parent_path());
    write_file(staged, content);
    own_files.push_back(staged);
  }
  file = home / (lesson.name + ".cu");
  write_file(file, answer);
}

}  // namespace warplab
