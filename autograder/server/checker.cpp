#include "server/checker.hpp"

#include <ctime>

#include "course/stored.hpp"
#include "grading/check.hpp"
#include "model/text.hpp"
#include "process/toolchain.hpp"
#include "report/terminal.hpp"
#include "server/limits.hpp"
#include "server/refusal.hpp"

namespace warplab::server {
namespace {

Json summary_of(const LessonResult& result) {
  const bool whole = !result.quick && result.only_size.empty();
  Json summary{{"passed", whole && passes(result)},
               {"points", result.score.points},
               {"max_points", result.score.max_points}};
  if (result.bandwidth) summary["share"] = result.bandwidth->share;
  if (result.forecast) summary["forecast"] = result.forecast->share;
  for (const Check check : all_checks) {
    if (result[check].status != Status::fail) continue;
    summary["fails"] = name(check);
    const auto cause = std::ranges::find(result[check].findings, false, &Finding::advice);
    if (cause != result[check].findings.end()) summary["kind"] = name(cause->kind);
    break;
  }
  return summary;
}

}  // namespace

Checker::Checker(ServerState state, const std::vector<Account>& students, bool limits_rate,
                 std::vector<std::string> task_options, int jobs)
    : state_(std::move(state)), limits_rate_(limits_rate), task_options_(std::move(task_options)) {
  std::multimap<std::filesystem::file_time_type, Turn> unfinished;
  for (const Account& student : students) {
    Record& record = records_[student.id];
    // A student joins the line when they send an answer, or when their last check ends.
    auto joined = std::filesystem::file_time_type::min();
    for (const AttemptFolder& folder : state_.attempts(student.id)) {
      const SentAnswer answer = folder.read_answer();
      Attempt& attempt = record.attempts[folder.number()] = {answer.lesson, answer.time};
      if (std::filesystem::exists(folder.summary())) {
        attempt.summary = read_stored<Json>(folder.summary(), server_state_format);
        attempt.summary.erase("format");
        joined = std::filesystem::last_write_time(folder.summary());
      } else {
        std::filesystem::remove(folder.progress());
        std::filesystem::remove(folder.small_stage());
        joined = std::max(joined, std::filesystem::last_write_time(folder.answer()));
        unfinished.emplace(joined, Turn{student.id, folder.number()});
      }
    }
  }
  for (const auto& entry : unfinished) turns_.add(entry.second);
  while (std::ssize(workers_) < jobs)
    workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

Checker::~Checker() {
  for (std::jthread& worker : workers_) worker.request_stop();
}

void Checker::refuse_past_limits(const Record& record, std::int64_t now) const {
  constexpr std::int64_t hour = 3600;
  int unfinished = 0;
  std::vector<std::int64_t> recent;
  for (const auto& [number, attempt] : record.attempts) {
    if (attempt.summary.is_null()) ++unfinished;
    if (attempt.time > now - hour) recent.push_back(attempt.time);
  }
  if (unfinished >= max_unfinished_answers)
    throw Refusal(too_many,
                  "{} of your answers have no verdict yet. Send this one when one of them has",
                  unfinished);
  if (limits_rate_ && std::ssize(recent) >= max_answers_an_hour) {
    const std::int64_t minutes = (recent.front() + hour - now + 59) / 60;
    throw Refusal(too_many, "you may send {} answers an hour. Send this one in {}",
                  max_answers_an_hour, counted(static_cast<double>(minutes), "minute"));
  }
}

int Checker::accept(const std::string& student, SentAnswer answer) {
  Record& record = records_.at(student);
  const std::lock_guard one_at_a_time(record.accepting);
  answer.time = std::time(nullptr);
  std::unique_lock lock(mutex_);
  refuse_past_limits(record, answer.time);
  const int next = record.attempts.empty() ? 1 : record.attempts.rbegin()->first + 1;
  lock.unlock();
  const AttemptFolder folder = state_.new_attempt(student, next);
  store_durably(folder.answer(), answer);
  const int number = folder.number();
  lock.lock();
  record.attempts[number] = {answer.lesson, answer.time};
  turns_.add({student, number});
  changed_.notify_one();
  return number;
}

Json Checker::standing_of(const Turn& turn, const Attempt& attempt) const {
  Json standing{{"number", turn.attempt},
                {"lesson", attempt.lesson},
                {"time", attempt.time},
                {"state", "done"}};
  if (!attempt.summary.is_null()) {
    standing.update(attempt.summary);
    return standing;
  }
  const int place = turns_.place(turn);
  standing["state"] = place == 0 ? "running" : "waiting";
  standing["place"] = place;
  return standing;
}

Json Checker::standing(const Turn& turn) const {
  std::unique_lock lock(mutex_);
  const auto& attempts = records_.at(turn.student).attempts;
  if (!attempts.contains(turn.attempt))
    throw Refusal(not_found, "there is no attempt {}", turn.attempt);
  Json standing = standing_of(turn, attempts.at(turn.attempt));
  lock.unlock();
  const AttemptFolder folder = state_.attempt(turn.student, turn.attempt);
  if (standing["state"] == "running" && std::filesystem::exists(folder.progress())) {
    standing["progress"] = read_stored<Json>(folder.progress(), server_state_format);
    standing["has_small_stage"] = std::filesystem::exists(folder.small_stage());
  }
  return standing;
}

Json Checker::standings(const std::string& student) const {
  const std::lock_guard lock(mutex_);
  Json all = Json::array();
  for (const auto& [number, attempt] : records_.at(student).attempts)
    all.push_back(standing_of({student, number}, attempt));
  return all;
}

Json Checker::check_attempt(const AttemptFolder& folder) const {
  // A Slurm job may have finished while the server was down.
  if (!std::filesystem::exists(folder.result())) {
    // When a signal ends the server, this thread stops at the folder's end, and stores no failure.
    const ScratchFolder scratch;
    Command task{.arguments = {warplab_program(), "serve-task", folder.root},
                 .environment = {{"TMPDIR", scratch.path()}}};
    task.arguments.insert(task.arguments.end(), task_options_.begin(), task_options_.end());
    std::string printed;
    Child(task, [&](std::string_view text) { printed += text; }).wait(Deadline::max());
    if (!printed.empty())
      fmt::print(stderr, "{}: {}\n", folder.root.string(), printable(trimmed(printed)));
    // Opening the folder makes NFS forget that the result was missing.
    const std::filesystem::directory_iterator fresh(folder.root);
    if (!std::filesystem::exists(folder.result())) {
      constexpr std::string_view prefix = "warplab: ";
      const std::size_t start = printed.rfind(prefix);
      throw Error("{}", start == std::string::npos
                            ? "the check was killed"
                            : trimmed(std::string_view(printed).substr(start + prefix.size())));
    }
  }
  return summary_of(read_stored<Json>(folder.result(), server_state_format).at("result"));
}

void Checker::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  std::optional<Turn> turn;
  while (!stop.stop_requested() &&
         changed_.wait(lock, stop, [&] { return (turn = turns_.take()).has_value(); })) {
    lock.unlock();
    const AttemptFolder folder = state_.attempt(turn->student, turn->attempt);
    Json summary;
    try {
      summary = check_attempt(folder);
    } catch (const std::exception& error) {
      summary = {{"error", error.what()}};
    }
    try {
      store_durably(folder.summary(), summary);
    } catch (const std::exception& error) {
      fmt::print(stderr, "warplab: {}\n", printable(error.what()));  // The next start takes it up.
    }
    lock.lock();
    records_.at(turn->student).attempts.at(turn->attempt).summary = std::move(summary);
    turns_.finish(turn->student);
  }
}

}  // namespace warplab::server
