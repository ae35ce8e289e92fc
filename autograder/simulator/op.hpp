#pragma once

#include <array>
#include <cfenv>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "model/cost.hpp"
#include "model/tensor_map.hpp"
#include "ptx/module.hpp"
#include "simulator/lanes.hpp"
#include "simulator/matrix/form.hpp"

namespace warplab::sim {

/// Where an instruction came from.
struct Site {
  SourceLine where;                 ///< The innermost line that is the user's own, if there is one.
  bool own = false;                 ///< Whether there is one.
  std::string inlining;             ///< Every file, line and column that it was inlined through.
  std::set<std::string> libraries;  ///< "cub" or "thrust", if it comes from their headers.
};

/// What an op does, and what it takes in `inputs` and gives in `outputs`.
enum class Action : std::uint8_t {
  compute,  ///< A pure function of its inputs.
  load,     ///< Address; gives the elements.
  store,    ///< Address, elements.
  atomic,   ///< Address, one or two operands; gives the old value.
  fence,
  branch,  ///< To `target`.
  jump,    ///< A code address: a call through a pointer, a return, or a switch.
  exit,
  barrier,     ///< Number, thread count or 0, predicate; may give the reduced predicates.
  collective,  ///< Member mask, then operands.
  active_mask,
  clock,
  sleep,
  service,        ///< A function that the driver provides: its arguments; gives its result.
  copy_async,     ///< Target, source, bytes to read.
  copy_bulk,      ///< The operands that BulkForm lists.
  commit_copies,  ///< Closes a group of its `queue`.
  await_copies,   ///< All but the newest `target` groups.
  land_copies,    ///< Address and parity of an mbarrier that is about to be tested.
  start_product,  ///< The loads of a `wgmma` follow.
  matrix,         ///< A pure function of all lanes' inputs.
  trap,
  unsupported,
};

enum class BarrierKind : std::uint8_t {
  sync,
  arrive,
  cluster_arrive,
  cluster_wait,
  count,
  all,
  any
};

/// What works beside a thread, on what the thread has started.
enum class Engine : std::uint8_t {
  none,  ///< As a queue, that of `cp.async`.
  copy,
  tensor,
};

enum class CollectiveKind : std::uint8_t {
  sync,
  converge,  ///< The lanes only wait for each other, and observers hear nothing.
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  shuffle_index,
  vote_all,
  vote_any,
  vote_uniform,
  ballot,
  match_any,
  match_all,
  reduce,
  elect,
};

constexpr bool is_shuffle(CollectiveKind kind) {
  return kind >= CollectiveKind::shuffle_up && kind <= CollectiveKind::shuffle_index;
}

enum class Service : std::uint8_t { print, assertion, allocate, release };

/// Computes all 32 lanes of a result from rows of inputs. The result may be one of them.
using Compute = void (*)(void* result, const void* a, const void* b, const void* c, const void* d);

/// One lane's step of an atomic or a warp reduction.
using Combine = std::uint64_t (*)(std::uint64_t old, std::uint64_t b, std::uint64_t c);

/// How an access or a fence takes part in the memory model.
struct Ordering {
  bool strong = false;  ///< Atomic, relaxed or volatile.
  bool is_volatile = false;
  bool acquire = false;
  bool release = false;
  bool block_scope = false;  ///< Or that of its cluster.
  bool proxy = false;        ///< A fence that shows ordinary stores to the engines.
};

/// The most that a lane moves in one request, as in the hardware. Anything wider is several ops.
inline constexpr int max_access_bytes = 16;

struct MemoryForm {
  ptx::StateSpace space = ptx::StateSpace::generic;
  std::uint8_t element_bytes = 0;
  std::uint8_t elements = 1;
  bool sign_extend = false;
  bool read_only = false;    ///< `ld.global.nc`.
  bool exchange = false;     ///< An atomic that may replace the value whatever it was.
  bool integer_sum = false;  ///< An atomic that adds integers.
  bool plumbing = false;     ///< Passes a call's arguments, which a GPU does in registers.
  bool mbarrier = false;
  Engine engine = Engine::none;  ///< That makes the access. The tensor cores take bare offsets.
  bool of_warpgroup = false;     ///< Four warps make it alike, and a GPU makes it once.
  Mask row_lanes = 0;            ///< For `ldmatrix` and its like: only these lanes name a row.
  std::int64_t offset = 0;

  [[nodiscard]] int bytes() const { return element_bytes * elements; }
  [[nodiscard]] bool by_engine() const { return engine != Engine::none; }
};

/// A copy between a block's shared memory, the *inner* end, and the *outer* one.
struct BulkForm {
  /// Its inputs. With a tensor map, `outer` is the map's address and `extent` the first coordinate.
  enum Operand : std::uint8_t { inner, outer, barrier, targets, extent };

  /// Its hidden ops, counted from itself: an atomic that leaves the barrier as it is, a load and a
  /// store for 16 bytes and for 1, and stores that fill as many.
  static constexpr int touch = 1;
  static constexpr int mover(bool fills, bool whole) {
    return fills ? (whole ? 6 : 7) : (whole ? 2 : 4);
  }

  bool tensor = false;
  bool reduces = false;
  bool signals = false;  ///< It ends at an mbarrier, and not in a group.
  bool inward = false;
  TensorMap::Element element = TensorMap::u8;  ///< Unless a map says.
  /// If it reduces, a load and an atomic for each type take the movers' place. 0 where it cannot.
  std::array<std::uint8_t, TensorMap::tf32_flushed + 1> reducers{};
};

/// Of a Compute. Other ops may have any number of inputs and outputs.
inline constexpr std::size_t max_inputs = 4;

/// One step of a decoded kernel. A PTX instruction becomes one or more of them.
struct Op {
  Action action = Action::compute;
  bool guarded = false;
  bool guard_negated = false;
  int rounding = FE_TONEAREST;
  Compute compute = nullptr;
  Register guard{};
  std::vector<Register> inputs{};
  std::vector<Register> outputs{};
  bool fetches = false;  ///< Some op reads its first output.
  int target = 0;
  int hidden = 0;  ///< So many ops after this one are skipped, and run only on its behalf.
  Engine queue = Engine::none;
  BarrierKind barrier = BarrierKind::sync;
  CollectiveKind collective = CollectiveKind::sync;
  Service service = Service::print;
  Combine combine = nullptr;
  MemoryForm memory{};
  MatrixForm matrix{};
  BulkForm bulk{};
  Ordering ordering{};
  const ptx::Instruction* instruction = nullptr;
  const Site* site = nullptr;

  /// Those of `lanes` that the guard lets through.
  [[nodiscard]] Mask active(const Registers& registers, Mask lanes) const {
    if (memory.row_lanes != 0) lanes &= memory.row_lanes;
    if (!guarded) return lanes;
    return lanes & (guard_negated ? ~registers.mask(guard) : registers.mask(guard));
  }

  /// Runs `compute` in this op's rounding mode.
  void evaluate(void* result, const void* const* rows) const {
    if (rounding == FE_TONEAREST) return compute(result, rows[0], rows[1], rows[2], rows[3]);
    std::fesetround(rounding);
    compute(result, rows[0], rows[1], rows[2], rows[3]);
    std::fesetround(FE_TONEAREST);
  }
};

}  // namespace warplab::sim
