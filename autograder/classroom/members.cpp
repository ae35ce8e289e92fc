#include "classroom/members.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/matching.hpp"
#include "classroom/parts.hpp"
#include "classroom/teams.hpp"

namespace warplab {
namespace {

using gradebooks::Entry;
using gradebooks::Sheet;

/// GitHub Classroom calls Ada's repository lab2-ada. Her id is then what follows the prefix.
void drop_id_prefix(std::vector<ClassMember>& members, const std::string& prefix) {
  std::set<std::string> ids;
  for (const ClassMember& member : members) ids.insert(member.student.id);
  for (ClassMember& member : members) {
    Submission& student = member.student;
    if (prefix.empty() || !member.in_download || !student.id.starts_with(prefix)) continue;
    const std::string rest = student.id.substr(prefix.size());
    if (rest.empty() || ids.contains(rest)) continue;
    if (student.name == student.id) student.name = rest;
    student.other_ids.push_back(std::exchange(student.id, rest));
  }
}

/// Of the prefixes that most folders' names have, the one without which most are in the sheet. It
/// is empty unless that finds more of them.
std::string id_prefix(const std::vector<ClassMember>& members, const Sheet& sheet) {
  std::map<std::string, std::ptrdiff_t> holders;
  for (const ClassMember& member : members) {
    if (!member.in_download) continue;
    const std::string& id = member.student.id;
    ++holders[""];
    for (std::size_t at = 0; (at = id.find_first_of("-_", at)) != std::string::npos;)
      ++holders[id.substr(0, ++at)];
  }
  std::string best;
  std::ptrdiff_t most = 0;
  for (const auto& [prefix, count] : holders) {
    if (2 * count <= holders.at("")) continue;
    std::vector<ClassMember> shortened = members;
    drop_id_prefix(shortened, prefix);
    std::vector<gradebooks::Sought> sought;
    sought.reserve(shortened.size());
    for (const ClassMember& member : shortened)
      sought.push_back({&member.student, Platform::folders});
    const std::ptrdiff_t found = std::ranges::count_if(
        match_rows(sheet, sought).owners, [](const auto& owner) { return owner.has_value(); });
    if (found <= most) continue;
    most = found;
    best = prefix;
  }
  return best;
}

/// Goes through the lists, and finds or adds the member of each row.
class Enroller {
 public:
  Enroller(const Intake& intake, const Assignment& assignment, Enrolment& enrolment)
      : platform_(intake.platform), assignment_(assignment), enrolment_(enrolment) {
    for (const Submission& student : intake.students) {
      enrolment.members.push_back({student, true, false, {.platform = platform_}});
      file_names_.insert(student.file_name);
    }
  }

  void add_roster(Sheet sheet) {
    // PrairieLearn's list has every question's submissions, and each student's earlier ones.
    std::set<std::string> uploads;
    for (const ClassMember& member : enrolment_.members)
      uploads.insert(std::to_string(member.student.version));
    std::erase_if(sheet.entries, [&](const Entry& entry) {
      return platform_ == Platform::prairielearn && !entry.upload.empty() &&
             !uploads.contains(entry.upload);
    });
    const auto owners = owners_of(sheet, "Roster");
    for (std::size_t row = 0; row < owners.size(); ++row) {
      const Entry& entry = sheet.entries[row];
      if (const auto owner = owners[row]; owner && entry.submitted)
        enrolment_.members[*owner].student.submitted = entry.submitted;
      if (entry.own_id.empty() && entry.name.empty()) continue;
      member_of(entry, owners[row]).situation.team = entry.group;
    }
  }

  void add_gradebook(const Gradebook& gradebook) {
    const Sheet& sheet = gradebook.sheet;
    for (const std::string& warning : sheet.warnings)
      enrolment_.concerns.push_back("Gradebook: " + warning);
    const auto owners = owners_of(sheet, "Gradebook");
    for (std::size_t row = 0; row < owners.size(); ++row) {
      const Entry& entry = sheet.entries[row];
      // Whoever is excused owes nothing, and a row with no id, such as a total, is no one's.
      if (!owners[row] && (!entry.kept.empty() || entry.own_id.empty())) continue;
      ClassMember& member = member_of(entry, owners[row]);
      member.row = row;
      note_terms(member.situation, entry, sheet);
      // A team has a page of its own.
      if (const auto owner = owners[row])
        note_terms(enrolment_.members[*owner].situation, entry, sheet);
    }
  }

  /// Work that no row claims may be that of someone who seems to have none.
  [[nodiscard]] bool all_work_is_claimed() const { return all_work_is_claimed_; }

 private:
  static void note_terms(Situation& situation, const Entry& entry, const Sheet& sheet) {
    situation.out_of = entry.maximum;
    // Of work that came another way, the worksheet knows nothing.
    if (situation.platform == sheet.platform) situation.status = entry.status;
  }

  std::vector<std::optional<std::size_t>> owners_of(const Sheet& sheet, std::string_view list) {
    std::vector<ClassMember>& members = enrolment_.members;
    if (platform_ == Platform::folders) drop_id_prefix(members, id_prefix(members, sheet));
    std::vector<gradebooks::Sought> sought;
    std::vector<std::size_t> indices;
    for (std::size_t at = 0; at < members.size(); ++at) {
      if (members[at].is_team) continue;
      sought.push_back(
          {&members[at].student, members[at].in_download ? platform_ : Platform::folders});
      indices.push_back(at);
    }
    gradebooks::Matches matches = match_rows(sheet, sought);
    for (const std::string& warning : matches.warnings)
      enrolment_.concerns.push_back(fmt::format("{}: {}", list, warning));
    std::set<std::size_t> claimed;
    for (std::size_t row = 0; row < matches.owners.size(); ++row) {
      std::optional<std::size_t>& owner = matches.owners[row];
      if (!owner) continue;
      ClassMember& member = members[indices[*owner]];
      member.is_team = matches.is_team[*owner];
      if (member.is_team) member.situation.team = sheet.entries[row].group;
      owner = indices[*owner];
      claimed.insert(*owner);
    }
    all_work_is_claimed_ &= std::ranges::all_of(
        indices, [&](std::size_t at) { return !members[at].in_download || claimed.contains(at); });
    return matches.owners;
  }

  ClassMember& member_of(const Entry& entry, std::optional<std::size_t> owner) {
    std::vector<ClassMember>& members = enrolment_.members;
    const bool is_new = !owner || members[*owner].is_team;
    if (is_new) members.push_back(newcomer(entry, owner ? entry.group : ""));
    ClassMember& member = is_new ? members.back() : members[*owner];
    Submission& student = member.student;
    // Canvas's download runs a name together, as "okaforada".
    const bool is_slug =
        platform_ == Platform::canvas && student.name.find(' ') == std::string::npos;
    if ((student.name == student.id || is_slug) && !entry.name.empty()) student.name = entry.name;
    for (const std::string& id : entry.other_ids) {
      if (!id.empty() && id != student.id) student.other_ids.push_back(id);
    }
    return member;
  }

  ClassMember newcomer(const Entry& entry, const std::string& team) {
    const std::string& id = entry.own_id.empty() ? entry.name : entry.own_id;
    Submission student{.id = id, .name = id, .file_name = safe_file_name(id)};
    // A Moodle participant may have the same number as a team.
    while (!file_names_.insert(student.file_name).second) student.file_name += '+';
    for (const Lesson& lesson : assignment_.lessons)
      student.missing[lesson.name] = {"Nothing was handed in."};
    return {.student = student, .situation = {.platform = platform_, .absent = true, .team = team}};
  }

  Platform platform_;
  const Assignment& assignment_;
  Enrolment& enrolment_;
  std::set<std::string> file_names_;
  bool all_work_is_claimed_ = true;
};

Sheet read_roster_file(const std::filesystem::path& file) {
  return gradebooks::in_file(file, [&] {
    const auto table = gradebooks::find_table(file, gradebooks::has_roster_header);
    if (!table) throw Error("it needs a row of headings, such as id, name, team");
    return roster_sheet(*table);
  });
}

void add_adjustments(std::vector<ClassMember>& members, const Assignment& assignment,
                     const std::filesystem::path& file) {
  Adjustments adjustments = read_adjustments(file, assignment, students_of(members));
  for (ClassMember& member : members) member.adjustment = adjustments[member.student.file_name];
}

/// A 0 must take the place of no mark, and of no work that is yet to come.
bool may_get_zero(const ClassMember& member, const std::optional<Gradebook>& gradebook) {
  if (member.adjustment.extension || member.situation.status.extended) return false;
  if (member.situation.status.known && member.situation.status.unsubmitted.empty()) return false;
  if (!gradebook || !member.row) return true;
  const Sheet& sheet = gradebook->sheet;
  const std::string cell = gradebooks::cell_text(sheet.entries[*member.row].row, sheet.mark_column);
  return gradebooks::cell_number(cell).value_or(0) == 0;
}

}  // namespace

Enrolment enrol(const Intake& intake, const Assignment& assignment, const ClassLists& lists,
                const std::filesystem::path& adjustments, const Assumptions& assumptions) {
  Enrolment enrolment;
  Enroller enroller(intake, assignment, enrolment);
  if (!lists.roster.empty()) enroller.add_roster(read_roster_file(lists.roster));
  if (!lists.gradebook.empty()) {
    enroller.add_gradebook(enrolment.gradebook.emplace(
        read_gradebook(lists.gradebook, {assignment.title, lists.column})));
  }
  add_adjustments(enrolment.members, assignment, adjustments);
  if (!lists.parts.empty())
    gradebooks::in_file(lists.parts, [&] { add_part_marks(enrolment, assignment, lists.parts); });
  share_teams_work(enrolment.members);

  const bool gives_zeros = assumptions.absent_is_zero && enroller.all_work_is_claimed();
  if (assumptions.absent_is_zero && !gives_zeros) {
    enrolment.concerns.emplace_back(
        "--zero-absent gives no 0 while some work matches no row, since it may be theirs.");
  }
  for (ClassMember& member : enrolment.members) {
    member.situation.absent_is_zero = gives_zeros && may_get_zero(member, enrolment.gradebook);
    member.situation.assumed_on_time = assumptions.on_time;
  }
  return enrolment;
}

std::vector<Submission> students_of(const std::vector<ClassMember>& members) {
  std::vector<Submission> students;
  students.reserve(members.size());
  for (const ClassMember& member : members) students.push_back(member.student);
  return students;
}

KnownPeople known_people(const Intake& so_far, const Assignment& assignment,
                         const ClassLists& lists) {
  KnownPeople known;
  for (const Submission& student : so_far.students) known.insert(folded_name(student.id));
  const auto add = [&](const Sheet& sheet) {
    for (const Entry& entry : sheet.entries) {
      known.insert({folded_name(entry.own_id), folded_name(entry.name), folded_name(entry.group)});
      for (const std::string& id : entry.other_ids)
        known.insert({folded_name(id), folded_name(id.substr(0, id.find('@')))});
    }
  };
  if (!lists.roster.empty()) add(read_roster_file(lists.roster));
  if (!lists.gradebook.empty())
    add(read_gradebook(lists.gradebook, {assignment.title, lists.column}).sheet);
  known.erase("");
  return known;
}

}  // namespace warplab
