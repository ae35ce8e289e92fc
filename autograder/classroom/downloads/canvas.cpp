// Canvas: NAME[_LATE]_USER_ATTACHMENT_FILE, or [LATE_]anon_CODE_ATTACHMENT_FILE.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "classroom/downloads/roster.hpp"
#include "classroom/formats/names.hpp"
#include "course/own_files.hpp"
#include "model/text.hpp"

namespace warplab::downloads {
namespace {

/// One way to read a file's name.
struct CanvasName {
  std::string name;
  std::string user;
  std::uint64_t attachment = 0;  ///< 0 for a text entry or a link.
  bool late = false;
  std::size_t length = 0;  ///< Of all that comes before the student's own name for the file.
};

bool is_canvas_id(const std::string& word) {
  return is_digits(word) && word.front() != '0' && word.size() < 19;
}

/// There are several if the student's name ends in a number, or the file's starts with one.
std::vector<CanvasName> canvas_readings(const std::string& top) {
  const std::vector<std::string> words = split(top, '_');
  std::vector<CanvasName> readings;
  CanvasName next{.late = words.front() == "LATE"};
  std::size_t length = words.front().size();
  if (!next.late) next.name = words.front();
  for (std::size_t at = 1; at + 1 < words.size(); length += 1 + words[at++].size()) {
    const std::string& after = words[at + 1];
    const bool attached = is_canvas_id(after) && at + 2 < words.size();
    const bool typed = after == "text.html" || after == "link.html";
    if ((is_canvas_id(words[at]) || next.name == "anon") && (attached || typed)) {
      next.user = words[at];
      next.attachment = attached ? std::stoull(after) : 0;
      next.length = length + 1 + words[at].size() + (attached ? 1 + after.size() : 0);
      readings.push_back(next);
      if (next.late || next.name == "anon") break;
    } else if (words[at] == "LATE" && (readings.empty() || is_canvas_id(after))) {
      next.late = true;
      if (is_canvas_id(after)) readings.clear();
      continue;
    } else if (!readings.empty()) {
      break;
    }
    next.name += (next.name.empty() ? "" : "_") + words[at];
  }
  return readings;
}

/// The attachments of one assignment have ids of much the same size.
double usual_attachment(const Listing& files) {
  std::vector<std::uint64_t> ids;
  for (const Listed& file : files) {
    const std::vector<CanvasName> readings = canvas_readings(file.top());
    if (readings.size() == 1 && readings[0].attachment != 0) ids.push_back(readings[0].attachment);
  }
  std::sort(ids.begin(), ids.end());
  return ids.empty() ? 0 : static_cast<double>(ids[ids.size() / 2]);
}

const CanvasName& likeliest_reading(const std::vector<CanvasName>& readings, double usual) {
  if (usual == 0) return readings.front();
  const auto distance = [usual](const CanvasName& reading) {
    return std::abs(std::log((static_cast<double>(reading.attachment) + 1) / usual));
  };
  return *std::min_element(readings.begin(), readings.end(),
                           [&](const CanvasName& one, const CanvasName& other) {
                             return distance(one) < distance(other);
                           });
}

/// Canvas gives an uploaded file the name of the attachment that it answers, so feedback must be of
/// that type. This is the ending of such a type, or empty.
std::string feedback_ending(const Listed& attachment) {
  if (attachment.upload == 0) return {};
  const std::string name = ascii_lowered(attachment.top());
  if (has_source_ending(name) || name.ends_with(".html") || name.ends_with(".md"))
    return name.substr(name.rfind('.'));
  return std::string(archive_ending(name));
}

/// Canvas takes the first two numbers in an uploaded name for the user and the attachment. An
/// archive is the best to answer, since it can hold the whole page.
std::string canvas_feedback_name(const Owner& owner) {
  const Listed& best = *std::ranges::max_element(owner.files, {}, [](const Listed& file) {
    const std::string ending = feedback_ending(file);
    return std::tuple(!ending.empty(), !archive_ending(ending).empty(), file.upload);
  });
  if (feedback_ending(best).empty()) return {};
  const std::string name = folded_name(owner.student.name);
  return fmt::format("{}_{}_{}_feedback{}", name.empty() || is_digits(name) ? "student" : name,
                     owner.student.id, best.upload, feedback_ending(best));
}

}  // namespace

Roster canvas_roster(const Listing& files) {
  Roster roster{Platform::canvas};
  const double usual = usual_attachment(files);
  std::set<std::string> shared_ids;
  std::map<std::string, std::uint64_t> latest;
  bool flat = false;
  for (const Listed& file : files) {
    const std::vector<CanvasName> readings = canvas_readings(file.top());
    if (readings.empty()) {
      roster.strays.push_back(file);
      continue;
    }
    const CanvasName& reading = likeliest_reading(readings, usual);
    flat = flat || (file.at_top() && file.kind != FileKind::folder);

    Owner& owner = roster.owner(reading.user, reading.name);
    if (owner.student.name != reading.name) {
      shared_ids.insert(reading.user);
      roster.strays.push_back(file);
      continue;
    }
    owner.files.push_back(without_prefix(file, reading.length));
    owner.files.back().upload = reading.attachment;
    if (reading.attachment >= latest[reading.user]) {
      latest[reading.user] = reading.attachment;
      owner.student.late = reading.late;
    }
    if (readings.size() > 1 && file.at_top()) {
      owner.student.notes.push_back(fmt::format(
          "Of the numbers in {}, {} was taken as the user's id.", file.name, reading.user));
    }
  }
  // Names such as ada_2026_1_lab have the same shape, but are folders or share their "id".
  if (!flat || 10 * shared_ids.size() > roster.owners.size()) return {};
  for (auto& entry : roster.owners)
    entry.second.student.feedback_name = canvas_feedback_name(entry.second);
  return roster;
}

}  // namespace warplab::downloads
