#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/fault_log.hpp"
#include "analysis/unknown/unknown_registers.hpp"
#include "simulator/observer.hpp"

namespace warplab {

/// Follows values that nothing gave: memory or a variable that was never written, and shuffles from
/// a lane that takes no part. Moving one about is no fault. It is reported, at the line that read
/// it, when it reaches a branch, an address or an output.
class UnknownValues : public sim::Observer {
 public:
  UnknownValues(sim::GlobalMemory& global, FaultLog& log) : global_(global), log_(log) {}

  void on_launch(const sim::Grid& grid) override;
  void on_block_start(sim::Block& block) override;
  void on_access(const sim::Access& access) override;
  void on_meeting(const sim::Meeting& meeting) override;
  void on_step(sim::Warp& warp, const sim::Op& op, Mask lanes) override;
  void on_unwatched() override;
  void on_release(const sim::Region& region) override { memory_.erase(&region); }

  void on_host_write(const sim::Span& to) override;
  void on_host_copy(const sim::Span& to, const sim::Span& from) override;

  /// What is read back is a result, so an unknown value that a kernel put there is a fault.
  void on_host_read(const sim::Span& from) override;

  /// Whether nothing at all has been stored in a range.
  bool untouched(const sim::Span& span);

  /// The offset in its region of the first byte that nothing has written.
  std::optional<std::uint64_t> first_unwritten(const sim::Span& span);

  /// Unwritten global memory that was changed in place, as by `+=`, and then left on the device.
  /// Where the host reads results that might depend on it, they show whether it did any harm.
  [[nodiscard]] std::vector<Finding> blind_updates() const;

 private:
  struct BlindUpdate {
    Finding finding;
    std::uint64_t launch = 0;
    bool read_later = false;  // By another launch, or a copy.
  };

  enum class Source : std::uint8_t { memory, variable, shuffle };

  UnknownBytes& bytes_of(const sim::Region& region) {
    return memory_.try_emplace(&region, region).first->second;
  }

  /// Null if the region is sure to hold no unknown bit.
  UnknownBytes* shadow_in_doubt(const sim::Region& region);
  UnknownRegisters& trace(sim::Warp& warp);
  void load(const sim::Access& access, const sim::Access::Piece& piece);
  void store(const sim::Access& access, const sim::Access::Piece& piece);
  void update(const sim::Access& access, const sim::Access::Piece& piece);
  void find_blind_update(const sim::Access& access, const sim::Access::Piece& piece);
  void note_blind_update(const sim::Region& region, const sim::Op& write, Origin origin);
  void note_read(const sim::Region& region);
  Origin origin_of_read(const sim::Access& access, const sim::Region& region, int lane,
                        std::uint64_t offset);
  Origin origin_of_shuffle(const sim::Meeting& meeting, int lane);
  void blame_for_unset(sim::Warp& warp, const sim::Op& op, sim::Register reg, Mask lanes);
  void require_known(sim::Warp& warp, const sim::Op& op, sim::Register reg, Mask lanes,
                     std::string_view use);

  template <typename Describe>
  Origin origin_at(const sim::Op& op, Source source, Describe describe);

  sim::GlobalMemory& global_;
  FaultLog& log_;
  std::unordered_map<const sim::Region*, UnknownBytes> memory_;
  std::vector<std::optional<UnknownRegisters>> registers_;  // By warp slot.
  std::vector<std::pair<const sim::Op*, Finding>> origins_{1};
  std::map<std::pair<const sim::Op*, Source>, Origin> origin_numbers_;
  std::map<const sim::Kernel*, std::vector<sim::Register>> unset_by_kernel_;
  const std::vector<sim::Register>* unset_ = nullptr;  // Of the running kernel.
  std::uint64_t launches_ = 0;
  std::map<const sim::Region*, BlindUpdate> blind_updates_;  // They outlast their regions.
};

}  // namespace warplab
