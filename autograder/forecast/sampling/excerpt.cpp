#include "forecast/sampling/excerpt.hpp"

#include <algorithm>
#include <cmath>

namespace warplab::forecast {

void extend_to_grid(LaunchSample& sample, std::uint64_t bytes_in_use, std::uint64_t l2_bytes) {
  const double factor = real(sample.grid.count()) / real(sample.blocks.size());
  for (LevelBytes::Both* bytes : {&sample.totals.global, &sample.totals.shared}) {
    bytes->read = std::llround(factor * real(bytes->read));
    bytes->written = std::llround(factor * real(bytes->written));
  }
  sample.is_excerpt = true;
  sample.crowding = {};
  sample.lengths.clear();
  for (const BlockTrace& block : sample.blocks) sample.lengths.push_back(block.length);

  const double written = real(sample.totals.global.written);
  const double unshared = std::max(factor * sample.dram.footprint, 1.0);
  const double data = std::max(real(bytes_in_use) - written, real(bytes_in_use) / 2);
  const double waves = std::ceil(real(sample.grid.count()) / real(sample.resident_blocks));
  // Blocks that run together are taken to share their data as the rows and columns of a square do.
  const double of_wave = std::min(
      data, unshared / real(sample.grid.count()) * std::sqrt(real(sample.resident_blocks)));
  const double read =
      std::min(unshared, data <= real(l2_bytes) ? data : std::max(data, waves * of_wave));
  sample.dram.read = sample.dram.written = {};
  sample.dram.read.back() = read;
  sample.dram.written.back() = written;
  sample.dram.footprint = std::min(unshared, data);
  for (auto& [load, rate] : sample.dram.miss_rates) rate *= read / unshared;
}

}  // namespace warplab::forecast
