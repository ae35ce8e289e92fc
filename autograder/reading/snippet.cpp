#include "reading/snippet.hpp"

#include <algorithm>
#include <vector>

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {

Snippet read_snippet(const std::filesystem::path& file, const std::string& name) {
  const std::vector<std::string> lines = split(read_file(file), '\n');
  const std::string mark = fmt::format("//! [{}]", name);
  const auto is_mark = [&](const std::string& line) {
    return line.find(mark) != std::string::npos;
  };
  const auto start = std::find_if(lines.begin(), lines.end(), is_mark);
  const auto end = start == lines.end() ? start : std::find_if(start + 1, lines.end(), is_mark);
  if (end == lines.end())
    throw Error("no snippet '{}' in {}: it needs two lines {}", name, file.filename().string(),
                mark);

  std::vector<std::string> shown(start + 1, end);
  std::erase_if(shown, [](const std::string& line) { return trimmed(line).starts_with("//! ["); });
  std::size_t margin = std::string::npos;
  for (std::string& line : shown) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    margin = std::min(margin, line.find_first_not_of(' '));
  }
  Snippet snippet{
      static_cast<int>(start - lines.begin()) + 2, static_cast<int>(end - lines.begin()), {}};
  for (std::string& line : shown) snippet.code += line.erase(0, margin) + '\n';
  return snippet;
}

}  // namespace warplab
