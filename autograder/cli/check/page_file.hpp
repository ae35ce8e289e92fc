#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace warplab::cli {

/// The file that `--html` names, if it names one.
class PageFile {
 public:
  /// Throws an Error if the page would take the place of one of `sources`, or of any other source.
  PageFile(std::string name, const std::vector<std::filesystem::path>& sources);

  /// Keeps a failure for later, since the report must still be printed.
  void write(const std::function<std::string()>& page);

  /// Says on standard error how that went, and gives the command's exit status with it.
  [[nodiscard]] int finish(int status) const;

 private:
  std::string name_;
  std::optional<std::string> problem_;
};

}  // namespace warplab::cli
