// Gradescope: a folder for each submission, and a YAML file that says whose each is.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "classroom/downloads/roster.hpp"
#include "classroom/formats/names.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab::downloads {
namespace {

struct Submitter {
  std::string folder;
  std::string name;
  std::string sid;
  std::string email;
  std::optional<std::chrono::sys_seconds> time;
  std::string team;  ///< Everyone's names, if there are several.
};

std::string yaml_field(const YAML::Node& map, const char* key) {
  const YAML::Node value = map[key];
  return value && value.IsScalar() ? showable_name(trimmed(value.Scalar())) : "";
}

void add_submitters(const std::string& yaml, std::vector<Submitter>& submitters) {
  for (const auto& entry : YAML::Load(yaml)) {
    const YAML::Node people = entry.second[":submitters"];
    std::vector<std::string> names;
    for (const auto& person : people) names.push_back(yaml_field(person, ":name"));
    for (const auto& person : people) {
      submitters.push_back({showable_name(entry.first.Scalar()), yaml_field(person, ":name"),
                            yaml_field(person, ":sid"), yaml_field(person, ":email"),
                            platform_time(yaml_field(entry.second, ":created_at")),
                            names.size() > 1 ? fmt::format("{}", fmt::join(names, ", ")) : ""});
    }
  }
}

/// The file holds the output of every earlier run, so it is parsed one submission at a time.
std::vector<Submitter> read_submitters(const Listed& metadata) {
  if (metadata.stored.empty()) throw Error("{}: {}", metadata.name, metadata.problem);
  std::vector<Submitter> submitters;
  std::ifstream stream(metadata.stored, std::ios::binary);
  std::string piece;
  std::size_t first_line = 1;
  try {
    std::string line;
    for (std::size_t number = 1; std::getline(stream, line); ++number) {
      if (line.starts_with("submission_")) {
        add_submitters(piece, submitters);
        piece.clear();
        first_line = number;
      }
      if (line.ends_with('\r')) line.pop_back();
      std::ranges::replace(line, '\r', '\n');
      piece += line + '\n';
    }
    add_submitters(piece, submitters);
  } catch (const YAML::Exception& error) {
    throw Error("{} is damaged in the entry at line {} ({})", metadata.name, first_line,
                showable_name(error.msg));
  }
  if (submitters.empty()) throw Error("{} names no student", metadata.name);
  return submitters;
}

}  // namespace

Roster gradescope_roster(const Listing& files) {
  const auto metadata = std::find_if(files.begin(), files.end(), [](const Listed& file) {
    return file.name == gradescope_metadata;
  });
  if (metadata == files.end()) return {};
  const std::vector<Submitter> submitters = read_submitters(*metadata);

  // Student ids are typed by hand, so two people can have the same one.
  std::map<std::string, std::set<std::string>> emails_of_sid;
  for (const Submitter& one : submitters) emails_of_sid[one.sid].insert(one.email);

  Roster roster{Platform::gradescope};
  std::map<std::string, std::vector<std::pair<Owner*, std::int64_t>>> by_folder;
  for (const Submitter& one : submitters) {
    std::string id = !one.sid.empty() && emails_of_sid[one.sid].size() == 1 ? one.sid : one.email;
    if (id.empty()) id = one.folder + ' ' + one.name;
    Owner& owner = roster.owner(id, one.name);
    if (!one.email.empty() && one.email != id) owner.student.other_ids = {one.email};
    owner.student.submitted = std::max(owner.student.submitted, one.time);
    if (!one.team.empty()) owner.student.team = one.folder;
    if (!one.team.empty()) owner.student.notes.push_back("Handed in by a team: " + one.team + '.');
    by_folder[one.folder].emplace_back(&owner, one.time ? one.time->time_since_epoch().count() : 0);
  }
  for (const Listed& file : files) {
    const auto folder = by_folder.find(file.top());
    if (folder == by_folder.end()) {
      if (&file != &*metadata) roster.strays.push_back(file);
      continue;
    }
    for (const auto& [owner, time] : folder->second) {
      owner->files.push_back(without_prefix(file, folder->first.size()));
      owner->files.back().attempt = time;
    }
  }
  return roster;
}

}  // namespace warplab::downloads
