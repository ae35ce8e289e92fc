// Blackboard: ASSIGNMENT_USER_attempt_TIME_FILE, and a receipt, ASSIGNMENT_USER_attempt_TIME.txt.
// "attempt" is in the language of the course, and the time names no zone.
#include <algorithm>
#include <regex>

#include "classroom/downloads/roster.hpp"
#include "classroom/formats/names.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::downloads {
namespace {

struct BlackboardName {
  std::string head;  ///< ASSIGNMENT_USER, either of which may hold a `_`.
  std::chrono::sys_seconds time;
  std::size_t length = 0;  ///< Up to the end of the time.
  bool receipt = false;
};

std::optional<BlackboardName> blackboard_name(const std::string& top) {
  static const std::regex shape(R"(^([^_]*_.+?)_[^_0-9]+_(\d{4}(?:-\d\d){5})(?=_.|\.txt$))");
  constexpr std::size_t longest_name = 512;
  std::smatch match;
  if (top.size() > longest_name || std::ranges::count(top, '-') < 5 ||
      !std::regex_search(top, match, shape, std::regex_constants::match_continuous))
    return std::nullopt;
  const auto time = platform_time(match[2]);
  if (!time) return std::nullopt;
  return BlackboardName{match[1], *time, static_cast<std::size_t>(match.length()),
                        match.suffix() == ".txt"};
}

/// A receipt starts "Name: Ada Okafor (aokafor)", in any language. That gives the id and name, if
/// they fit `head`.
std::optional<Submission> receipt_student(const Listed& receipt, const std::string& head) {
  if (receipt.stored.empty()) return std::nullopt;
  const std::string text = read_file(receipt.stored);
  const std::string line = plain_form(trimmed(text.substr(0, text.find_first_of("\r\n"))));
  const std::size_t colon = line.find(':');
  const std::size_t open = line.rfind('(');
  if (open == std::string::npos || colon > open || !line.ends_with(')')) return std::nullopt;
  const std::string user = line.substr(open + 1, line.size() - open - 2);
  if (user.empty() || !head.ends_with('_' + user)) return std::nullopt;
  return Submission{user, std::string(trimmed(line.substr(colon + 1, open - colon - 1)))};
}

/// The ends of `assignment`, such as "Lab_2_j_", that may instead begin a user name. None starts
/// with a number by itself, or holds a space.
std::vector<std::string> user_name_prefixes(const std::string& assignment) {
  const std::vector<std::string> words = split(assignment, '_');
  std::vector<std::string> prefixes;
  for (std::size_t at = words.size() - 1; at-- > 1;) {
    if (is_digits(words[at]) || words[at].find(' ') != std::string::npos) break;
    prefixes.push_back(words[at] + '_' + (prefixes.empty() ? "" : prefixes.back()));
  }
  return prefixes;
}

}  // namespace

Roster blackboard_roster(const Listing& files) {
  std::map<std::string, Submission> by_head;
  std::optional<std::string> common;  // What all heads start with.
  for (const Listed& file : files) {
    const std::optional<BlackboardName> name = blackboard_name(file.top());
    if (!name) continue;
    std::string head = name->head;
    if (const auto student = name->receipt ? receipt_student(file, head) : std::nullopt) {
      by_head[head] = *student;
      head.erase(head.size() - student->id.size());
    }
    if (common)
      head.erase(std::mismatch(head.begin(), head.end(), common->begin(), common->end()).first,
                 head.end());
    common = head;
  }
  const std::size_t assignment_length = common.value_or("").rfind('_') + 1;

  Roster roster{Platform::blackboard};
  if (common && by_head.empty())
    roster.id_prefixes = user_name_prefixes(common->substr(0, assignment_length));
  for (const Listed& file : files) {
    const std::optional<BlackboardName> name = blackboard_name(file.top());
    if (!name || name->head.size() == assignment_length) {
      roster.strays.push_back(file);
      continue;
    }
    const std::string user = name->head.substr(assignment_length);
    const Submission& known = by_head.try_emplace(name->head, Submission{user, user}).first->second;
    Owner& owner = roster.owner(known.id, known.name);
    owner.student.submitted = std::max(owner.student.submitted.value_or(name->time), name->time);
    if (name->receipt) continue;
    owner.files.push_back(without_prefix(file, name->length));
    owner.files.back().attempt = name->time.time_since_epoch().count();
  }
  return roster;
}

}  // namespace warplab::downloads
