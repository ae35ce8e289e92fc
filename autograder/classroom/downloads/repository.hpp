#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "classroom/downloads/listing.hpp"
#include "process/child.hpp"

namespace warplab::downloads {

struct Commit {
  std::string id;
  std::chrono::sys_seconds time;  ///< By the committer's own clock.
};

/// A student's Git repository. Its config, hooks and attributes can all name programs to run, so
/// git never sees it: git works in an empty repository of ours, and borrows only the objects.
/// Whatever cannot be read is an Error that gives the reason.
class Repository {
 public:
  /// `folder` is a .git, or a bare repository. `unpacking` must outlive this object.
  Repository(const std::filesystem::path& git, const std::filesystem::path& folder,
             Unpacking& unpacking);

  /// From HEAD back, by first parents: the states that its branch has had.
  [[nodiscard]] std::vector<Commit> history() const;

  /// Whether the clone lacks the start of its history.
  [[nodiscard]] bool shallow() const { return shallow_; }

  [[nodiscard]] Listing files(const Commit& commit) const;

 private:
  [[nodiscard]] std::string run_git(const std::vector<std::string>& arguments) const;

  Unpacking* unpacking_;
  std::string head_;
  bool shallow_ = false;
  Command git_;
};

}  // namespace warplab::downloads
