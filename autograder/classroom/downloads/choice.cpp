#include "classroom/downloads/choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "classroom/downloads/included_files.hpp"
#include "classroom/downloads/recognition.hpp"
#include "classroom/formats/digest.hpp"
#include "classroom/formats/names.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::downloads {
namespace {

/// Where a file lies, as far as that tells whose work it is.
enum class Place : std::uint8_t {
  own,       ///< Nothing says that it is not the student's.
  course,    ///< In a copy of the course, and not an exercise.
  doubtful,  ///< It may be the student's, but is not taken from there.
};

/// How a file was recognised, weakest first.
enum class Evidence : std::uint8_t {
  misleading_name,
  stub,
  helper,  ///< It is another lesson's answer, and has a function of this one's name too.
  function,
  name
};

struct Candidate {
  const Listed* file;
  Evidence evidence;
  bool in_exercises;  ///< Exactly exercises/NN-name.cu, the file that `check` reads.
  std::string digest;

  [[nodiscard]] auto rank() const {
    const Evidence standing = std::clamp(evidence, Evidence::stub, Evidence::function);
    return std::tuple(standing, file->attempt, evidence, file->upload, in_exercises);
  }
};

/// The start of the names in each copy of the course.
std::set<std::string> course_roots(const Listing& files) {
  std::set<std::string> roots;
  for (const Listed& file : files) {
    const std::string path = '/' + file.name;
    const std::string base = file.base();
    const bool ours = base == "lesson.toml" || base == "stub.cu" || base == "example.cu";
    const std::size_t at = ours ? path.rfind("/lessons/") : std::string::npos;
    if (at != std::string::npos) roots.insert(file.name.substr(0, at));
  }
  return roots;
}

Place place_of(const Listed& file, const std::set<std::string>& roots) {
  const bool in_solutions =
      ('/' + ascii_lowered(file.name)).find("/solutions/") != std::string::npos;
  // Backwards, so that a copy inside a copy is met before the one around it.
  for (auto root = roots.rbegin(); root != roots.rend(); ++root) {
    if (!file.name.starts_with(*root)) continue;
    const std::string inside = file.name.substr(root->size());
    if (inside == "exercises/" + file.base()) return Place::own;
    for (const char* ours :
         {"lessons/", "solutions/", "autograder/", "tests/", "benchmarks/", "docs/", "build/"}) {
      if (inside.starts_with(ours)) return Place::course;
    }
    return Place::doubtful;
  }
  return in_solutions ? Place::doubtful : Place::own;
}

/// "a, b, c and 4 more".
std::string some_names(std::vector<std::string> names) {
  constexpr std::size_t shown = 5;
  const std::size_t more = names.size() - std::min(names.size(), shown);
  names.resize(names.size() - more);
  return fmt::format("{}{}", fmt::join(names, ", "),
                     more == 0 ? "" : fmt::format(" and {} more", more));
}

/// One student's files, sorted by what they may be.
class Chooser {
 public:
  Chooser(const Listing& files, const std::vector<Lesson>& lessons)
      : files_(files), lessons_(lessons) {
    const std::set<std::string> roots = course_roots(files);
    for (const std::string& root : roots) {
      choice_.notes.push_back(fmt::format("{} is a copy of the course: only exercises/ was read.",
                                          root.empty() ? "This" : root));
    }
    for (const Listed& file : files) {
      const Place place = place_of(file, roots);
      if (place == Place::course || file.kind == FileKind::repository ||
          (file.kind == FileKind::folder && file.problem.empty()))
        continue;
      newest_attempt_ = std::max(newest_attempt_, file.attempt);
      if (!file.problem.empty()) {
        set_aside(file);
      } else if (!recognise(file, place) && place == Place::own) {
        unused_.push_back(file.name);
      }
    }
  }

  Choice choose() && {
    for (const Lesson& lesson : lessons_) choose_for(lesson);
    if (!unused_.empty())
      choice_.notes.push_back("Not an answer to these lessons: " + some_names(unused_) + '.');
    return std::move(choice_);
  }

 private:
  static bool is_named_for(const Listed& file, const Lesson& lesson) {
    std::string expected = ascii_lowered(lesson.name);
    std::replace(expected.begin(), expected.end(), '_', '-');
    return bare_name(file.base(), expected) == expected;
  }

  static bool is_exercise(const Listed& file, const Lesson& lesson) {
    return ('/' + file.name).ends_with("/exercises/" + lesson.name + ".cu");
  }

  /// For a file that cannot be read.
  void set_aside(const Listed& file) {
    choice_.doubts[file.name] = file.problem;
    const bool named = std::any_of(lessons_.begin(), lessons_.end(), [&](const Lesson& lesson) {
      return is_named_for(file, lesson);
    });
    const bool may_hold_any =
        file.kind != FileKind::source || ascii_lowered(file.name).ends_with(".cu");
    Evidence at_best = named ? Evidence::name : Evidence::function;
    if (file.kind == FileKind::other) at_best = Evidence::misleading_name;
    for (const Lesson& lesson : lessons_) {
      if (named && file.kind == FileKind::source ? is_named_for(file, lesson) : may_hold_any)
        unread_[lesson.name].push_back({&file, at_best, is_exercise(file, lesson)});
    }
  }

  /// Whether it may answer any lesson.
  bool recognise(const Listed& file, Place place) {
    if (file.kind != FileKind::source) return false;
    const std::string text = read_file(file.stored);
    const std::string digest = sha256(without_carriage_returns(text));
    std::set<std::string> defined;
    bool answers_its_name = false;
    for (const Lesson& lesson : lessons_) {
      if (!defines_function(text, lesson.function)) continue;
      defined.insert(lesson.name);
      answers_its_name = answers_its_name || is_named_for(file, lesson);
    }
    bool recognised = false;
    for (const Lesson& lesson : lessons_) {
      const bool named = is_named_for(file, lesson);
      if (!named && !defined.contains(lesson.name)) continue;
      recognised = true;
      if (place == Place::doubtful) {
        choice_.doubts[file.name] =
            "answers are not taken from solutions/, nor from a copy of the course outside "
            "exercises/";
        if (!is_stub(text, lesson)) unread_[lesson.name].push_back({&file, Evidence::stub, true});
        continue;
      }
      Evidence evidence = answers_its_name ? Evidence::helper : Evidence::function;
      if (named) evidence = Evidence::name;
      if (is_stub(text, lesson)) evidence = Evidence::stub;
      if (!defined.empty() && !defined.contains(lesson.name)) evidence = Evidence::misleading_name;
      candidates_[lesson.name].push_back({&file, evidence, is_exercise(file, lesson), digest});
    }
    return recognised;
  }

  /// Canvas numbers the files of one submission too, so a higher number shows a resubmission only
  /// if the names agree.
  static bool ties(const Candidate& best, const Candidate& other) {
    if (best.digest == other.digest) return false;
    return best.rank() == other.rank() ||
           (best.file->attempt == other.file->attempt && best.evidence == Evidence::function &&
            other.evidence == Evidence::function &&
            bare_name(best.file->base()) != bare_name(other.file->base()));
  }

  /// Whether a file that was not read might have been chosen, if it had been.
  static bool may_displace(const Candidate& unread, const Candidate& best) {
    if (unread.file->attempt > best.file->attempt || unread.rank() >= best.rank()) return true;
    return unread.evidence >= Evidence::function && unread.file->upload > best.file->upload;
  }

  void choose_for(const Lesson& lesson) {
    std::vector<Candidate>& candidates = candidates_[lesson.name];
    std::stable_sort(
        candidates.begin(), candidates.end(),
        [](const Candidate& one, const Candidate& other) { return one.rank() > other.rank(); });
    for (const Candidate& unread : unread_[lesson.name]) {
      if (candidates.empty() || may_displace(unread, candidates.front())) {
        const Listed* file = unread.file;
        choice_.missing[lesson.name] = {
            fmt::format("{} was not used: {}.", file->name, choice_.doubts[file->name]), true};
        return;
      }
    }
    if (candidates.empty()) {
      choice_.missing[lesson.name] = {
          fmt::format("No file is named {}.cu or defines {}.", lesson.name, lesson.function)};
      return;
    }
    const Candidate& best = candidates.front();
    std::vector<std::string> rivals{best.file->name};
    for (const Candidate& other : candidates) {
      if (ties(best, other)) rivals.push_back(other.file->name);
    }
    if (rivals.size() == 1) return accept(lesson, candidates);
    for (const std::string& name : rivals)
      choice_.doubts[name] = "it is one of several different answers to " + lesson.name;
    choice_.missing[lesson.name] = {
        fmt::format("Several different files answer this lesson: {}.", some_names(rivals)), true};
  }

  /// Takes the first, and says what was not plain about it.
  void accept(const Lesson& lesson, const std::vector<Candidate>& candidates) {
    const Candidate& best = candidates.front();
    IncludedFiles included = included_files(lesson, *best.file, files_);
    if (!included.problem.empty()) {
      choice_.missing[lesson.name] = {included.problem, true};
      return;
    }
    std::erase_if(unused_, [&](const std::string& name) { return included.names.contains(name); });
    choice_.own_files[lesson.name] = std::move(included.files);
    choice_.answers[lesson.name] = best.file;
    const auto note = [&](const std::string& text) {
      choice_.notes.push_back(fmt::format("{}: {} {}.", lesson.name, best.file->name, text));
    };
    if (best.evidence == Evidence::function || best.evidence == Evidence::helper)
      note("was taken because it defines " + lesson.function);
    if (best.evidence == Evidence::stub) note("is the untouched stub");
    if (best.file->attempt < newest_attempt_)
      note("is from an earlier attempt, since the latest has no answer");
    std::vector<std::string> passed_over;
    std::int64_t first_seen = best.file->attempt;
    for (const Candidate& other : candidates) {
      if (other.digest == best.digest) {
        first_seen = std::min(first_seen, other.file->attempt);
      } else if (!included.names.contains(other.file->name)) {
        passed_over.push_back(other.file->name);
      }
    }
    if (best.evidence != Evidence::stub)
      choice_.complete_at = std::max({choice_.complete_at, first_seen, included.complete_at});
    if (passed_over.empty()) return;
    note("was taken, as later or better named, over " + some_names(passed_over));
  }

  const Listing& files_;
  const std::vector<Lesson>& lessons_;
  std::map<std::string, std::vector<Candidate>> candidates_;  ///< By the lesson's name.
  std::map<std::string, std::vector<Candidate>> unread_;      ///< Each as good as it may be.
  std::vector<std::string> unused_;
  std::int64_t newest_attempt_ = 0;
  Choice choice_;
};

}  // namespace

Choice choose_answers(const Listing& files, const std::vector<Lesson>& lessons) {
  return Chooser(files, lessons).choose();
}

}  // namespace warplab::downloads
