#include "classroom/downloads/stored_class.hpp"

#include <algorithm>
#include <utility>

#include "classroom/downloads/roster.hpp"
#include "classroom/formats/digest.hpp"
#include "classroom/formats/names.hpp"
#include "course/own_files.hpp"
#include "course/stored.hpp"

namespace warplab {
namespace {

namespace fs = std::filesystem;
using Member = StoredClass::Member;

constexpr std::string_view answer_is_gone =
    "An earlier download had an answer to this lesson, and the latest has none.";

std::chrono::sys_seconds stored_time(const Json& seconds) {
  return std::chrono::sys_seconds(std::chrono::seconds(seconds.get<std::int64_t>()));
}

Platform stored_platform(const Json& name) {
  for (const Platform platform : {Platform::canvas, Platform::moodle, Platform::blackboard,
                                  Platform::gradescope, Platform::prairielearn}) {
    if (name.get<std::string>() == platform_name(platform)) return platform;
  }
  return Platform::folders;
}

Json member_json(const Member& member) {
  const Submission& student = member.student;
  Json json{{"id", student.id},
            {"name", student.name},
            {"other_ids", student.other_ids},
            {"team", student.team},
            {"late", student.late},
            {"from_folder", student.from_folder},
            {"version", student.version},
            {"notes", student.notes},
            {"attention", student.attention},
            {"feedback_name", student.feedback_name},
            {"download", member.download},
            {"replaced", member.replaced},
            {"lessons", Json::object()}};
  if (student.submitted) json["submitted"] = student.submitted->time_since_epoch().count();
  if (student.cut) {
    json["cut"] = {{"time", student.cut->time.time_since_epoch().count()},
                   {"takes_late_work", student.cut->takes_late_work},
                   {"settled", student.cut->settled}};
  }
  for (const auto& [lesson, file] : student.files)
    json["lessons"][lesson] = {{"submitted_as", file.original}};
  for (const auto& [lesson, missing] : student.missing)
    json["lessons"][lesson] = {{"missing", missing.reason}, {"undecided", missing.undecided}};
  return json;
}

Member stored_member(const Json& json) {
  Submission student{.id = json.at("id"),
                     .name = json.at("name"),
                     .other_ids = json.at("other_ids"),
                     .team = json.value("team", ""),
                     .late = json.at("late"),
                     .from_folder = json.value("from_folder", false),
                     .notes = json.at("notes"),
                     .attention = json.at("attention"),
                     .feedback_name = json.at("feedback_name"),
                     .version = json.at("version")};
  if (json.contains("submitted")) student.submitted = stored_time(json["submitted"]);
  if (const auto cut = json.find("cut"); cut != json.end())
    student.cut = {stored_time(cut->at("time")), cut->at("takes_late_work"), cut->at("settled")};
  for (const auto& [lesson, entry] : json.at("lessons").items()) {
    if (entry.contains("missing")) {
      student.missing[lesson] = {entry.at("missing"), entry.at("undecided")};
    } else {
      student.files[lesson].original = entry.at("submitted_as");
    }
  }
  return {student, json.at("download"), json.at("replaced")};
}

/// From results.json, which is all that a class with no students.json has.
Member reported_member(const Json& json) {
  Submission student{
      .id = json.at("id"), .name = json.at("name"), .notes = json.at("intake_notes")};
  if (const Json& time = json.at("submitted"); !time.is_null())
    student.submitted = downloads::platform_time(time);
  student.late = json.at("late") == true && json.at("days_late") == 0;
  for (const Json& entry : json.at("lessons")) {
    const std::string lesson = entry.at("lesson");
    if (entry.at("missing") == false) {
      student.files[lesson].original = entry.at("submitted_as");
      continue;
    }
    const std::string reason = entry.at("checks").at("compiles").at("findings").at(0).at("message");
    student.missing[lesson] = {reason + '.', !reason.starts_with("No file is named")};
  }
  return {student};
}

struct StoredMembers {
  Platform platform = Platform::folders;
  std::vector<Member> members;
};

void from_json(const Json& json, StoredMembers& stored) {
  stored.platform = stored_platform(json.at("platform"));
  for (const Json& entry : json.at("students"))
    stored.members.push_back(entry.contains("download") ? stored_member(entry)
                                                        : reported_member(entry));
}

StoredMembers stored_members(const GradeFolder& folder) {
  if (fs::exists(folder.students()))
    return read_stored<StoredMembers>(folder.students(), stored_class_format);
  if (fs::exists(folder.results()))
    return read_stored<StoredMembers>(folder.results(), json_format);
  return {};
}

void place_copies(Submission& student, const fs::path& folder) {
  for (auto& [lesson, file] : student.files) file.path = folder / (lesson + ".cu");
}

std::string hand_in_digest(const Member& member) {
  std::string text = member.download;
  for (const auto& [lesson, file] : member.student.files) {
    text += lesson + fingerprint(file.path);
    for (const auto& own : kept_own_files(file.path)) text += own.second;
  }
  return sha256(text);
}

/// The first download is given again, say to time it on a GPU, or two come in the wrong order.
bool is_outdated(const Member& fresh, const Member& kept) {
  if (fresh.download == kept.download) return false;
  if (std::ranges::count(kept.replaced, hand_in_digest(fresh)) != 0) return true;
  // To settle a doubt, the instructor may well have taken the newest file away.
  const bool in_doubt = std::ranges::any_of(
      kept.student.missing, [](const auto& entry) { return entry.second.undecided; });
  return !in_doubt && fresh.student.version != 0 && fresh.student.version < kept.student.version;
}

void replace_member(Member& kept, Member fresh) {
  fresh.replaced = kept.replaced;
  if (fresh.download != kept.download) fresh.replaced.push_back(hand_in_digest(kept));
  // They may have withdrawn the answer, or sent only what had changed. A commit is the whole.
  for (auto& [lesson, missing] : fresh.student.missing) {
    const auto earlier = kept.student.missing.find(lesson);
    const bool had_one =
        kept.student.files.contains(lesson) ||
        (earlier != kept.student.missing.end() && earlier->second.reason == answer_is_gone);
    if (had_one && !missing.undecided && !fresh.student.cut)
      missing = {std::string(answer_is_gone), true};
  }
  kept = std::move(fresh);
}

}  // namespace

StoredClass::StoredClass(GradeFolder folder) : folder_(std::move(folder)) {
  StoredMembers stored = stored_members(folder_);
  for (Member& member : stored.members) {
    Submission& student = member.student;
    student.file_name = safe_file_name(student.id);
    const fs::path copies = answers_in(folder_.state()) / student.file_name;
    place_copies(student, copies);
    std::erase_if(student.files, [](const auto& entry) { return !fs::exists(entry.second.path); });
    if (fs::exists(copies)) {
      members_[student.id] = member;
    } else {
      left_.push_back(student.file_name);
    }
  }
  if (!members_.empty()) platform_ = stored.platform;
}

void StoredClass::add(Intake intake, const fs::path& download, const fs::path& work_folder) {
  if (platform_ == Platform::folders) platform_ = intake.platform;
  if (intake.platform != platform_ && intake.platform != Platform::folders) {
    throw Error("{} holds a class from {}, and this download is from {}. Give --out a new folder",
                folder_.root.string(), platform_name(platform_), platform_name(intake.platform));
  }
  unmatched_ = std::move(intake.unmatched);
  const std::string source = showable_name(fs::weakly_canonical(download).string());
  for (Submission& student : intake.students) {
    const std::string id = student.id;
    const fs::path copies = answers_in(work_folder) / student.file_name;
    Member fresh{std::move(student), source};
    const auto [kept, is_new] = members_.try_emplace(id, fresh);
    if (!is_new && is_outdated(fresh, kept->second)) continue;
    added_[id] = copies;
    if (is_new) continue;
    // A folder that is named by a platform's id says nothing else of the student.
    if (const Submission& known = kept->second.student; intake.platform != platform_) {
      fresh.student.name = known.name;
      fresh.student.other_ids = known.other_ids;
      fresh.student.feedback_name = known.feedback_name;
      fresh.student.late = known.late;
      fresh.student.from_folder = known.from_folder;
      fresh.student.submitted = known.submitted;
    }
    replace_member(kept->second, std::move(fresh));
  }
}

void StoredClass::store() {
  const fs::path answers = answers_in(folder_.state());
  fs::create_directories(answers);
  for (const auto& [id, copies] : std::exchange(added_, {})) {
    Submission& student = members_.at(id).student;
    fs::remove_all(answers / student.file_name);
    fs::rename(copies, answers / student.file_name);
    place_copies(student, answers / student.file_name);
  }
  for (const std::string& name : left_) fs::remove(folder_.feedback() / (name + ".html"));
  Json students = Json::array();
  for (const auto& entry : members_) students.push_back(member_json(entry.second));
  write_stored(folder_.students(), stored_class_format,
               Json{{"platform", platform_name(platform_)}, {"students", students}});
}

Intake StoredClass::intake(const std::vector<Lesson>& lessons, const Timing& timing) const {
  Intake intake{platform_, {}, unmatched_};
  for (const auto& [id, member] : members_) {
    Submission& student = intake.students.emplace_back(member.student);
    if (student.cut && student.cut != timing.cut_for(id)) {
      student.files.clear();
      student.missing.clear();
      student.attention.clear();
    }
    for (const Lesson& lesson : lessons) {
      if (student.files.contains(lesson.name)) continue;
      student.missing.try_emplace(
          lesson.name, "The lessons or the deadline have changed: give this download again.", true);
    }
  }
  return intake;
}

}  // namespace warplab
