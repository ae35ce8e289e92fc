#include "classroom/verdicts/grade_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "course/stored.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

void refuse_foreign_folder(const GradeFolder& folder) {
  if (!std::filesystem::is_directory(folder.root))
    throw Error("{} is a file. Give --out a new or empty folder", folder.root.string());
  if (std::filesystem::is_directory(folder.state())) return;
  for (const std::filesystem::path& entry : std::filesystem::directory_iterator(folder.root)) {
    if (entry == folder.adjustments()) continue;
    throw Error("{} holds {}, which is not from an earlier run. Give --out a new or empty folder",
                folder.root.string(), entry.filename().string());
  }
}

}  // namespace

void to_json(Json& json, const ClassState& state) {
  json = {{"secret", state.secret},           {"gpu", state.gpu},
          {"thresholds", state.thresholds},   {"references", state.references},
          {"scales", state.scales},           {"lessons", state.lessons},
          {"lesson_list", state.lesson_list}, {"assignment_file", state.assignment_file}};
}

void from_json(const Json& json, ClassState& state) {
  state = {json.at("secret"),          json.at("gpu"),
           json.at("thresholds"),      json.value("scales", decltype(state.scales){}),
           json.at("lessons"),         json.at("lesson_list"),
           json.at("assignment_file"), json.value("references", decltype(state.references){})};
}

FolderClaim::FolderClaim(const GradeFolder& folder) {
  namespace fs = std::filesystem;
  if (fs::exists(folder.root)) refuse_foreign_folder(folder);
  std::error_code failure;
  for (const fs::path& own : {folder.root, folder.state()}) {
    // Students may have accounts on this machine. Where modes cannot be set, none are enforced.
    std::error_code no_modes;
    if (fs::create_directories(own, failure))
      fs::permissions(own, fs::perms::others_all, fs::perm_options::remove, no_modes);
    if (failure) throw Error("cannot create {}: {}", own.string(), failure.message());
  }
  const fs::path lock = folder.state() / "lock";
  descriptor_ = open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw Error("cannot write {}: {}", lock.string(), std::strerror(errno));
  // Any other failure means a file system without locks, as some clusters have.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error("another run is grading into {}. Wait for it to end, or stop it",
                folder.root.string());
  }
}

FolderClaim::~FolderClaim() {
  close(descriptor_);
}

ClassState read_class_state(const GradeFolder& folder) {
  if (!std::filesystem::exists(folder.class_state())) return {.secret = random_token()};
  return read_stored<ClassState>(folder.class_state(), class_state_format);
}

void write_class_state(const GradeFolder& folder, const ClassState& state) {
  write_stored(folder.class_state(), class_state_format, state);
}

}  // namespace warplab
