#include "classroom/verdicts/batch.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <utility>

#include "classroom/formats/digest.hpp"
#include "classroom/verdicts/class_gpu.hpp"
#include "classroom/verdicts/rescoring.hpp"
#include "course/own_files.hpp"
#include "grading/assigned.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/parallel.hpp"
#include "process/tool_run.hpp"

namespace warplab {
namespace {

/// It depends on the file, so a seed that was shown in feedback is no help with a resubmission.
/// 48 bits survive any reader of JSON.
std::uint64_t seed_of(const std::string& secret, const Answer& answer) {
  return std::stoull(sha256(secret + answer.lesson + answer.key()).substr(0, 12), nullptr, 16);
}

/// A stored verdict may be from a release that took these for the answer's fault.
bool shows_machine_fault(const LessonResult& result) {
  return was_killed(result) ||
         std::ranges::any_of(result[Check::compiles].findings, [](const Finding& finding) {
           return machine_fault_in(finding.detail).has_value();
         });
}

std::string digest_of(const OwnFiles& files) {
  std::string list;
  for (const auto& [path, content] : files) list += sha256(path) + sha256(content);
  return files.empty() ? "" : sha256(list);
}

/// The student may have the file, and have left it out by mistake.
void note_missing_file(LessonResult& result) {
  for (const Finding& finding : result[Check::compiles].findings) {
    if (finding.message.ends_with(": No such file or directory"))
      result.notes.emplace_back("It includes a file that was not handed in.");
  }
}

/// A copy stands alone, so that the verdict depends on the files' bytes and nothing else.
LessonResult check_copy(const Lesson& lesson, const Answer& answer, CheckOptions options,
                        const CheckListener& listener) {
  const std::string source = read_file(answer.file);
  const OwnFiles own_files = kept_own_files(answer.file);
  if (sha256(source) != answer.sha256 || digest_of(own_files) != answer.own_files)
    throw Error("the file changed while it was being graded");
  const StagedAnswer copy(lesson, source, own_files);
  options.own_files = copy.own_files;
  LessonResult result = check(lesson, copy.file, options, listener);
  note_missing_file(result);
  return without_paths(result, lesson);
}

}  // namespace

WARPLAB_DEFINE_JSON(Answer, lesson, file, sha256, own_files)

std::optional<Answer> answer_of(const Submission& student, const std::string& lesson) {
  if (!student.files.contains(lesson)) return std::nullopt;
  const std::filesystem::path& file = student.files.at(lesson).path;
  return Answer{lesson, file, sha256(read_file(file)), digest_of(kept_own_files(file))};
}

Batch::Batch(GradeFolder folder, const Assignment& assignment, const ClassState& state)
    : folder_(std::move(folder)), secret_(state.secret) {
  for (const Lesson& lesson : assignment.lessons) {
    CheckOptions base{.gpu_model = state.gpu, .may_shrink = false};
    base.threshold = class_threshold(state, assignment, lesson);
    if (state.scales.contains(lesson.name)) base.scale = state.scales.at(lesson.name);
    base.hidden_sizes = assignment.terms.at(lesson.name).hidden_sizes;
    const CheckOptions options = options_for(assignment, lesson, base);
    parts_[lesson.name] = {lesson, options, rules_of(lesson, options),
                           forecast_digest(lesson, options)};
  }
}

std::filesystem::path Batch::record_file(const Answer& answer) const {
  return folder_.records() / answer.lesson / (answer.key() + ".json");
}

std::optional<Record> Batch::stored(const Answer& answer) const {
  std::optional<Record> found = read_record(record_file(answer));
  if (found && found->result && shows_machine_fault(*found->result)) return std::nullopt;
  return found;
}

std::optional<Record> Batch::record(const Answer& answer) const {
  const Part& part = parts_.at(answer.lesson);
  std::optional<Record> found = stored(answer);
  if (!found || !same_rules(found->rules, part.rules)) return std::nullopt;
  if (found->tools.warplab != WARPLAB_VERSION) {
    if (found->failure.empty()) return std::nullopt;
    found->result.reset();
  }
  if (!found->result) return found;
  if (found->forecast_by != part.forecast_by) found->result->forecast.reset();
  found->result = rescored(std::move(*found->result), part.options, part.lesson);
  if (!part.options.hints) withhold_hints(*found->result);
  return found;
}

bool Batch::needs_check(const Answer& answer, const Tools& tools, bool can_time) const {
  const std::optional<Record> found = record(answer);
  if (!found || !found->result) return true;
  // What a GPU has shown is not given up for a newer compiler on a machine without one.
  if (found->tools != tools) return can_time || !found->result->gpu;
  const bool untimed = (*found->result)[Check::bandwidth].status == Status::unmeasured;
  const std::string& forecast_by = parts_.at(answer.lesson).forecast_by;
  if (untimed && !forecast_by.empty() && found->forecast_by != forecast_by) return true;
  return can_time && (found->timed_with || untimed);
}

std::vector<Answer> Batch::work(const Intake& intake, const Tools& tools, bool can_time) const {
  std::vector<Answer> answers;
  std::set<std::string> seen;
  for (const Submission& student : intake.students) {
    for (const auto& entry : parts_) {
      std::optional<Answer> answer = answer_of(student, entry.first);
      if (answer && seen.insert(answer->lesson + answer->key()).second &&
          needs_check(*answer, tools, can_time))
        answers.push_back(std::move(*answer));
    }
  }
  return answers;
}

std::uint64_t Batch::memory_for(const std::vector<Answer>& answers) const {
  std::vector<Lesson> lessons;
  for (const auto& [name, part] : parts_) {
    if (std::ranges::count(answers, name, &Answer::lesson) != 0) lessons.push_back(part.lesson);
  }
  return memory_to_check(lessons);
}

void Batch::try_hidden_sizes(const std::vector<Answer>& answers) const {
  for (const auto& [name, part] : parts_) {
    if (part.options.hidden_sizes.empty() || !std::filesystem::exists(part.lesson.solution()) ||
        std::ranges::count(answers, name, &Answer::lesson) == 0) {
      continue;
    }
    CheckOptions options = part.options;
    options.use_gpu = false;
    options.may_shrink = true;  // This may be a cluster's login node.
    const LessonResult result = check(part.lesson, part.lesson.solution(), options);
    for (const Check which : {Check::correct, Check::safe}) {
      if (result[which].status != Status::fail) continue;
      throw Error("the reference solution of {} fails with the assignment's hidden_sizes: {}", name,
                  result[which].findings.front().message);
    }
  }
}

Record Batch::check_answer(const Answer& answer, const GradingHost& host, const Workers& workers,
                           std::size_t turn) const {
  const Part& part = parts_.at(answer.lesson);
  CheckOptions options = part.options;
  options.seed = seed_of(secret_, answer);
  options.hints = true;  // The record then serves whether or not they are withheld.
  options.sandbox = host.sandbox;
  options.threads = workers.threads;
  options.memory_bytes = workers.memory_bytes;
  options.use_gpu = !host.gpus.empty();
  if (options.use_gpu) options.which_gpu = host.gpus[turn % host.gpus.size()];
  Record record{part.rules, host.tools, std::string(name(host.sandbox))};
  record.forecast_by = part.forecast_by;
  try {
    record.result = check_copy(part.lesson, answer, options,
                               {.on_ptx = [&](const std::string& ptx) { record.ptx = ptx; }});
  } catch (const std::exception& error) {
    record.failure = *error.what() != '\0' ? error.what() : "the suite gave no result";
  }
  return record;
}

void Batch::store(const Answer& answer, Record record) const {
  if (!record.ptx.empty()) {
    const std::filesystem::path file = folder_.ptx(answer.lesson, answer.key());
    std::filesystem::create_directories(file.parent_path());
    write_file(file, record.ptx);
  }
  if (const std::optional<Record> earlier = stored(answer))
    record = in_place_of(*earlier, std::move(record));
  write_record(record_file(answer), record);
}

void Batch::run(const std::vector<Answer>& answers, const GradingHost& host, const Workers& workers,
                const std::function<bool(std::size_t)>& done) const {
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  std::size_t finished = 0;
  std::vector<std::function<void()>> loops;
  loops.reserve(workers.count);
  for (int worker = 0; worker < workers.count; ++worker) {
    loops.emplace_back([&, worker] {
      for (std::size_t at = next++; at < answers.size(); at = next++) {
        // A Slurm task that is requeued starts its slice from the top.
        if (needs_check(answers[at], host.tools, !host.gpus.empty()))
          store(answers[at], check_answer(answers[at], host, workers, worker));
        const std::lock_guard lock(reporting);
        if (!done(++finished)) next = answers.size();
      }
    });
  }
  run_in_parallel(loops, workers.count);
}

}  // namespace warplab
