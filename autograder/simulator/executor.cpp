// Starts blocks and decides which of them runs.
#include "simulator/executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>

#include "model/text.hpp"
#include "simulator/interpreter.hpp"

namespace warplab::sim {
namespace {

// Blocks run one after another unless they wait for each other. Some overlap if they publish a
// flag, so that a block that looks back finds work that is under way, as it would on a GPU, and
// more of it than a warp can see at once.
constexpr std::size_t overlapping_blocks = 40;
constexpr std::size_t max_waiting_blocks = 1024;
constexpr std::size_t max_waiting_warps = 4096;

// 256 multiprocessors of 64 warps, which is more than any GPU has.
constexpr std::uint64_t warps_on_largest_gpu = 16384;
constexpr int stuck_rounds_for_gridlock = 4;

std::uint32_t axis_of(Dim3 value, std::uint64_t axis) {
  return axis == 0 ? value.x : axis == 1 ? value.y : value.z;
}

class GridRunner {
 public:
  GridRunner(const Grid& grid, Environment& environment)
      : grid_(grid), environment_(environment), interpreter_(grid, environment) {
    if (grid.launch.cooperative) {
      Region& workspace = environment.memory.allocate(64, "the grid's barrier");
      workspace.initialized = true;
      workspace_ = workspace.extent.address;
    }
  }

  GridRunner(const GridRunner&) = delete;

  ~GridRunner() {
    for (const Block& block : blocks_) {
      environment_.notify(&Observer::on_release, block.shared);
      for (const Warp& warp : block.warps) environment_.notify(&Observer::on_release, warp.local);
    }
  }

  void run() {
    environment_.notify(&Observer::on_launch, grid_);
    if (environment_.ends_only && total() > 2) {
      may_gridlock_ =
          !environment_.skipped_work && total() > warps_on_largest_gpu / warps_per_block();
      environment_.skipped_work = true;
    }
    bool stalled = false;
    while (next_ < total() || !running_.empty()) {
      if (next_ < total() && (running_.empty() || (stalled && has_room()))) admit_next();
      stalled = !run_round();
      if (may_gridlock_ && stuck_rounds_ >= stuck_rounds_for_gridlock) probe_gridlock();
    }
  }

 private:
  [[nodiscard]] std::uint64_t total() const { return grid_.launch.grid.count(); }

  [[nodiscard]] int warps_per_block() const {
    return static_cast<int>(round_up(grid_.launch.block.count(), warp_size) / warp_size);
  }

  [[nodiscard]] bool has_room() const {
    return running_.size() < max_waiting_blocks &&
           running_.size() * warps_per_block() < max_waiting_warps;
  }

  /// The first block of a sampled grid waits for one that was left out. That is no fault if its
  /// neighbours can end and make room, so they are started, twice as many each time.
  void probe_gridlock() {
    if (!has_room()) {
      throw Halt(finding_at(
          grid_.launch, interpreter_.last_loop(), Kind::barrier,
          fmt::format(
              "the first {} blocks all wait here for one that has not started. No GPU holds "
              "all {} at once, so it would hang",
              grouped(probed_ + 1), grouped(total())),
          "Wait only for blocks that are known to have started, such as those with an earlier "
          "ticket. For a barrier across the grid, end the kernel and launch another."));
    }
    for (std::size_t more = running_.size(); more > 0 && has_room(); --more) admit(++probed_);
    stuck_rounds_ = 0;
  }

  /// Gives each block a turn, youngest first. False if all of them only waited.
  bool run_round() {
    bool progress = false;
    ++stuck_rounds_;
    for (std::size_t at = running_.size(); at-- > 0;) {
      Block& block = *running_[at];
      const Turn turn = interpreter_.run_turn(block);
      progress = progress || (turn != Turn::stalled && turn != Turn::stuck);
      if (turn != Turn::stuck) stuck_rounds_ = 0;
      if (turn == Turn::finished) {
        if (block.index + 1 != total()) may_gridlock_ = false;
        idle_.push_back(&block);
        running_.erase(running_.begin() + static_cast<std::ptrdiff_t>(at));
      } else if (turn == Turn::published && running_.size() < overlapping_blocks &&
                 next_ < total()) {
        admit_next();
        break;
      }
    }
    if (environment_.progress) {
      environment_.progress(static_cast<double>(next_ - running_.size()) /
                            static_cast<double>(total()));
    }
    return progress;
  }

  void admit_next() {
    admit(next_);
    // An odd step does not keep to one edge of a grid whose sides are even.
    const std::uint64_t step =
        environment_.ends_only ? total() / (environment_.inner_blocks + 1) | 1 : 1;
    next_ = std::max(next_ + 1, std::min(next_ + step, total() - 1));
  }

  void admit(std::uint64_t index) {
    if (idle_.empty()) idle_.push_back(&new_block());
    Block& block = *idle_.back();
    idle_.pop_back();
    block.index = index;
    block.live_threads = grid_.launch.block.count();
    block.barriers.clear();
    block.executed = 0;
    for (Warp& warp : block.warps) {
      const int threads = static_cast<int>(block.live_threads) - warp.index * warp_size;
      warp.live = threads >= warp_size ? all_lanes : lane_bit(threads) - 1;
      warp.paths = {{grid_.kernel.start, warp.live}};
      warp.traced = 0;
      warp.polled = warp.polled_before = 0;
      warp.copies.clear();
      warp.registers.fill(grid_.kernel.stack_pointer, 0);
      for (const auto& [reg, preset] : grid_.kernel.presets) {
        if (preset.source == Preset::block_index || preset.source == Preset::multiprocessor) {
          warp.registers.fill(reg, preset_value(preset, warp, 0));
        }
      }
    }
    running_.push_back(&block);
    environment_.notify(&Observer::on_block_start, block);
  }

  Block& new_block() {
    const Kernel& kernel = grid_.kernel;
    Block& block = blocks_.emplace_back();
    block.grid = &grid_;
    block.slot = static_cast<int>(blocks_.size()) - 1;
    block.shared =
        Region("shared memory", {0, kernel.shared.dynamic_start + grid_.launch.shared_bytes});
    block.warps.resize(warps_per_block());
    for (int index = 0; index < warps_per_block(); ++index) {
      Warp& warp = block.warps[index];
      warp.block = &block;
      warp.index = index;
      warp.slot = block.slot * warps_per_block() + index;
      warp.registers = Registers(kernel.rows);
      warp.local = Region("local memory", {0, kernel.stack_bytes * warp_size});
      for (const auto& [reg, preset] : kernel.presets) {
        for (int lane = 0; lane < warp_size; ++lane) {
          warp.registers.set(reg, lane, preset_value(preset, warp, lane));
        }
      }
    }
    return block;
  }

  [[nodiscard]] std::uint64_t preset_value(const Preset& preset, const Warp& warp, int lane) const {
    const Launch& launch = grid_.launch;
    switch (preset.source) {
      case Preset::constant: return preset.value;
      case Preset::argument: {
        std::uint64_t value = 0;
        if (Extent{0, launch.arguments.size()}.holds(preset.value, preset.bytes)) {
          std::memcpy(&value, &launch.arguments[preset.value], preset.bytes);
        }
        return value;
      }
      case Preset::block_shape: return axis_of(launch.block, preset.value);
      case Preset::grid_shape: return axis_of(launch.grid, preset.value);
      case Preset::thread_index:
        return axis_of(launch.block.position(warp.index * warp_size + lane), preset.value);
      case Preset::block_index:
        return axis_of(launch.grid.position(warp.block->index), preset.value);
      case Preset::lane: return lane;
      case Preset::lanes_below: return lane_bit(lane) - 1;
      case Preset::warp: return warp.index;
      case Preset::multiprocessor: return warp.block->index % grid_.multiprocessors;
      case Preset::multiprocessors: return grid_.multiprocessors;
      case Preset::dynamic_shared: return launch.shared_bytes;
      case Preset::grid_workspace: return workspace_;
    }
    return 0;
  }

  const Grid& grid_;
  Environment& environment_;
  Interpreter interpreter_;
  Address workspace_ = 0;
  std::uint64_t next_ = 0;
  bool may_gridlock_ = false;
  int stuck_rounds_ = 0;      // In a row.
  std::uint64_t probed_ = 0;  // The last block that probe_gridlock() started.
  std::deque<Block> blocks_;
  std::vector<Block*> running_;  // Oldest first.
  std::vector<Block*> idle_;
};

}  // namespace

void run(const Grid& grid, Environment& environment) {
  GridRunner(grid, environment).run();
}

}  // namespace warplab::sim
