#include "harness/trial.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "device/garbage.hpp"
#include "harness/coverage.hpp"
#include "harness/gpu_run.hpp"
#include "harness/wrong_output.hpp"

namespace warplab {
namespace {

std::string failure_text(Finding finding, const Session& session) {
  std::vector<Finding> one{std::move(finding)};
  session.locate(one);
  return fmt::format("{}:{}: {}: {}. {}", one[0].where.file, one[0].where.line, name(one[0].kind),
                     one[0].message, one[0].suggestion);
}

}  // namespace

Trial::Trial(Case which, const std::string& test_name)
    : session_(Session::current()),
      case_(std::move(which)),
      test_name_(test_name),
      key_(key_of(case_)) {
  workload.seed = session_.options.seed + (on_gpu() ? 1 : 0);
  for (const std::uint64_t extent : case_.size) workload.seed = noise(workload.seed, extent);
}

Trial::~Trial() = default;

std::string Trial::key_of(const Case& which) const {
  return test_name_ + "/" + case_name(which);
}

/// A Halt is the submission's failure. An Error on the GPU is the machine's, and leaves the
/// bandwidth unmeasured.
template <typename Work>
void Trial::guarded(Work work) {
  try {
    work();
  } catch (const Halt& halt) {
    has_outputs_ = false;
    if (is_doubled()) return simulated_.reset();
    // A size that is there to be checked, and not timed, must still come to an end.
    const bool too_slow =
        halt.finding.kind == Kind::timeout && case_.purpose != Purpose::correct_on_gpu;
    if (case_.timed && (halt.finding.kind == Kind::limit || too_slow)) {
      // It gave right answers at every other size, so its fault is that it is wasteful.
      if (on_gpu()) {
        session_.gpu_failed = true;
        session_.bandwidth.reset();  // That of another input earns nothing.
      }
      return add(on_gpu() ? Check::bandwidth : Check::efficient, halt.finding);
    }
    session_.verdict.halt(in_context(halt.finding));
    if (!on_gpu()) session_.verdict.give_up(Check::safe, "the run stopped early");
    failures_.push_back(failure_text(in_context(halt.finding), session_));
  } catch (const Error& error) {
    if (!on_gpu()) throw;
    has_outputs_ = false;
    session_.gpu_failed = true;
    session_.verdict.give_up(Check::bandwidth, error.what());
  }
}

std::optional<std::string> Trial::reason_to_skip() {
  const Verdict& verdict = session_.verdict;
  if (session_.program() == nullptr) return "the file does not compile";
  if (verdict.halted() && (case_.purpose != Purpose::safe || !session_.observations.contains(key_)))
    return "an earlier case stopped the run";
  // A racy kernel's result on a GPU is luck, and an endless one would hold the GPU up.
  if (case_.purpose > Purpose::safe && !verdict.sound())
    return "the answer is not yet correct and safe";
  if (case_.timed && session_.passed_a_limit(on_gpu()) && !session_.observations.contains(key_))
    return "the host code has passed a limit at a large size";
  if (is_doubled() && !coverage_is_in_doubt()) return "nothing suggests that the grid is too small";
  if (case_.purpose == Purpose::bandwidth && session_.gpu_name && !session_.gpu_failed)
    guarded([&] { case_.size = session_.size_on_gpu(case_.size); });
  if (on_gpu() && (!session_.gpu_name || session_.gpu_failed))
    return verdict.result(Check::bandwidth).summary;
  return std::nullopt;
}

void Trial::run() {
  guarded([&] {
    if (on_gpu()) {
      // A small case is over before it could hold anyone up.
      gpu_ = std::make_unique<GpuRun>(session_.gpu(), workload,
                                      case_.timed ? &session_.gpu_turn() : nullptr);
      gpu_->run_once();
      has_outputs_ = true;
    } else if (case_.purpose == Purpose::correct || !session_.observations.contains(key_)) {
      simulate();
    }
  });
}

void Trial::simulate() {
  simulated_ = std::make_unique<SimulatedRun>(
      case_.timed ? session_.sampler() : session_.simulator(), workload);
  if (!case_.timed) {
    simulated_->run_all();
    session_.simulated_kernels.merge(kernels_of(simulated_->plan()));
    has_outputs_ = true;
    return;
  }
  if (atomics_are_in_doubt()) simulated_->draw_inputs_lazily();
  const bool complete = simulated_->run_ends(session_.simulated_kernels,
                                             is_doubled() ? inner_blocks_when_doubled : 0);
  if (is_doubled()) return;
  if (!complete) {
    session_.verdict.give_up(
        Check::safe,
        "a kernel runs only at the timed size, where its blocks are too long to "
        "simulate; use the same kernel at the smaller sizes");
  }
  const std::optional<Finding> undone = simulated_->undone_work();
  if (undone && session_.verdict.sound() && simulated_->observation().faults.empty())
    add(Check::correct, *undone);
}

std::optional<std::string> Trial::expect(const Storage& storage, Part& output,
                                         std::function<Expected()> reference) {
  output.reference = std::move(reference);
  if (!has_outputs_) return std::nullopt;
  Expected expected;
  Mismatch mismatch;
  const auto compare_with_reference = [&] {
    expected = output.reference();
    if (expected.bytes.size() != output.bytes * (expected.near ? 2 : 1))
      throw Error("the suite's reference for `{}` has the wrong length", storage.name);
    mismatch = compare(output, expected, storage.extent(output).address, workload.seed);
  };
  if (gpu_) {
    gpu_->on_host(compare_with_reference);
  } else {
    compare_with_reference();
  }
  if (case_.purpose == Purpose::bandwidth && mismatch.count == 0)
    guarded([&] { gpu_->keep_reference(output, expected); });
  elements_to_write_ = elements_to_write_.value_or(0) + mismatch.to_write;
  const std::optional<Finding> finding =
      wrong_output(storage, output, expected, mismatch, simulated_.get());
  exactly_right_ = exactly_right_ && !finding && !expected.near;
  if (!finding) return std::nullopt;
  session_.verdict.add(Check::correct, in_context(*finding));
  if (case_.purpose == Purpose::safe) return std::nullopt;
  return failure_text(in_context(*finding), session_);
}

std::vector<std::string> Trial::conclude() {
  workload.for_each_part(false, [](const Storage& storage, const Part& part) {
    if (!part.reference) throw Error("the suite never checks `{}` with Holds", storage.name);
  });
  Verdict& verdict = session_.verdict;
  if (simulated_) {
    Observation& seen = session_.observations[key_] =
        simulated_->observation(has_outputs_ && exactly_right_);
    seen.has_new_kernel =
        !std::ranges::includes(session_.simulated_kernels, kernels_of(simulated_->plan()));
    for (Finding& fault : seen.faults) fault.advice |= fault.kind == Kind::launch && has_no_work();
    if (const auto trespass = has_outputs_ ? simulated_->trespass() : std::nullopt)
      add(Check::correct, *trespass);
  }
  if (case_.purpose == Purpose::correct) verdict.ran(Check::correct);
  if (is_doubled()) {
    if (simulated_) compare_with_undoubled_size();
  } else if (case_.purpose == Purpose::safe) {
    add_faults(session_.observations[key_].faults);
  }
  if (case_.purpose == Purpose::efficient) judge_efficiency(session_.observations[key_]);
  if (gpu_ && elements_to_write_ && !has_no_work()) add_faults(gpu_->recording().faults);
  if (case_.purpose == Purpose::bandwidth && has_outputs_ && verdict.sound())
    guarded([&] { time(); });
  return failures_;
}

/// A launch that is refused then loses nothing.
bool Trial::has_no_work() const {
  return elements_to_write_ == 0 || workload.bytes_of(true) == 0;
}

const Observation* Trial::observed(const Case& which) const {
  const auto found = session_.observations.find(key_of(which));
  return found == session_.observations.end() ? nullptr : &found->second;
}

const Observation* Trial::at_budget_size() const {
  return observed({Purpose::safe, session_.lesson.budget_sizes.front()});
}

/// The sample will then decide, and for zeros a kernel may skip its atomics.
bool Trial::atomics_are_in_doubt() const {
  return std::ranges::any_of(session_.lesson.budget_sizes, [&](const Size& size) {
    const Observation* small = observed({Purpose::safe, size});
    return small != nullptr && has_too_many_atomics(session_.budget, *small);
  });
}

bool Trial::coverage_is_in_doubt() const {
  const Observation* small = at_budget_size();
  const Observation* large = observed(undoubled());
  return session_.verdict.sound() && small != nullptr && large != nullptr &&
         seems_to_fall_short(*small, *large);
}

void Trial::compare_with_undoubled_size() {
  case_ = undoubled();  // The finding is about that size.
  if (const auto stalled =
          stalled_work(*at_budget_size(), *observed(case_), session_.observations[key_]))
    add(Check::correct, *stalled);
}

void Trial::add_faults(const std::vector<Finding>& faults) {
  session_.verdict.ran(Check::safe);
  for (const Finding& fault : faults) add(Check::safe, fault);
}

void Trial::judge_efficiency(const Observation& seen) {
  session_.verdict.ran(Check::efficient);
  if (!case_.timed && session_.lines.empty()) session_.lines = seen.lines;
  if (!case_.timed || seen.has_new_kernel) {
    Budget budget = session_.budget;
    for (const auto& [key, other] : session_.observations) {
      if (other.sampled && atomics_thin_out(budget, seen, other))
        budget.global_atomics_per_kib.reset();
    }
    for (const Finding& finding : judge_costs(budget, seen)) add(Check::efficient, finding);
  }
  if (!case_.timed) return;
  for (const Finding& finding : judge_grid(seen)) add(Check::efficient, finding);
}

void Trial::time() {
  const Measurement measured = gpu_->time(session_.threshold());
  const Bandwidth& bandwidth = measured.bandwidth;
  if (!session_.bandwidth || bandwidth.share < session_.bandwidth->share) {
    session_.bandwidth = bandwidth;
    session_.bandwidth->scale = session_.timed_scale;
    session_.timed_size = case_.size;
  }
  session_.verdict.ran(Check::bandwidth);
  if (measured.shared) {
    session_.verdict.give_up(Check::bandwidth,
                             "the GPU is busy with other work: another program takes turns on it. "
                             "`nvidia-smi` may show which");
  } else if (measured.status == Status::unmeasured) {
    session_.verdict.give_up(
        Check::bandwidth,
        fmt::format("the GPU is busy with other work: the samples spread by {:.0f}%",
                    100 * bandwidth.spread));
  } else if (measured.status == Status::fail) {
    const std::vector<const Launch*> launches = launches_of(gpu_->recording().plan);
    add(Check::bandwidth, {.kind = Kind::too_slow,
                           .message = shortfall_text(bandwidth),
                           .suggestion = session_.lesson.speed_suggestion,
                           .stack = launches.empty() ? CallStack{} : launches.front()->stack});
  }
}

Finding Trial::in_context(Finding finding) const {
  // The budget's own size is in the summary of its check.
  if (case_.purpose == Purpose::efficient && !case_.timed) return finding;
  finding.message = fmt::format("with {}{}, {}", session_.lesson.size_text(case_.size),
                                on_gpu() ? " on the GPU" : "", finding.message);
  return finding;
}

void Trial::add(Check check, Finding finding) {
  finding = in_context(std::move(finding));
  if (!finding.advice) failures_.push_back(failure_text(finding, session_));
  session_.verdict.add(check, std::move(finding));
}

}  // namespace warplab
