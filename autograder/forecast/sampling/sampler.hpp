#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "forecast/sampling/footprint.hpp"
#include "forecast/sampling/hot_words.hpp"
#include "forecast/sampling/tracer.hpp"

namespace warplab::forecast {

/// Takes a sample of each launch. It must hear of every block, so it is an Environment's
/// `everywhere`, and different blocks may call it at once.
class Sampler : public sim::Observer {
 public:
  Sampler(const sim::GlobalMemory& memory, const Machine& target);

  void on_grid_start(const sim::Grid& grid) override;
  void on_block_start(sim::Block& block) override;
  void on_step(sim::Warp& warp, const sim::Op& op, Mask lanes) override;
  void on_access(const sim::Access& access) override;
  void on_barrier(sim::Block& block, const sim::Barrier& barrier) override;
  void on_block_end(const sim::Block& block) override;
  void on_unwatched() override;
  void on_grid_end(const sim::Grid& grid) override;

  /// Of the launches that have ended.
  [[nodiscard]] const std::vector<LaunchSample>& samples() const { return samples_; }

 private:
  struct alignas(64) Slot {
    std::unique_ptr<Tracer> tracer;
    std::uint64_t longest = 0;
    std::uint64_t ops = 0;
    Totals totals;
    BlockTrace straggler;  // The longest of those that were not chosen.
  };

  [[nodiscard]] bool is_chosen(const sim::Block& block) const;
  void start_trace(sim::Block& block);

  const sim::GlobalMemory& memory_;
  std::uint64_t l2_bytes_;
  Footprint footprint_{l2_bytes_};
  HotWords hot_words_;
  std::map<const sim::Kernel*, IndexedKernel> kernels_;
  std::vector<LaunchSample> samples_;

  // Of the launch that runs.
  const IndexedKernel* kernel_ = nullptr;
  LaunchSample now_;
  std::uint64_t stride_ = 1;  // Between the blocks whose lengths are kept.
  std::vector<Slot> slots_;
  struct {
    std::uint64_t count = 0;
    std::uint64_t ops = 0;
  } first_blocks_;
  std::optional<std::uint64_t> too_long_;  // Known once the watched blocks have run.
};

}  // namespace warplab::forecast
