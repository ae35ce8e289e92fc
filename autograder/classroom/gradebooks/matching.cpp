#include "classroom/gradebooks/matching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "classroom/formats/names.hpp"
#include "model/text.hpp"

namespace warplab::gradebooks {
namespace {

using Rows = std::set<std::size_t>;
using RowIndex = std::map<std::string, Rows>;

/// Spreadsheets drop a number's leading zeros.
std::string id_key(const std::string& id) {
  if (!is_digits(id)) return ascii_lowered(plain_form(id));
  return id.substr(std::min(id.find_first_not_of('0'), id.size() - 1));
}

Rows rows_at(const RowIndex& index, const std::string& key) {
  const auto found = index.find(key);
  return key.empty() || found == index.end() ? Rows{} : found->second;
}

/// Each rotation of a name, so that the surname may come first or last.
std::set<std::string> name_keys(const std::string& name) {
  std::set<std::string> keys;
  std::vector<std::string> words = name_words(name);
  for (std::size_t turn = 0; turn < words.size(); ++turn) {
    keys.insert(fmt::format("{}", fmt::join(words, "")));
    std::rotate(words.begin(), words.begin() + 1, words.end());
  }
  return keys;
}

/// A single letter says nothing: it may be an initial, or the A of "Group A".
bool share_a_word(const std::string& one, const std::string& other) {
  const std::vector<std::string> others = name_words(other);
  return folded_name(one) == folded_name(other) ||
         std::ranges::any_of(name_words(one), [&](const std::string& word) {
           return word.size() > 1 && std::ranges::count(others, word) != 0;
         });
}

std::string student_label(const Submission& student) {
  return student.name.empty() || student.name == student.id
             ? student.id
             : fmt::format("{} ({})", student.name, student.id);
}

class RowFinder {
 public:
  RowFinder(const Sheet& sheet, std::vector<std::string>& warnings)
      : sheet_(sheet), warnings_(warnings) {
    for (std::size_t row = 0; row < sheet.entries.size(); ++row) {
      const Entry& entry = sheet.entries[row];
      own_ids_[id_key(entry.own_id)].insert(row);
      for (const std::string& id : entry.other_ids) {
        other_ids_[id_key(id)].insert(row);
        if (id.find('@') != std::string::npos)
          names_[folded_name(id.substr(0, id.find('@')))].insert(row);
      }
      for (const std::string& key : name_keys(entry.name)) names_[key].insert(row);
      groups_[folded_name(entry.group)].insert(row);
    }
  }

  /// The rows of its members, if it is a team.
  [[nodiscard]] Rows by_team(const Sought& one) const {
    // Moodle gives a team its group's number, which may also be some participant's.
    if (one.platform != Platform::moodle && !rows_with_id(one).empty()) return {};
    return rows_at(groups_, folded_name(one.student->name));
  }

  /// Nothing at all if the ids do not tell, so a name may be tried.
  std::optional<Rows> by_id(const Sought& one) {
    const Submission& student = *one.student;
    Rows rows = rows_with_id(one);
    if (rows.empty()) return std::nullopt;
    if (rows.size() > 1) return refuse(student, "matches more than one row");
    const std::string& name = sheet_.entries[*rows.begin()].name;
    if (one.platform != Platform::moodle || name.empty() || student.name.empty() ||
        share_a_word(student.name, name))
      return rows;
    if (!same_platform(one)) return std::nullopt;
    return refuse(student, fmt::format("has the number of {}, and may be a team", name));
  }

  Rows by_name(const Sought& one) {
    Rows rows = rows_at(names_, folded_name(one.student->name));
    rows.merge(rows_at(names_, folded_name(one.student->id)));
    // GitHub Classroom's roster has a name, or an address, as the identifier.
    for (const std::string& id : one.student->other_ids)
      rows.merge(rows_at(names_, folded_name(id)));
    if (rows.size() > 1) return refuse(*one.student, "has a name that more than one row has");
    // A different id on the same platform is a different person.
    if (rows.empty() || (same_platform(one) && !sheet_.entries[*rows.begin()].own_id.empty()))
      return refuse(*one.student, is_gradebook() ? "is not in the gradebook" : "has no row");
    return rows;
  }

  Rows refuse(const Submission& student, const std::string& reason) {
    warnings_.push_back(fmt::format("{} {}{}.", student_label(student), reason,
                                    is_gradebook() ? ": no mark was entered" : ""));
    return {};
  }

 private:
  [[nodiscard]] bool is_gradebook() const { return sheet_.platform != Platform::folders; }

  [[nodiscard]] bool same_platform(const Sought& one) const {
    return is_gradebook() && one.platform == sheet_.platform;
  }

  [[nodiscard]] Rows rows_with_id(const Sought& one) const {
    if (same_platform(one)) return rows_at(own_ids_, id_key(one.student->id));
    std::vector<std::string> ids = one.student->other_ids;
    ids.push_back(one.student->id);
    Rows rows;
    for (const std::string& id : ids) {
      // Another platform's ids can equal this one's only by chance.
      if (one.platform == Platform::folders) rows.merge(rows_at(own_ids_, id_key(id)));
      rows.merge(rows_at(other_ids_, id_key(id)));
    }
    return rows;
  }

  const Sheet& sheet_;
  std::vector<std::string>& warnings_;
  RowIndex own_ids_;
  RowIndex other_ids_;
  RowIndex names_;
  RowIndex groups_;
};

}  // namespace

Matches match_rows(const Sheet& sheet, const std::vector<Sought>& sought) {
  Matches matches;
  RowFinder finder(sheet, matches.warnings);
  std::vector<std::vector<std::size_t>> by_id(sheet.entries.size());
  std::vector<std::vector<std::size_t>> by_name(sheet.entries.size());
  std::vector<std::vector<std::size_t>> by_team(sheet.entries.size());
  for (std::size_t at = 0; at < sought.size(); ++at) {
    const Rows team = finder.by_team(sought[at]);
    matches.is_team.push_back(!team.empty());
    for (const std::size_t row : team) by_team[row].push_back(at);
    if (!team.empty()) continue;
    const std::optional<Rows> rows = finder.by_id(sought[at]);
    for (const std::size_t row : rows ? *rows : finder.by_name(sought[at]))
      (rows ? by_id : by_name)[row].push_back(at);
  }

  for (std::size_t row = 0; row < sheet.entries.size(); ++row) {
    const std::string who = sheet.entries[row].label();
    const auto& own = by_id[row].empty() ? by_name[row] : by_id[row];
    const auto& claims = own.empty() ? by_team[row] : own;
    std::optional<std::size_t>& owner = matches.owners.emplace_back();
    if (claims.size() == 1) owner = claims.front();
    if (owner && &claims == &by_name[row]) {
      matches.warnings.push_back(fmt::format("{} was matched to {} by name.",
                                             student_label(*sought[*owner].student), who));
    }
    for (const auto* rivals : {&by_id[row], &by_name[row]}) {
      for (const std::size_t rival : *rivals) {
        if (rival != owner)
          finder.refuse(*sought[rival].student, "is not alone in matching " + who);
      }
    }
  }
  return matches;
}

}  // namespace warplab::gradebooks
