#include "site/output.hpp"

#include <set>

#include "course/stored.hpp"
#include "model/file.hpp"

namespace warplab {

struct SiteRecord {
  std::set<std::string> files;
};

WARPLAB_DEFINE_JSON(SiteRecord, files)

namespace {

constexpr const char* site_record_name = ".warplab-site.json";

SiteRecord earlier_site(const std::filesystem::path& folder) {
  if (!exists(folder) || (is_directory(folder) && is_empty(folder))) return {};
  if (!exists(folder / site_record_name)) {
    throw Error(
        "{} is in use, and is not a site that warplab made. Give --out a new or empty folder",
        folder.string());
  }
  return read_stored<SiteRecord>(folder / site_record_name, site_format);
}

}  // namespace

void check_site_folder(const std::filesystem::path& folder) {
  earlier_site(folder);
}

void write_site(const std::filesystem::path& folder, const SiteFiles& files) {
  const SiteRecord earlier = earlier_site(folder);
  SiteRecord now;
  for (const auto& [name, content] : files) {
    if (exists(symlink_status(folder / name)) && !earlier.files.contains(name)) {
      throw Error("the site would overwrite {}, which warplab did not make. Move it away",
                  (folder / name).string());
    }
    now.files.insert(name);
  }
  std::error_code failure;
  create_directories(folder, failure);
  if (failure) throw Error("cannot create {}: {}", folder.string(), failure.message());

  // The record comes first, so that whatever a crash leaves is known to be ours.
  SiteRecord both = earlier;
  both.files.insert(now.files.begin(), now.files.end());
  write_stored(folder / site_record_name, site_format, both);
  for (const auto& [name, content] : files) write_file(folder / name, content);
  for (const std::string& name : earlier.files) {
    if (!files.contains(name) && name.find('/') == std::string::npos &&
        is_regular_file(folder / name))
      remove(folder / name);
  }
  write_stored(folder / site_record_name, site_format, now);
}

}  // namespace warplab
