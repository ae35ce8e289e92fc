#include "analysis/streams/stream_races.hpp"

#include <fmt/core.h>

#include <cstring>

#include "model/text.hpp"

namespace warplab {
namespace {

constexpr std::uint64_t page_bytes = ByteSet::page_bytes;

/// More than the host's threads can have between a load and its compare-and-swap at once.
constexpr std::size_t most_guesses = 256;

/// Calls `visit` with each page's start, and the offset and the size of the range's part in it.
template <typename Visit>
void for_each_page(Extent extent, Visit visit) {
  const Address end = extent.address + extent.bytes;
  for (Address at = extent.address; at < end; at += page_bytes - at % page_bytes)
    visit(at - at % page_bytes, at % page_bytes, std::min(end - at, page_bytes - at % page_bytes));
}

const sim::Site* site_of(const ByteUse& use) {
  return use.op == nullptr ? nullptr : use.op->site;
}

/// The copies of one line in an unrolled loop are alike, and share a footprint.
bool alike(const ByteUse& a, const ByteUse& b) {
  return a.writes == b.writes && a.strong == b.strong && site_of(a) == site_of(b);
}

/// As within one launch, a volatile load is strong only if it reads a flag, and a plain one is if
/// it only gives a compare-and-swap its first guess.
ByteUse use_of(const sim::Op& op, const Role& role) {
  const bool loads = op.action == sim::Action::load;
  const bool reads_data = loads && op.ordering.is_volatile && !role.reads_flag();
  const bool strong = op.ordering.strong && !op.ordering.block_scope && !reads_data;
  return {!loads, strong || role.guess, &op};
}

bool is_store(const ByteUse& use) {
  return use.op != nullptr && use.op->action == sim::Action::store;
}

/// Atomics get along, and a volatile word may be polled. But `volatile` makes no update atomic.
bool get_along(const ByteUse& a, const ByteUse& b) {
  const auto overwrites = [](const ByteUse& use) {
    return is_store(use) && use.op->ordering.is_volatile;
  };
  return a.strong && b.strong && !(overwrites(a) && overwrites(b));
}

}  // namespace

void StreamRaces::on_enqueue(const Enqueue& call) {
  const StreamOrder::Moment moment = order_.enqueue(call.stream);
  work_ = std::make_shared<StreamWork>(StreamWork{call, moment, order_.clock_of(call.stream)});
  reported_.clear();
  on_use(call.memory, {.writes = true});
  if (call.work == Enqueue::release)
    for_each_page(call.memory, [&](Address start, auto, auto) { pages_.erase(start); });
}

void StreamRaces::on_sync(const Sync& call) {
  settle_guesses();
  work_.reset();
  order_.synchronize(call);
  if (order_.idle()) pages_ = decltype(pages_)();
}

void StreamRaces::on_launch(const sim::Grid& grid) {
  if (!work_) return;
  work_->kernel = grid.launch.kernel.name;
  roles_ = &role_cache_.of(grid.kernel);
}

void StreamRaces::on_fence(sim::Warp& /*warp*/, const sim::Op& op, Mask /*lanes*/) {
  if (work_ && !op.ordering.block_scope) work_->fenced = true;
}

void StreamRaces::on_host_copy(const sim::Span& to, const sim::Span& from) {
  on_host_read(from);
  on_host_write(to);
}

/// Whatever races with a use also races with a later one like it in the same stream. So a loop of
/// launches that nobody waits for leaves no more behind than its last rounds do.
void StreamRaces::tidy(Page& page) const {
  for (auto newer = page.begin(); newer != page.end(); ++newer) {
    if (newer->supersedes) continue;
    newer->supersedes = true;
    for (auto older = page.begin(); older != newer; ++older) {
      if (older->work->moment.stream.id == newer->work->moment.stream.id &&
          alike(older->use, newer->use)) {
        older->bytes.subtract(newer->bytes);
      }
    }
  }
  std::erase_if(page, [&](const Footprint& print) {
    return print.bytes.empty() || order_.before_host(print.work->moment);
  });
}

void StreamRaces::open(Address start, const ByteUse& use, OpenPage& view) {
  Page& page = pages_[start];
  if (!page.empty() && page.back().work != work_) tidy(page);
  auto own = std::find_if(page.rbegin(), page.rend(), [&](const Footprint& print) {
    return print.work != work_ || alike(print.use, use);
  });
  if (own == page.rend() || own->work != work_) {
    page.push_back({work_, use});
    own = page.rbegin();
  }
  own->releases = use.writes && (use.op == nullptr || work_->fenced || use.op->ordering.release);
  view.start = start;
  view.own = &own->bytes;
  view.rivals.clear();
  for (const Footprint& print : page) {
    if (print.work == work_) break;
    if ((use.writes || print.use.writes) && !order_.before(print.work->moment, work_->call.stream))
      view.rivals.push_back(&print);
  }
}

void StreamRaces::on_use(Extent extent, ByteUse use) {
  if (!work_) return;
  OpenPage view;
  for_each_page(extent, [&](Address start, std::uint64_t first, std::uint64_t count) {
    open(start, use, view);
    view.own->add(first, count);
    for (const Footprint* rival : view.rivals) {
      const auto common = rival->bytes.first_of(first, count);
      if (common && !get_along(use, rival->use)) report(use, *rival, start + *common);
    }
  });
}

void StreamRaces::on_access(const sim::Access& access) {
  if (!work_) return;
  if (access.space != ptx::StateSpace::global && access.space != ptx::StateSpace::constant) return;
  const sim::Op& op = *access.op;
  const ByteUse use = use_of(op, (*roles_)[op]);
  const std::uint64_t bytes = access.bytes;
  // Lanes whose bytes follow those of the lane before are added together with it.
  const Mask adjoining = sim::lanes_where([&](int lane) {
    return access.addresses[lane] == access.addresses[(lane - 1) & (warp_size - 1)] + bytes &&
           access.addresses[lane] % page_bytes != 0;
  });
  OpenPage view;
  for (const auto& [region, lanes] : access.pieces) {
    const Mask followers = adjoining & lanes & lanes << 1;
    for (const int lane : sim::LanesOf{lanes & ~followers}) {
      const int run = 1 + std::countr_one(followers >> lane >> 1);
      const std::uint64_t first = access.addresses[lane] % page_bytes;
      if (access.addresses[lane] - first != view.start)
        open(access.addresses[lane] - first, use, view);
      view.own->add(first, run * bytes);
      if (view.rivals.empty()) continue;
      for (int next = lane; next < lane + run; ++next) check_lane(view, access, *region, next, use);
    }
  }
}

void StreamRaces::check_lane(const OpenPage& view, const sim::Access& access,
                             const sim::Region& region, int lane, const ByteUse& use) {
  const Stream stream = work_->call.stream;
  for (const Footprint* rival : view.rivals) {
    const auto common = rival->bytes.first_of(access.addresses[lane] - view.start, access.bytes);
    if (!common || order_.before(rival->work->moment, stream)) continue;
    if (get_along(use, rival->use)) {
      if (!rival->releases || is_store(use)) continue;
      order_.acquire(stream, rival->work->clock);
      work_->clock = order_.clock_of(stream);
      continue;
    }
    // As within one launch, threads may all store the same value.
    const bool changes_nothing = is_store(use) && is_store(rival->use) &&
                                 std::memcmp(region.data + access.offsets[lane],
                                             access.stored[lane].data(), access.bytes) == 0;
    if (!changes_nothing) report(use, *rival, view.start + *common);
  }
}

void StreamRaces::report(const ByteUse& use, const Footprint& rival, Address address) {
  if (!reported_.emplace(use.op, rival.use.op, rival.work.get()).second) return;
  const auto describe = [&] {
    return describe_stream_race({work_.get(), use}, {rival.work.get(), rival.use},
                                place_of(address));
  };
  if (rival.work->call.work == Enqueue::staged_copy) {
    // NVIDIA's own samples count on the copy to win this race.
    return log_.advise(Kind::race, use.op, nullptr, describe);
  }
  if (use.op == nullptr && rival.use.op == nullptr) return log_.add(describe());
  log_.report(Kind::race, use.op, rival.use.op, 1, describe);
}

bool StreamRaces::on_host_use(Extent extent, ByteUse use, const std::function<CallStack()>& stack) {
  if (use.strong) guesses_.erase(extent.address);
  bool raced = false;
  bool near_miss = false;
  for_each_page(extent, [&](Address start, std::uint64_t first, std::uint64_t count) {
    const auto page = pages_.find(start);
    if (page == pages_.end() || raced) return;
    for (const Footprint& rival : page->second) {
      if (!(use.writes || rival.use.writes) || order_.before_host(rival.work->moment)) continue;
      near_miss = true;
      const auto common = rival.bytes.first_of(first, count);
      if (!common) continue;
      if (use.strong && !use.writes && rival.releases) {  // The host polls a flag.
        order_.host_acquire(rival.work->clock);
      } else if (!get_along(use, rival.use) && !raced) {
        Finding race = describe_stream_race({nullptr, use}, {rival.work.get(), rival.use},
                                            place_of(start + *common));
        race.stack = stack();
        const bool may_be_guess =
            !use.writes && rival.use.strong && extent.bytes <= sizeof(Address);
        guesses_.try_emplace(extent.address, std::move(race));
        raced = !may_be_guess || guesses_.size() > most_guesses;
      }
    }
  });
  if (raced) settle_guesses();
  return raced || !near_miss;
}

void StreamRaces::settle_guesses() {
  for (auto& [address, race] : std::exchange(guesses_, {})) log_.add(std::move(race));
}

std::string StreamRaces::place_of(Address address) const {
  const sim::Region* region = memory_.find(address);
  if (region == nullptr) return "host memory";
  return fmt::format("byte {} of {}", grouped(address - region->extent.address), region->name);
}

}  // namespace warplab
