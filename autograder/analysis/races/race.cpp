// Puts a race into words.
#include "analysis/races/race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "analysis/access_words.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

using sim::Action;

int line_of(const sim::Op& op) {
  return op.site->where.line;
}

bool is_within_warp(const Race& race) {
  return !race.crosses_blocks() && race.earlier.moment.warp == race.later.moment.warp &&
         !race.earlier.moment.by_engine && !race.later.moment.by_engine;
}

/// For a race with an engine's access. Which side came first here says little, so both cures count.
std::string way_to_wait(const sim::Op& job, ptx::StateSpace space) {
  if (job.memory.engine == sim::Engine::tensor) {
    return "A `wgmma` reads its tiles at any moment until `wgmma.wait_group`. Start it only once "
           "they are complete, and let them be overwritten only after that wait.";
  }
  if ((space == ptx::StateSpace::shared) == (job.action == Action::load)) {
    return "A bulk store is under way until its thread has passed `cp.async.bulk.wait_group`. "
           "Start it after a barrier, and pass another after that wait before its tile is used "
           "again.";
  }
  return "A bulk load may write from its start until its mbarrier's phase ends, and "
         "`__syncthreads()` does not wait for it. Wait for that phase, with its parity, before the "
         "tile is used. Start the next load into it only when every reader is done.";
}

std::string_view fence_for(const Race& race) {
  return race.crosses_blocks() ? "`__threadfence()`" : "`__threadfence_block()`";
}

/// The ops that pass a test, and that a thread may come to after `start`.
template <typename Test>
std::vector<const sim::Op*> ops_after(const sim::Kernel& kernel, const sim::Op& start, Test test) {
  const std::vector<bool> reached = reachable_from(kernel, start);
  std::vector<const sim::Op*> found;
  for (const sim::Op& op : kernel.ops) {
    if (reached[kernel.index_of(op)] && test(op)) found.push_back(&op);
  }
  return found;
}

bool may_set_flag(const sim::Op& op) {
  return op.ordering.strong && !op.memory.mbarrier &&
         (op.action == Action::store || op.action == Action::atomic);
}

/// The last read of a flag on the way to `op`, or null.
const sim::Op* flag_read_before(const KernelRoles& roles, const sim::Op& op) {
  const sim::Kernel& kernel = roles.kernel;
  for (std::size_t at = kernel.index_of(op); at-- > 0;) {
    const Role& role = roles.by_op[at];
    if (!role.reads_flag() || role.may_be_lockstep) continue;
    if (reachable_from(kernel, kernel.ops[at])[kernel.index_of(op)]) return &kernel.ops[at];
  }
  return nullptr;
}

std::string reader_needs_fence(const Race& race, const KernelRoles& roles) {
  const sim::Op& reader = *race.later.op;
  const sim::Op* flag = flag_read_before(roles, reader);
  const bool narrow =
      flag != nullptr && race.crosses_blocks() && std::any_of(flag, &reader, [](const sim::Op& op) {
        return op.ordering.acquire && op.ordering.block_scope;
      });
  return fmt::format(
      "{} Put {} after the {}, before line {}. Without it, a GPU is allowed to use an old copy of "
      "the data.",
      narrow ? "The reader's fence covers only its own block."
             : "The reader has no fence, and an atomic or a volatile read is not one.",
      fence_for(race), race.cause == Race::no_acquire ? "flag is seen" : "lock is taken",
      line_of(reader));
}

/// If a flag seems meant to hand the data from `writer` to `reader`: what the writer lacks.
std::optional<std::string> writer_needs_fence(const Race& race, const KernelRoles& roles,
                                              const sim::Op& writer, const sim::Op& reader) {
  const std::vector flags = ops_after(roles.kernel, writer, may_set_flag);
  if (flags.empty() || flag_read_before(roles, reader) == nullptr) return std::nullopt;
  const std::vector fences = ops_after(roles.kernel, writer, [&](const sim::Op& op) {
    return op.ordering.release && &op > &writer && &op <= flags.back();
  });
  if (fences.empty()) {
    return fmt::format(
        "The writer has no fence, so its flag can be seen before its data. Put {} after line {}, "
        "before the flag is set or the lock is given back. The reader needs one too, once it has "
        "seen the flag.",
        fence_for(race), line_of(writer));
  }
  if (race.crosses_blocks() &&
      std::ranges::all_of(fences, [](const sim::Op* op) { return op->ordering.block_scope; })) {
    return fmt::format(
        "The writer's fence on line {} covers only its own block. Use `__threadfence()` there.",
        line_of(*fences.front()));
  }
  return fmt::format(
      "The fence on line {} does not cover this. The order must be: the access, the fence, "
      "`__syncthreads()` if another thread sets the flag, then the flag. The other side must wait "
      "until it has seen that flag.",
      line_of(*fences.front()));
}

std::string_view barrier_or_own_place(const Race& race) {
  if (race.crosses_blocks()) {
    return "No barrier reaches across blocks. Write to a separate array, or do the first step in "
           "an earlier launch or memset. A flag must be volatile or atomic, with `__threadfence()` "
           "before it is set and after it is seen.";
  }
  if (!is_within_warp(race)) {
    return "If one should see the other's result, all threads must pass `__syncthreads()` between "
           "the two. If not, give each thread a place of its own.";
  }
  return "Even the lanes of one warp may run apart, and `volatile` does not order them. Put "
         "`__syncwarp()` or `__syncthreads()` between the two, or give each lane its own place.";
}

std::string way_to_order(const Race& race, const KernelRoles& roles) {
  const sim::Op& first = *race.earlier.op;
  const sim::Op& second = *race.later.op;
  if (race.earlier.moment.by_engine) return way_to_wait(first, race.space);
  if (race.later.moment.by_engine) return way_to_wait(second, race.space);
  const bool first_locked = roles[first].lock != Role::no_lock;
  const bool second_locked = roles[second].lock != Role::no_lock;
  const bool lost_update = roles[first].update && roles[second].update &&
                           (race.crosses_blocks() || line_of(first) == line_of(second));
  if (lost_update && first_locked != second_locked) {
    return fmt::format(
        "Line {} updates the word without the lock, so an update can be lost. Take the lock there "
        "too, or use an atomic on both lines.",
        line_of(first_locked ? second : first));
  }
  if (lost_update && !first_locked) {
    return "Both threads can read the old value before either writes, and then one update is "
           "lost. Use an atomic, such as `atomicAdd` or `atomicMax`, or give each thread a word "
           "of its own and combine those afterwards.";
  }
  if (race.crosses_blocks() && race.space == ptx::StateSpace::shared)
    return "`__syncthreads()` reaches only its own block. Put the cluster's `sync()` between the "
           "two.";
  if (auto text = writer_needs_fence(race, roles, first, second)) return *text;
  if (auto text = writer_needs_fence(race, roles, second, first)) return *text;
  if (first.action == Action::store && second.action == Action::store &&
      line_of(first) == line_of(second)) {
    return "They store different values, and either may be the one that stays. Give each thread a "
           "place of its own, let only one of them store, or combine the values with an atomic.";
  }
  return std::string(barrier_or_own_place(race));
}

/// How a finding's message ends, and its suggestion.
std::pair<std::string_view, std::string> diagnosis(const Race& race, const KernelRoles& roles) {
  switch (race.cause) {
    case Race::narrow_atomic:
      return {"an atomic of block scope is not atomic for other blocks",
              "Use the device-wide atomic, such as `atomicAdd` for `atomicAdd_block`, on every "
              "word that several blocks share."};
    case Race::read_only:
      return {"the read-only cache may still hold the old value",
              "`__ldg` and `const __restrict__` promise that the kernel never writes these bytes, "
              "and no barrier or fence makes up for that. Use a plain load."};
    case Race::copy_in_flight:
      return {"that asynchronous copy has not been waited for",
              "`__syncthreads()` does not wait for a copy. The thread that started it must wait "
              "first, as with `__pipeline_wait_prior`, and then pass a barrier if others use the "
              "data."};
    case Race::no_proxy_fence:
      return {
          "no proxy fence shows it that store",
          "The copy engine and `wgmma` may miss an ordinary store, even after a barrier. Let each "
          "thread that stores run `fence.proxy.async`, and then pass the barrier."};
    case Race::no_acquire:
      return {"only the writer's side of the flag between them is fenced widely enough",
              reader_needs_fence(race, roles)};
    case Race::no_acquire_in_lock:
      return {"this thread does not fence widely enough after it takes the lock",
              reader_needs_fence(race, roles)};
    default: return {"nothing orders the two", way_to_order(race, roles)};
  }
}

/// Whether the line to mend is the earlier one: it takes no lock, or has no fence after its lock.
bool blames_earlier(const Race& race, const KernelRoles& roles) {
  const Role& later = roles[*race.later.op];
  if (race.cause == Race::no_acquire_in_lock) return !lacks_acquire(later, race.crosses_blocks());
  return race.cause == Race::unordered && later.lock != Role::no_lock &&
         roles[*race.earlier.op].lock == Role::no_lock;
}

Finding describe(Race race, const KernelRoles& roles) {
  if (blames_earlier(race, roles)) std::swap(race.earlier, race.later);
  const Launch& launch = race.grid->launch;
  const auto name_of = [&](const Race::Side& side) {
    const auto& [op, moment] = side;
    return actor_name(launch, *op, moment.block, moment.warp * warp_size + moment.lane);
  };
  const auto [array, offset] =
      array_of(roles.kernel, race.space, *race.region, race.address, race.offset);
  auto [reason, suggestion] = diagnosis(race, roles);
  Finding finding = sim::finding_at(
      launch, *race.later.op, Kind::race,
      fmt::format("{} {} byte {} of {}, which {} {} on line {}, and {}", name_of(race.later),
                  verb_of(*race.later.op), grouped(offset), array, name_of(race.earlier),
                  verb_of(*race.earlier.op), line_of(*race.earlier.op), reason),
      std::move(suggestion));
  finding.other = race.earlier.op->site->where;
  finding.within_warp = is_within_warp(race);
  return finding;
}

}  // namespace

Race::Race(Cause why, const Side& first, const sim::Access& access, const sim::Region& target,
           int lane)
    : cause(why),
      earlier(first),
      later{access.op,
            {access.warp->block->index, access.warp->index, access.thread_of(lane), 0,
             access.op->memory.by_engine()}},
      grid(access.warp->block->grid),
      space(access.space),
      region(&target),
      address(access.addresses[lane]),
      offset(access.offsets[lane]) {}

void report_race(const Race& race, const KernelRoles& roles, FaultLog& log) {
  const auto words = [&] { return describe(race, roles); };
  if (race.cause >= Race::no_acquire)
    return log.advise(Kind::race, race.later.op, race.earlier.op, words);
  log.report(Kind::race, race.later.op, race.earlier.op, 1, words);
  if (!is_within_warp(race)) log.widen(race.later.op, race.earlier.op, words);
}

}  // namespace warplab
