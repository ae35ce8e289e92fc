#include "classroom/teams.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "classroom/formats/names.hpp"
#include "classroom/verdicts/batch.hpp"

namespace warplab {
namespace {

using TeamMembers = std::vector<ClassMember*>;

bool same_work(const Submission& one, const Submission& other) {
  const auto digests = [](const Submission& student) {
    std::map<std::string, std::string> all;
    for (const auto& file : student.files) {
      if (const auto answer = answer_of(student, file.first)) all[file.first] = answer->sha256;
    }
    return all;
  };
  return digests(one) == digests(other);
}

/// Those whose submission could be the team's: the instructor's choice, or else any with an answer.
TeamMembers contenders(const TeamMembers& team) {
  for (const auto test : {+[](const ClassMember& one) { return one.adjustment.for_team; },
                          +[](const ClassMember& one) { return !one.student.files.empty(); },
                          +[](const ClassMember&) { return true; }}) {
    TeamMembers found;
    std::ranges::copy_if(team, std::back_inserter(found),
                         [&](const ClassMember* one) { return one->in_download && test(*one); });
    if (!found.empty()) return found;
  }
  return {};
}

void take_work(ClassMember& member, const ClassMember& source) {
  member.student.files = source.student.files;
  member.student.missing = source.student.missing;
  member.student.submitted = source.student.submitted;
  member.student.late = source.student.late;
  member.student.from_folder = source.student.from_folder;
  member.student.cut = source.student.cut;
  member.situation.absent = false;
  if (!source.is_team || !member.situation.status.known)
    member.situation.status = source.situation.status;
  for (const auto& [name, part] : source.situation.parts) {
    if (!member.situation.parts[name].points) member.situation.parts[name] = part;
  }
  Adjustment& own = member.adjustment;
  const Adjustment& shared = source.adjustment;
  if (!own.extension && !own.days_late) {
    own.extension = shared.extension;
    own.days_late = shared.days_late;
  }
  if (!own.total && own.points.empty()) own.total = shared.total;
  own.points.insert(shared.points.begin(), shared.points.end());
  own.accept_draft |= shared.accept_draft;
  if (own.note.empty()) own.note = shared.note;
}

void share_work(const TeamMembers& team) {
  // With no member known, the team is marked as one student.
  if (team.size() == 1) team.front()->is_team = false;
  const TeamMembers rivals = contenders(team);
  if (rivals.empty()) return;
  // Of equal submissions, one that is on time counts.
  const ClassMember& source = **std::ranges::min_element(rivals, {}, [](const ClassMember* one) {
    return std::tuple(one->student.late, one->situation.status.least_late, one->student.submitted);
  });
  std::vector<std::string> ids;
  bool agreed = true;
  for (const ClassMember* rival : rivals) {
    ids.push_back(rival->student.id);
    agreed = agreed && (rival == &source || same_work(rival->student, source.student));
  }
  for (ClassMember* member : team) {
    if (member != &source && (agreed || !member->in_download)) take_work(*member, source);
    if (agreed) continue;
    member->situation.doubt = fmt::format(
        "{} handed in different work for the team {}. Give `for_team = true` to the "
        "one that counts.",
        fmt::join(ids, " and "), source.situation.team);
  }
}

}  // namespace

void share_teams_work(std::vector<ClassMember>& members) {
  std::map<std::vector<std::string>, TeamMembers> teams;
  for (ClassMember& member : members) {
    const std::vector<std::string> words = name_words(member.situation.team);
    if (!words.empty()) teams[words].push_back(&member);
  }
  for (const auto& team : teams) share_work(team.second);
}

}  // namespace warplab
