#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "analysis/fault_log.hpp"
#include "analysis/races/roles.hpp"
#include "analysis/streams/byte_set.hpp"
#include "analysis/streams/work.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Finds races between work in different streams, and between such work and the host.
///
/// It keeps the bytes that each piece of work has used, until the host has waited for that work.
/// What happens outside an Enqueue is not its concern, and costs nothing.
class StreamRaces : public sim::Observer {
 public:
  StreamRaces(sim::GlobalMemory& memory, RoleCache& roles, FaultLog& log)
      : memory_(memory), role_cache_(roles), log_(log) {}

  void on_enqueue(const Enqueue& call) override;
  void on_sync(const Sync& call) override;
  void on_launch(const sim::Grid& grid) override;
  void on_fence(sim::Warp& warp, const sim::Op& op, Mask lanes) override;
  void on_access(const sim::Access& access) override;
  void on_host_write(const sim::Span& to) override { on_use(to.extent(), {.writes = true}); }
  void on_host_read(const sim::Span& from) override { on_use(from.extent(), {}); }
  void on_host_copy(const sim::Span& to, const sim::Span& from) override;

  /// The latest work, which is no kernel, uses these bytes.
  void on_use(Extent extent, ByteUse use);

  /// The host's own code uses these bytes, at the place that `stack` gives. Returns true if more
  /// such uses of their pages can show nothing new before the next Enqueue.
  bool on_host_use(Extent extent, ByteUse use, const std::function<CallStack()>& stack);

  /// Reports the host's plain reads of atomic words that no atomic of its own has followed.
  void settle_guesses();

 private:
  /// The bytes of one page that one piece of work has used in one way.
  struct Footprint {
    std::shared_ptr<const StreamWork> work;
    ByteUse use;
    bool releases = false;    ///< Whoever sees this write also sees the work's earlier ones.
    bool supersedes = false;  ///< Its bytes have been taken out of older footprints like it.
    ByteSet bytes{};
  };

  using Page = std::vector<Footprint>;

  /// The latest work's view of one page, for one way of using it.
  struct OpenPage {
    Address start = 0;
    ByteSet* own = nullptr;
    std::vector<const Footprint*> rivals{};
  };

  void open(Address start, const ByteUse& use, OpenPage& view);
  void tidy(Page& page) const;
  void check_lane(const OpenPage& view, const sim::Access& access, const sim::Region& region,
                  int lane, const ByteUse& use);
  void report(const ByteUse& use, const Footprint& rival, Address address);
  [[nodiscard]] std::string place_of(Address address) const;

  sim::GlobalMemory& memory_;
  RoleCache& role_cache_;
  FaultLog& log_;
  const KernelRoles* roles_ = nullptr;  // Of the kernel that runs.
  StreamOrder order_;
  std::shared_ptr<StreamWork> work_;
  std::unordered_map<Address, Page> pages_;
  std::map<Address, Finding> guesses_;  // Races, unless they only feed a compare-and-swap.
  std::set<std::tuple<const sim::Op*, const sim::Op*, const StreamWork*>> reported_;  // For work_.
};

}  // namespace warplab
