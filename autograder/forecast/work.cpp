#include "forecast/work.hpp"

#include <algorithm>
#include <tuple>

namespace warplab::forecast {
namespace {

/// Each step counts for `weight` of its like.
class WorkCounter {
 public:
  void add(const BlockTrace& trace, const BlockStream& stream, double weight) {
    work_.flops += weight * trace.kept * real(trace.flops);
    work_.active_lanes += weight * trace.kept * real(trace.active_lanes);
    ptx_instructions_ += weight * trace.kept * real(trace.instructions);
    for (const std::vector<Step>& steps : stream) {
      pending_ = 0;
      for (const Step& step : steps) add(step, weight);
    }
  }

  Work sum() {
    for (const auto& [key, tally] : tallies_) work_.tallies.push_back(tally);
    for (const auto& [source, count] : work_.instructions_by_source) work_.instructions += count;
    work_.active_lanes /= ptx_instructions_;
    if (batches_ != 0) work_.bytes_in_a_batch /= batches_;
    for (const auto& [granule, turns] : common_turns_)
      work_.hottest_part = std::max(work_.hottest_part, turns / work_.common_turns);
    return work_;
  }

 private:
  void add(const Step& step, double weight) {
    work_.instructions_by_source[step.source] +=
        weight * step.cycles[static_cast<std::size_t>(Pipe::issue)];
    if ((step.waits & pending_) != 0) pending_ = 0;
    if (step.demand == nullptr) return;
    const Demand& demand = *step.demand;
    const Tally own{step.source,
                    demand.memory,
                    step.kind,
                    weight,
                    weight * demand.bytes,
                    weight * demand.cycles,
                    weight * demand.ideal_cycles,
                    weight * demand.sectors,
                    weight * demand.ideal_sectors,
                    weight * real(demand.lines.size()),
                    demand.width};
    const auto [sum, is_new] = tallies_.try_emplace({own.source, own.memory, own.kind}, own);
    if (!is_new) sum->second += own;

    if (step.kind == Step::load && demand.memory == Pattern::global && !step.is_flag) {
      batches_ += pending_ == 0 ? weight : 0;
      work_.bytes_in_a_batch += weight * demand.width;
      pending_ |= step.result == no_scoreboard ? ~0U : 1U << step.result;
    }
    if (step.kind != Step::atomic || !step.is_common) return;
    work_.common_turns += own.sectors;
    work_.common_source = step.source;
    for (const Demand::Line& line : demand.lines) {
      common_turns_[(step.base + std::int64_t{line.number} * cache_line_bytes) / granule_bytes] +=
          own.sectors / real(demand.lines.size());
    }
  }

  Work work_;
  std::map<std::tuple<int, Pattern::Memory, Step::Kind>, Tally> tallies_;
  std::map<Address, double> common_turns_;
  double ptx_instructions_ = 0;
  double batches_ = 0;
  unsigned pending_ = 0;  // The scoreboards of a warp's global loads.
};

}  // namespace

Tally& Tally::operator+=(const Tally& more) {
  requests += more.requests;
  bytes += more.bytes;
  cycles += more.cycles;
  ideal_cycles += more.ideal_cycles;
  sectors += more.sectors;
  ideal_sectors += more.ideal_sectors;
  lines += more.lines;
  width = std::max(width, more.width);
  return *this;
}

Work work_of(const LaunchSample& sample, const StandIns& stand_ins, Streams& streams) {
  WorkCounter counter;
  for (const auto& [traced, uses] : stand_ins.uses)
    counter.add(sample.blocks[traced], streams.of(traced),
                uses * stand_ins.per_block * real(sample.grid.count()));
  return counter.sum();
}

}  // namespace warplab::forecast
