#include "cli/check/page_file.hpp"

#include <algorithm>
#include <utility>

#include "cli/commands.hpp"
#include "course/own_files.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "report/terminal.hpp"

namespace warplab::cli {

PageFile::PageFile(std::string name, const std::vector<std::filesystem::path>& sources)
    : name_(std::move(name)) {
  std::error_code missing;
  const auto is_page = [&](const auto& source) { return equivalent(source, name_, missing); };
  // Headers are known only by their endings, which also catch `--html a.cu b.cu`.
  if (std::ranges::any_of(sources, is_page) ||
      has_source_ending(std::filesystem::canonical(name_, missing))) {
    throw Error("--html would overwrite the source file {}. Name another, such as report.html",
                name_);
  }
}

void PageFile::write(const std::function<std::string()>& page) {
  if (name_.empty()) return;
  const std::filesystem::path file = name_;
  try {
    if (exists(file) && !is_regular_file(file))
      throw Error("cannot write {}: it is not a plain file", name_);
    write_file(weakly_canonical(file), page());
  } catch (const std::runtime_error& error) {
    problem_ = error.what();
  }
}

int PageFile::finish(int status) const {
  if (name_.empty()) return status;
  std::fflush(stdout);
  fmt::print(stderr, "\n{}\n", printable(problem_ ? "warplab: " + *problem_ : "Wrote " + name_));
  return problem_ && status == exit_success ? exit_unable : status;
}

}  // namespace warplab::cli
