// Whose row is whose: by id, by team, and last by a name that only one person has.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/sheet.hpp"

namespace warplab::gradebooks {
namespace {

using Rows = std::set<std::size_t>;
using RowIndex = std::map<std::string, Rows>;

/// Spreadsheets drop a number's leading zeros, and scripts give it a decimal point.
std::string id_key(const std::string& id) {
  if (id.ends_with(".0") && is_digits(id.substr(0, id.size() - 2)))
    return id_key(id.substr(0, id.size() - 2));
  if (!is_digits(id)) return ascii_lowered(id);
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

std::string mark_label(const GradebookMark& mark) {
  return mark.name.empty() || mark.name == mark.id ? mark.id
                                                   : fmt::format("{} ({})", mark.name, mark.id);
}

class RowFinder {
 public:
  RowFinder(const Sheet& sheet, const GradebookMarks& marks, std::vector<std::string>& warnings)
      : sheet_(sheet), same_platform_(marks.platform == sheet.platform), warnings_(warnings) {
    // Another platform's ids can equal this one's only by chance.
    const bool own_ids = same_platform_ || marks.platform == Platform::folders;
    for (std::size_t row = 0; row < sheet.entries.size(); ++row) {
      const Entry& entry = sheet.entries[row];
      if (own_ids) ids_[id_key(entry.own_id)].insert(row);
      for (const std::string& id : entry.other_ids) {
        if (!same_platform_) ids_[id_key(id)].insert(row);
        if (id.find('@') != std::string::npos)
          names_[folded_name(id.substr(0, id.find('@')))].insert(row);
      }
      for (const std::string& key : name_keys(entry.name)) names_[key].insert(row);
      groups_[folded_name(entry.group)].insert(row);
    }
  }

  /// Several rows only for a team. Nothing at all if the ids do not tell, so a name may be tried.
  std::optional<Rows> by_id(const GradebookMark& mark) {
    // Moodle gives a team its group's number, which may also be some participant's.
    Rows team = rows_at(groups_, folded_name(mark.name));
    if (!team.empty()) return team;

    Rows rows = rows_at(ids_, id_key(mark.id));
    for (const std::string& id : mark.other_ids) rows.merge(rows_at(ids_, id_key(id)));
    if (rows.empty()) return std::nullopt;
    if (rows.size() > 1) return refuse(mark, "matches more than one row");
    const std::string& name = sheet_.entries[*rows.begin()].name;
    const bool moodle = same_platform_ && sheet_.platform == Platform::moodle;
    if (moodle && !name.empty() && !mark.name.empty() && !share_a_word(mark.name, name))
      return refuse(mark, fmt::format("has the number of {}, and may be a team", name));
    return rows;
  }

  Rows by_name(const GradebookMark& mark) {
    Rows rows = rows_at(names_, folded_name(mark.name));
    rows.merge(rows_at(names_, folded_name(mark.id)));
    if (rows.size() > 1) return refuse(mark, "has a name that more than one row has");
    // A different id on the same platform is a different person.
    if (rows.empty() || (same_platform_ && !sheet_.entries[*rows.begin()].own_id.empty()))
      return refuse(mark, "is not in the gradebook");
    return rows;
  }

  Rows refuse(const GradebookMark& mark, const std::string& reason) {
    warnings_.push_back(fmt::format("{} {}: no mark was entered.", mark_label(mark), reason));
    return {};
  }

 private:
  const Sheet& sheet_;
  bool same_platform_;
  std::vector<std::string>& warnings_;
  RowIndex ids_;
  RowIndex names_;
  RowIndex groups_;
};

}  // namespace

std::vector<const GradebookMark*> match_marks(const Sheet& sheet, const GradebookMarks& marks,
                                              std::vector<std::string>& warnings) {
  RowFinder finder(sheet, marks, warnings);
  std::vector<std::vector<const GradebookMark*>> by_id(sheet.entries.size());
  std::vector<std::vector<const GradebookMark*>> by_name(sheet.entries.size());
  for (const GradebookMark& mark : marks.students) {
    const std::optional<Rows> rows = finder.by_id(mark);
    for (const std::size_t row : rows ? *rows : finder.by_name(mark))
      (rows ? by_id : by_name)[row].push_back(&mark);
  }

  std::vector<const GradebookMark*> matched(sheet.entries.size());
  for (std::size_t row = 0; row < matched.size(); ++row) {
    const Entry& entry = sheet.entries[row];
    const std::string who = entry.label();
    const auto& claims = by_id[row].empty() ? by_name[row] : by_id[row];
    if (claims.size() == 1) matched[row] = claims.front();
    if (claims.empty() && !marks.students.empty())
      warnings.push_back(who + " has no submission: the row is unchanged.");
    if (claims.size() == 1 && by_id[row].empty())
      warnings.push_back(
          fmt::format("{} was matched to {} by name.", mark_label(*matched[row]), who));
    for (const auto* rivals : {&by_id[row], &by_name[row]}) {
      for (const GradebookMark* mark : *rivals) {
        if (mark != matched[row]) finder.refuse(*mark, "is not alone in matching " + who);
      }
    }
  }
  return matched;
}

}  // namespace warplab::gradebooks
