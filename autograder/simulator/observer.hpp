#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "simulator/state.hpp"

namespace warplab::sim {

/// Calls `use` with the size of an access as a constant, so that copies of it need no loop.
template <typename Use>
void with_size(int bytes, Use use) {
  switch (bytes) {
    case 1: return use(std::integral_constant<int, 1>{});
    case 2: return use(std::integral_constant<int, 2>{});
    case 4: return use(std::integral_constant<int, 4>{});
    case 8: return use(std::integral_constant<int, 8>{});
    default: return use(std::integral_constant<int, max_access_bytes>{});
  }
}

/// The bytes that each lane moves, side by side.
struct LaneData {
  alignas(64) std::array<std::uint8_t, std::size_t{warp_size} * max_access_bytes> all{};
  std::size_t bytes = 0;  ///< For each lane.

  std::span<const std::uint8_t> operator[](int lane) const { return {&all[lane * bytes], bytes}; }
};

/// One warp's load, store or atomic in one state space, just before it takes effect.
struct Access {
  /// The lanes that fall in one region.
  struct Piece {
    Region* region = nullptr;
    Mask lanes = 0;
  };

  const Op* op = nullptr;
  Warp* warp = nullptr;
  ptx::StateSpace space = ptx::StateSpace::global;  ///< Never generic.
  int bytes = 0;                                    ///< For each lane.
  Mask lanes = 0;
  Mask stray = 0;  ///< Lanes outside all memory, and in no piece. They load zero and store nothing.
  Mask misaligned = 0;  ///< Lanes whose address is not a multiple of the size; likewise.
  alignas(64) Lanes<Address> addresses{};  ///< In `space`.
  Lanes<std::uint64_t> offsets{};          ///< In the lane's region.
  std::vector<Piece> pieces;
  bool consecutive = false;  ///< All 32 lanes take part, each just after the one before.
  LaneData stored;           ///< What a store will write.

  /// For a bulk copy, whose lanes are only its pieces: the lane that started it.
  int starter = -1;

  /// The lane whose thread makes a lane's access.
  [[nodiscard]] int thread_of(int lane) const { return starter < 0 ? lane : starter; }

  /// The block whose shared memory a lane means, or null if its cluster has no such rank.
  [[nodiscard]] Block* owner(int lane) const {
    std::vector<Block>& blocks = warp->block->cluster->blocks;
    const int rank = SharedLayout::rank_in(addresses[lane], warp->block->rank);
    return rank < std::ssize(blocks) ? &blocks[rank] : nullptr;
  }

  /// Another warp's access stands for this one.
  [[nodiscard]] bool is_echo() const {
    return op->memory.of_warpgroup && warp->index % warpgroup_warps != 0;
  }
};

/// Lanes of a warp that meet at a `_sync` call, just before they get their results.
struct Meeting {
  Warp* warp = nullptr;
  Mask lanes = 0;
  Mask members = 0;        ///< The mask that they passed.
  Lanes<const Op*> ops{};  ///< They may meet from different places.
  Lanes<int> sources{};    ///< For a shuffle: the lane whose value each one takes.

  [[nodiscard]] const Op& op() const { return *ops[first_lane(lanes)]; }
};

/// Sees a kernel run. The executor knows nothing of costs or faults; each is an observer.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Once for each launch. One that halts has no end.
  virtual void on_grid_start(const Grid& /*grid*/) {}
  virtual void on_grid_end(const Grid& /*grid*/) {}

  /// A launch starts, or observers see it again after on_unwatched(). Then the blocks that they
  /// have seen before do not come back, and only blocks that they see are running.
  virtual void on_launch(const Grid& /*grid*/) {}
  virtual void on_block_start(Block& /*block*/) {}
  virtual void on_block_end(const Block& /*block*/) {}
  virtual void on_access(const Access& /*access*/) {}
  virtual void on_fence(Warp& /*warp*/, const Op& /*op*/, Mask /*lanes*/) {}
  virtual void on_meeting(const Meeting& /*meeting*/) {}

  /// Lanes start a `cp.async`. Its load and its store come as accesses when it is awaited.
  virtual void on_copy_start(Warp& /*warp*/, const PendingCopy& /*copy*/) {}

  /// The accesses of a job come next.
  virtual void on_job_start(const Job& /*job*/) {}

  /// A job tells the `mbarrier` at this place of its end, or with null the lanes that started it.
  virtual void on_job_end(const Job& /*job*/, const std::uint8_t* /*mbarrier*/) {}

  /// Lanes are about to run a `matrix` op.
  virtual void on_matrix(Warp& /*warp*/, const Op& /*op*/, Mask /*lanes*/) {}

  /// Lanes reach a barrier that waits for a stated number of threads, or for a cluster.
  virtual void on_counted_arrival(const Arrival& /*arrival*/, const Barrier& /*barrier*/) {}

  /// A barrier lets its threads go.
  virtual void on_barrier(Block& /*block*/, const Barrier& /*barrier*/) {}

  /// No path of the block can run. The executor then lets some go, so that the run ends.
  virtual void on_deadlock(Block& /*block*/) {}

  /// Before each op of a warp that is `traced`; `lanes` is its path, whatever the guard says.
  virtual void on_step(Warp& /*warp*/, const Op& /*op*/, Mask /*lanes*/) {}

  /// Blocks are about to run unseen, and may read and write any global memory.
  virtual void on_unwatched() {}

  /// An access has stray or misaligned lanes. Observers hear of it even in blocks that run unseen.
  virtual void on_bad_address(const Access& /*access*/) {}

  // The host's calls that put the next work in a stream, and that order work.
  virtual void on_enqueue(const Enqueue& /*call*/) {}
  virtual void on_sync(const Sync& /*call*/) {}

  // The host's memsets and copies, once they are done.
  virtual void on_host_write(const Span& /*to*/) {}
  virtual void on_host_read(const Span& /*from*/) {}
  virtual void on_host_copy(const Span& /*to*/, const Span& /*from*/) {}

  /// A region is about to be freed, and another may take its place. Shared and local memory go when
  /// their launch ends, in whatever way.
  virtual void on_release(const Region& /*region*/) {}
};

/// The observers that hear of an event.
struct Audience {
  std::span<Observer* const> observers;
  Observer* everywhere = nullptr;

  template <typename... Params, typename... Args>
  void notify(void (Observer::*event)(Params...), Args&&... args) const {
    for (Observer* observer : observers) (observer->*event)(args...);
    if (everywhere != nullptr) (everywhere->*event)(args...);
  }
};

}  // namespace warplab::sim
