#include "classroom/downloads/roster.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <ranges>
#include <set>
#include <utility>

#include "classroom/downloads/choice.hpp"
#include "classroom/downloads/recognition.hpp"
#include "classroom/formats/names.hpp"
#include "model/error.hpp"
#include "model/text.hpp"

namespace warplab::downloads {
namespace {

bool is_in_folder(const Listed& file) {
  return !file.at_top() || file.kind == FileKind::folder;
}

/// A folder for each student, or an archive in its place.
Roster folder_roster(const Listing& files) {
  Roster roster;
  for (const Listed& file : files) {
    std::string id = file.top();
    if (id.starts_with('.') || (!is_in_folder(file) && file.kind != FileKind::archive)) {
      roster.strays.push_back(file);
    } else if (is_in_folder(file)) {
      const Listed own = file.at_top() ? file : without_prefix(file, id.size());
      if (id.ends_with(".git")) id.erase(id.rfind('.'));
      roster.owner(id, id).files.push_back(own);
    } else {
      id.erase(id.rfind('.'));
      if (ascii_lowered(id).ends_with(".tar")) id.erase(id.rfind('.'));
      roster.owner(id, id).files.push_back(file);
    }
  }
  return roster;
}

/// The platform that accounts for the most students, unless plain folders account for more.
Roster likeliest_roster(const Listing& files) {
  Roster best;
  for (const auto read :
       {gradescope_roster, prairielearn_roster, moodle_roster, blackboard_roster, canvas_roster}) {
    Roster roster = read(files);
    if (roster.owners.size() > best.owners.size()) best = std::move(roster);
  }
  if (!best.owners.empty() && best.owners.size() >= folder_roster(best.strays).owners.size())
    return best;
  return folder_roster(files);
}

/// Whether the files of a lone folder are a class, and not the work of one student.
bool looks_like_class(const Listing& files, const std::vector<Lesson>& lessons) {
  std::set<std::string> holders;
  std::size_t loose = 0;
  for (const Listed& file : files) {
    if (file.kind != FileKind::source && file.kind != FileKind::archive) continue;
    if (file.at_top() && file.kind == FileKind::source) {
      loose += ascii_lowered(file.name).ends_with(".cu") ? 1 : 0;
      continue;
    }
    const std::string top = ascii_lowered(file.top());
    const bool lesson_folder =
        top.starts_with("lesson") ||
        std::any_of(lessons.begin(), lessons.end(),
                    [&](const Lesson& lesson) { return top.starts_with(lesson.name); });
    if (lesson_folder || top == "exercises" || top == "src") return false;
    holders.insert(top);
  }
  return holders.size() > loose;
}

bool has_repository(const Owner& owner) {
  return std::ranges::any_of(owner.files, [](const Listed& file) { return file.name == ".git"; });
}

/// The most owners that answer one lesson, counted until there are `enough`.
std::size_t most_with_one_lesson(const Roster& roster, const std::vector<Lesson>& lessons,
                                 std::size_t enough, Unpacking& unpacking) {
  std::map<std::string, std::size_t> answers;
  std::size_t most = 0;
  for (const auto& entry : roster.owners) {
    const Listing files = with_archives_opened(entry.second.files, unpacking);
    for (const auto& answer : choose_answers(files, lessons).answers)
      most = std::max(most, ++answers[answer.first]);
    if (most == enough) break;
  }
  return most;
}

/// Such as "v2", "old-copy" or "attempt 3".
bool is_name_of_version(const std::string& name) {
  static const std::set<std::string> words{
      "attempt", "backup", "bak",   "baseline", "best", "copy", "draft",     "fast",      "final",
      "fixed",   "latest", "naive", "new",      "old",  "opt",  "optimised", "optimized", "rev",
      "slow",    "step",   "test",  "tmp",      "try",  "v",    "ver",       "version",   "wip"};
  return std::ranges::any_of(name_words(name), [](const std::string& word) {
    return words.contains(word.substr(0, word.find_last_not_of("0123456789") + 1));
  });
}

/// Whether the folders in a lone folder are students. One student's are parts of the work, which
/// answer different lessons, or versions of it.
bool are_students(const Roster& inner, const std::string& folder, const std::string& archive,
                  const RosterContext& context) {
  constexpr std::size_t many = 4;
  if (inner.owners.size() < 2) return !archive.empty();
  const std::size_t most = most_with_one_lesson(inner, context.lessons, many, context.unpacking);
  const bool named_as_download =
      bare_name(archive.substr(0, archive.find('.'))) == bare_name(folder);
  const auto versions = std::ranges::count_if(inner.owners | std::views::keys, is_name_of_version);
  const bool like_people = 2 * versions < std::ssize(inner.owners);
  if (like_people && (most == many || (most > 1 && named_as_download))) return true;
  if (most == 1 && !named_as_download) return false;
  throw Error(
      "is {0} a class, or one student with the folders {1} and {2}? For a class, give {0} "
      "itself{3}, or a --roster. For one student, put the files that count directly in {0}",
      folder, inner.owners.begin()->first, std::next(inner.owners.begin())->first,
      archive.empty() ? "" : ", unpacked");
}

std::ptrdiff_t count_known(const Roster& roster, const KnownPeople& known,
                           const std::string& prefix = {}) {
  return std::ranges::count_if(roster.owners | std::views::keys, [&](const std::string& id) {
    return known.contains(folded_name(prefix + id));
  });
}

}  // namespace

Owner& Roster::owner(const std::string& id, const std::string& name) {
  return owners.try_emplace(id, Owner{{id, name}}).first->second;
}

Roster find_roster(const Listing& files, const std::string& archive, const RosterContext& context,
                   int wrappers) {
  Roster roster = likeliest_roster(files);
  if (roster.platform != Platform::folders || roster.owners.size() != 1 || wrappers == 0)
    return roster;

  const std::string wrapper = roster.owners.begin()->first + '/';
  Listing inside;
  for (const Listed& file : files) {
    if (file.name.starts_with(wrapper)) inside.push_back(without_prefix(file, wrapper.size() - 1));
  }
  const std::string& folder = roster.owners.begin()->first;
  const bool holds_repositories =
      std::ranges::count_if(folder_roster(inside).owners,
                            [](const auto& entry) { return has_repository(entry.second); }) > 1;
  if (has_repository(roster.owners.begin()->second) && !holds_repositories) return roster;
  Roster inner = find_roster(inside, "", context, wrappers - 1);
  if (inner.platform == Platform::folders && !holds_repositories) {
    const bool holds_people = count_known(inner, context.known) > 0;
    const bool is_person = count_known(roster, context.known) > 0;
    const bool is_class = holds_people != is_person
                              ? holds_people
                              : looks_like_class(inside, context.lessons) &&
                                    are_students(inner, folder, archive, context);
    if (!is_class) return roster;
  }
  inner.strays.insert(inner.strays.end(), roster.strays.begin(), roster.strays.end());
  return inner;
}

void settle_ids(Roster& roster, const KnownPeople& known) {
  if (roster.id_prefixes.empty()) return;
  std::string best;
  for (const std::string& prefix : roster.id_prefixes) {
    if (count_known(roster, known, prefix) > count_known(roster, known, best)) best = prefix;
  }
  const auto fits = [&](const std::string& prefix) {
    return count_known(roster, known, prefix) > 0;
  };
  if (roster.owners.size() == 1 &&
      std::ranges::count_if(roster.id_prefixes, fits) + (fits("") ? 1 : 0) != 1) {
    throw Error(
        "is the user name {0}, or {1}{0}? Blackboard's .txt receipt would tell, or a --roster. Or "
        "put the files in a folder with that name, and give the folder around it",
        roster.owners.begin()->first, roster.id_prefixes.front());
  }
  for (auto& [id, owner] : std::exchange(roster.owners, {})) {
    owner.student.id = owner.student.name = best + id;
    roster.owners[best + id] = std::move(owner);
  }
}

Listed without_prefix(Listed file, std::size_t length) {
  if (length < file.name.size() && file.name[length] == '_') ++length;
  if (length < file.name.size() && file.name[length] == '/') ++length;
  if (length < file.name.size()) file.name.erase(0, length);
  return file;
}

std::optional<std::chrono::sys_seconds> platform_time(const std::string& text) {
  std::tm time{};
  int used = 0;
  if (std::sscanf(text.c_str(), "%4d-%2d-%2d%*c%2d%*c%2d%*c%2d%n", &time.tm_year, &time.tm_mon,
                  &time.tm_mday, &time.tm_hour, &time.tm_min, &time.tm_sec, &used) != 6)
    return std::nullopt;
  time.tm_year -= 1900;
  time.tm_mon -= 1;
  const std::string zone(
      trimmed(text.substr(std::min(text.find_first_not_of(".0123456789", used), text.size()))));
  std::tm offset{};
  if (!zone.empty() && zone != "UTC" && strptime(zone.c_str(), "%z", &offset) == nullptr)
    return std::nullopt;
  return std::chrono::sys_seconds(std::chrono::seconds(timegm(&time) - offset.tm_gmtoff));
}

}  // namespace warplab::downloads
