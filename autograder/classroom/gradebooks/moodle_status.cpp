// A worksheet's Status: the state of the work, and then remarks on it, each after " - ".
#include <algorithm>
#include <array>
#include <regex>

#include "classroom/formats/names.hpp"
#include "classroom/gradebooks/sheet.hpp"

namespace warplab::gradebooks {
namespace {

/// A unit of time, by how its names start in the languages whose headings are known.
struct TimeUnit {
  std::chrono::seconds length;
  std::vector<std::string_view> stems;
};

const std::array<TimeUnit, 4> time_units{
    {{std::chrono::days(1), {"day", "tag", "dia", "jour", "giorn"}},
     {std::chrono::hours(1), {"hour", "stund", "hora", "heure", "ora", "ore"}},
     {std::chrono::minutes(1), {"min"}},
     {std::chrono::seconds(1), {"sec", "sek", "seg"}}}};

std::optional<std::size_t> unit_called(const std::string& word) {
  if (word == "s") return time_units.size() - 1;
  for (std::size_t unit = 0; unit < time_units.size(); ++unit) {
    for (const std::string_view stem : time_units.at(unit).stems) {
      if (word.starts_with(stem)) return unit;
    }
  }
  return std::nullopt;
}

/// Moodle cuts a time to its two largest units, so "1 day" may be 1 day and 59 minutes.
void read_lateness(const std::vector<std::string>& words, HandInStatus& status) {
  std::size_t largest = time_units.size() - 1;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!std::isdigit(static_cast<unsigned char>(words[at].front()))) continue;
    const bool counts = is_digits(words[at]) && words[at].size() < 4 && at + 1 < words.size();
    const std::optional<std::size_t> unit = counts ? unit_called(words[at + 1]) : std::nullopt;
    if (!unit) {
      status.late_by_unknown_time = true;
      return;
    }
    status.least_late += std::stoi(words[at]) * time_units.at(*unit).length;
    largest = std::min(largest, *unit);
  }
  const std::chrono::seconds step =
      time_units.at(std::min(largest + 1, time_units.size() - 1)).length;
  status.most_late = status.least_late + step - std::chrono::seconds(1);
  // Work is all but never late by whole hours, to the second.
  status.least_late = std::min(status.least_late + std::chrono::seconds(1), status.most_late);
}

/// Every translation that we know of adds "(not submitted)" to a draft, in brackets.
bool is_unsubmitted(const std::string& state) {
  static const std::regex words(
      "(draft|entwurf|borrador|brouillon|bozza|rascunho|reopen|erneut|reab|rouvert|riapert|"
      "nosub|keine|sinentrega|pasde|nessun|nenhum).{0,80}");
  return state.find('(') != std::string::npos || std::regex_match(folded_name(state), words);
}

}  // namespace

HandInStatus moodle_status(const std::string& text) {
  static const std::regex dash(" (-|–|—)( |$)");
  static const std::regex year(R"(\d{4})");
  static const std::regex digit(R"(\d)");
  const std::vector<std::string> pieces(
      std::sregex_token_iterator(text.begin(), text.end(), dash, -1), {});
  if (text.empty()) return {};
  HandInStatus status{.known = true};
  if (is_unsubmitted(pieces.front())) status.unsubmitted = pieces.front();
  status.late_by_unknown_time = std::regex_search(pieces.front(), digit);
  // Two remarks have numbers: the date of an extension, and how late the work is.
  for (std::size_t at = 1; at < pieces.size(); ++at) {
    if (std::regex_search(pieces[at], year)) {
      status.extended = true;
    } else if (std::regex_search(pieces[at], digit) && !status.extended) {
      read_lateness(name_words(pieces[at]), status);
    }
  }
  return status;
}

}  // namespace warplab::gradebooks
