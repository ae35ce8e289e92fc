#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/costs/request_cost.hpp"
#include "model/forecast.hpp"
#include "model/plan.hpp"

/// What is kept of a run on the simulator, to forecast it from. It refers to nothing else.
namespace warplab::forecast {

/// Device memory is spread over the L2 cache's slices in pieces of this size.
inline constexpr int granule_bytes = 512;

/// What an instruction does that machine code can neither do twice nor leave out.
enum class Effect : std::uint8_t {
  none,
  load,
  store,
  atomic,
  copy,
  signal,  ///< To an mbarrier,
  wait,    ///< and for one.
  // Observers hear of no access that stands for these.
  barrier,
  collective,
  fence,
  bulk_copy,
  product,  ///< A `wgmma`.
};

struct PtxInstruction {
  int line = 0;  ///< In the PTX.
  SourceLine where;
  int stretch = 0;  ///< Its basic block, by the index of that block's first instruction.
  Effect effect = Effect::none;
  int width = 0;
  RequestStyle style;
  bool strong = false;   ///< Volatile or atomic, so it may carry a flag between blocks.
  bool fetches = false;  ///< Its result is used.
};

struct KernelCode {
  Symbol symbol;
  SourceLine where;
  std::uint64_t static_shared = 0;
  std::vector<PtxInstruction> instructions;
  bool uses_tensor_cores = false;
};

/// Where the lanes of an access lie, from a multiple of the granule.
struct Pattern {
  enum Memory : std::uint8_t { global, shared, local, constant };

  Memory memory = global;
  Mask lanes = 0;
  std::array<std::int32_t, warp_size> offsets{};

  bool operator==(const Pattern&) const = default;
};

/// A warp enters a stretch of code, or runs an instruction that has an effect.
struct Event {
  enum Kind : std::uint8_t { entry, effect, access };

  Kind kind = entry;
  int instruction = 0;
  int pattern = 0;   ///< Of an access, in its block's table.
  int requests = 1;  ///< A bulk copy makes many, and the first stands for all.
  int phase = -1;    ///< Of an mbarrier or a named barrier, numbered within its block.
  Address base = 0;
};

struct BlockTrace {
  std::uint64_t index = 0;
  std::uint64_t length = 0;  ///< In the simulator's ops.
  double kept = 1;           ///< The part of it that `warps` cover.
  std::vector<std::vector<Event>> warps;
  std::vector<Pattern> patterns;

  // These cover all of it.
  std::uint64_t flops = 0;
  std::uint64_t instructions = 0;
  std::uint64_t active_lanes = 0;  ///< Summed over those.
};

/// The bytes that move between L2 and device memory, by the length of the run that they move in:
/// up to 32 bytes, 64, 128, 256, or more.
struct DramTraffic {
  using ByRun = std::array<double, 5>;

  ByRun read{};
  ByRun written{};
  double footprint = 0;  ///< The bytes that the launch loads, each counted once.
  double unordered = 0;  ///< The part of the writes that lie far from the write before.
  /// For each load, the part of the sectors new to its block that must come from device memory.
  std::map<int, double> miss_rates;
};

/// Atomics that the blocks of a wave make on one word.
struct Crowding {
  double turns = 0;      ///< On each wave's hottest word, over all waves.
  int instruction = -1;  ///< That makes the hottest of all.
};

/// Sums over all blocks.
struct Totals {
  LevelBytes::Both global;  ///< That lanes ask for, counted in every block.
  LevelBytes::Both shared;
  double flops = 0;  ///< These go by the traces that the blocks are most like.
  double instructions = 0;
  double active_lanes = 0;

  Totals& operator+=(const Totals& more);
};

struct LaunchSample {
  std::shared_ptr<const KernelCode> code;
  Dim3 grid;
  Dim3 block;
  std::uint64_t dynamic_shared = 0;

  std::vector<BlockTrace>
      blocks;  ///< A few, from all over the grid, with its first, its last and any straggler.
  std::vector<std::uint64_t> lengths;  ///< Of many more, evenly spread.
  std::uint64_t longest = 0;
  double mean_length = 0;
  DramTraffic dram;
  Crowding crowding;

  std::uint64_t resident_blocks = 1;
  bool is_excerpt = false;  ///< Only the traced blocks have run.

  /// It stands for other launches that are much like it, and `dram` and `totals` have theirs too.
  int launches = 1;
  double weight = 1;  ///< All their time over its own, as far as their lengths tell.
  Totals totals;

  /// The traces whose length is nearest.
  [[nodiscard]] std::vector<std::size_t> traces_like(double length) const;

  /// For each trace, the blocks that it stands for. Of equals, only `variety` get any.
  [[nodiscard]] std::vector<double> trace_weights(std::size_t variety) const;
};

}  // namespace warplab::forecast
