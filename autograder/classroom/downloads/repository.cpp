#include "classroom/downloads/repository.hpp"

#include <algorithm>
#include <sstream>

#include "classroom/formats/names.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::downloads {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sha1_digits = 40;
constexpr std::size_t sha256_digits = 64;
constexpr std::chrono::seconds git_patience{60};

bool is_commit_id(std::string_view text) {
  return (text.size() == sha1_digits || text.size() == sha256_digits) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// Empty unless it is a plain file, with no link on the way to it.
std::string repository_text(const fs::path& file) {
  constexpr std::uintmax_t most_bytes = 16 << 20;
  if (!fs::is_regular_file(file) || fs::canonical(file) != file || fs::file_size(file) > most_bytes)
    return {};
  return std::string(trimmed(read_file(file)));
}

std::string head_commit(const fs::path& folder) {
  constexpr std::string_view pointer = "ref: ";
  std::string id = repository_text(folder / "HEAD");
  if (id.starts_with("ref: refs/")) {
    const std::string branch = id.substr(pointer.size());
    id = repository_text(folder / branch);
    for (const std::string& line : split(repository_text(folder / "packed-refs"), '\n')) {
      if (id.empty() && line.ends_with(' ' + branch)) id = line.substr(0, line.find(' '));
    }
  }
  if (!is_commit_id(id)) throw Error("its HEAD names no commit");
  return id;
}

/// Links and alternates could lend it another student's work.
void require_own_objects(const fs::path& objects) {
  const auto is_plain = [](const fs::directory_entry& entry) {
    return fs::is_directory(entry.symlink_status()) || fs::is_regular_file(entry.symlink_status());
  };
  if (!is_plain(fs::directory_entry(objects)) || fs::exists(objects / "info/alternates") ||
      !std::all_of(fs::recursive_directory_iterator(objects), {}, is_plain))
    throw Error("its objects lie elsewhere. Clone it without --shared or --reference");
}

}  // namespace

Repository::Repository(const fs::path& git, const fs::path& folder, Unpacking& unpacking)
    : unpacking_(&unpacking) {
  std::string cut_off;
  try {
    head_ = head_commit(folder);
    require_own_objects(folder / "objects");
    cut_off = repository_text(folder / "shallow");
  } catch (const fs::filesystem_error& error) {
    throw Error("{}", error.code().message());
  }
  shallow_ = !cut_off.empty();

  const fs::path ours = fs::absolute(unpacking.new_file());
  fs::create_directories(ours / "refs");
  fs::create_directories(ours / "info");
  write_file(ours / "HEAD", head_ + '\n');
  if (shallow_) write_file(ours / "shallow", cut_off + '\n');
  write_file(ours / "config",
             fmt::format("[core]\nrepositoryFormatVersion = 1\nbare = true\ncommitGraph = false\n"
                         "[extensions]\nobjectFormat = {}\n",
                         head_.size() == sha1_digits ? "sha1" : "sha256"));
  // These come before any .gitattributes, so each file is exported as it was committed.
  write_file(ours / "info/attributes",
             "* -export-ignore -export-subst -text -ident -filter !working-tree-encoding\n");
  git_ = {.arguments = {git},
          .directory = ours,
          .environment = {{"GIT_DIR", ours},
                          {"GIT_OBJECT_DIRECTORY", folder / "objects"},
                          {"GIT_CONFIG_NOSYSTEM", "1"}},
          .memory_bytes = std::uint64_t{4} << 30,
          .file_bytes = std::uint64_t{1} << 30,
          .bare_environment = true};
}

std::string Repository::run_git(const std::vector<std::string>& arguments) const {
  Command command = git_;
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  const Outcome outcome = run(command, git_patience);
  if (outcome.exit.succeeded()) return outcome.output;
  if (outcome.exit.timed_out || outcome.exit.signal != 0)
    throw Error("git was stopped, for the time, memory or disk that it took");
  throw Error("git says \"{}\"", showable_name(split(trimmed(outcome.output), '\n').back()));
}

std::vector<Commit> Repository::history() const {
  std::vector<Commit> commits;
  const std::string log =
      run_git({"rev-list", "--first-parent", "--timestamp", "--max-count=10000", head_});
  for (const std::string& line : split(log, '\n')) {
    std::int64_t seconds = 0;
    std::string id;
    if (std::istringstream(line) >> seconds >> id && is_commit_id(id))
      commits.push_back({id, std::chrono::sys_seconds(std::chrono::seconds(seconds))});
  }
  if (commits.empty()) throw Error("its HEAD names no commit");
  return commits;
}

Listing Repository::files(const Commit& commit) const {
  const fs::path zip = fs::absolute(unpacking_->new_file());
  std::ignore = run_git({"archive", "--format=zip", "-0", "--output", zip, commit.id});
  constexpr std::uintmax_t empty_zip_bytes = 22;  // And the commit's id, as its comment.
  if (fs::file_size(zip) <= empty_zip_bytes + commit.id.size()) return {};
  ArchiveAllowance allowance;
  return list_archive(zip, allowance, *unpacking_);
}

}  // namespace warplab::downloads
