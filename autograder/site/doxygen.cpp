#include "site/doxygen.hpp"

#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/toolchain.hpp"

namespace warplab {

Doxygen::Doxygen() {
  try {
    program_ = find_on_path("doxygen");
  } catch (const Error&) {
    throw Error(
        "the site needs Doxygen, which is not on the PATH. Install it with\n"
        "  sudo apt install doxygen\n"
        "or, without root, with\n"
        "  micromamba install -c conda-forge doxygen");
  }
}

void Doxygen::add(const std::filesystem::path& name, std::string_view content) const {
  const std::filesystem::path file = folder_ / "input" / name;
  create_directories(file.parent_path());
  write_file(file, content);
}

void Doxygen::run(const std::filesystem::path& doxyfile) const {
  const Outcome outcome =
      warplab::run({{program_, doxyfile}, folder_.path()}, std::chrono::minutes(10));
  std::string said(trimmed(outcome.output));
  const std::string prefix = canonical(folder_ / "input").string() + '/';
  for (std::size_t at = 0; (at = said.find(prefix)) != std::string::npos;)
    said.erase(at, prefix.size());
  if (!outcome.exit.succeeded() || !said.empty())
    throw Error("Doxygen failed or warned, so the site was not written:\n{}", said);
}

std::string Doxygen::contents(const std::string& file) const {
  const std::string page = read_file(folder_ / "html" / file);
  const std::size_t start = page.find(R"(<div class="contents">)");
  const std::size_t end = page.rfind("<!-- contents -->");
  if (start == std::string::npos || end == std::string::npos)
    throw Error("cannot make sense of {} from {}: use Doxygen 1.9 to 1.18", file,
                program_.string());
  return page.substr(start, end - start);
}

}  // namespace warplab
