#include "classroom/downloads/server_state.hpp"

#include <algorithm>

#include "classroom/downloads/intake.hpp"
#include "classroom/formats/names.hpp"
#include "course/stored.hpp"
#include "model/text.hpp"

namespace warplab {

void to_json(Json& json, const Account& value) {
  json = {{"id", value.id},
          {"name", value.name},
          {"other_ids", value.other_ids},
          {"token", value.token},
          {"resting_token", value.resting_token}};
}

void from_json(const Json& json, Account& value) {
  value = {json.at("id"), json.at("name"), json.at("other_ids"), json.at("token"),
           json.value("resting_token", "")};
}

WARPLAB_DEFINE_JSON(Accounts, is_class, instructor_token, students)
WARPLAB_DEFINE_JSON(SentAnswer, lesson, time, source, own_files, fingerprint, seed, use_gpu, quick,
                    only_size)

SentAnswer AttemptFolder::read_answer() const {
  return read_stored<SentAnswer>(answer(), server_state_format);
}

std::filesystem::path ServerState::student(const std::string& id) const {
  return root / "students" / safe_file_name(id);
}

AttemptFolder ServerState::attempt(const std::string& id, int number) const {
  return {student(id) / "attempts" / std::to_string(number)};
}

AttemptFolder ServerState::new_attempt(const std::string& id, int least_number) const {
  const std::filesystem::path attempts = student(id) / "attempts";
  std::filesystem::create_directories(attempts);
  while (!std::filesystem::create_directory(attempt(id, least_number).root)) ++least_number;
  for (auto folder = attempts; folder != root.parent_path(); folder = folder.parent_path())
    flush_to_disk(folder);
  return attempt(id, least_number);
}

Accounts ServerState::read_accounts() const {
  return read_stored<Accounts>(accounts(), server_state_format);
}

std::vector<AttemptFolder> ServerState::attempts(const std::string& id) const {
  std::vector<AttemptFolder> found;
  if (!std::filesystem::exists(student(id) / "attempts")) return found;
  for (const auto& entry : std::filesystem::directory_iterator(student(id) / "attempts")) {
    const AttemptFolder folder{entry.path()};
    if (is_digits(entry.path().filename().string()) && std::filesystem::exists(folder.answer()))
      found.push_back(folder);
  }
  std::ranges::sort(found, {}, &AttemptFolder::number);
  return found;
}

void store_durably(const std::filesystem::path& file, const Json& value) {
  std::filesystem::path known = file.parent_path();
  while (!std::filesystem::exists(known)) known = known.parent_path();
  std::filesystem::create_directories(file.parent_path());
  const std::filesystem::path draft = file.string() + '.' + random_token();
  write_stored(draft, server_state_format, value);
  flush_to_disk(draft);
  std::filesystem::rename(draft, file);
  for (std::filesystem::path entry = file; entry != known; entry = entry.parent_path())
    flush_to_disk(entry.parent_path());
}

}  // namespace warplab
