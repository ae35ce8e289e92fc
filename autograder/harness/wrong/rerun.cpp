#include "harness/wrong/rerun.hpp"

namespace warplab {

void find_writer(CaseResult& result, std::span<const Call> calls,
                 const std::function<std::unique_ptr<Simulator>()>& fresh) {
  const auto run_after = [&](std::span<const Call> earlier) {
    const std::unique_ptr<Simulator> simulator = fresh();
    for (const Call& call : earlier) simulate(*simulator, call.which, call.workload, call.watch);
    const Call& last = calls.back();
    return simulate(*simulator, last.which, last.workload, last.watch, result.wrong_at);
  };
  CaseResult again = run_after({});
  result.needs_earlier_calls = again.seen && !again.wrong && calls.size() > 1;
  if (again.wrong_at != result.wrong_at && calls.size() > 1)
    again = run_after(calls.first(calls.size() - 1));
  if (again.wrong_at == result.wrong_at) result.wrong = again.wrong;
}

}  // namespace warplab
