#include "forecast/sampling/l2_cache.hpp"

#include <gmock/gmock.h>

namespace warplab::forecast {
namespace {

constexpr std::uint64_t capacity = 1 << 20;

/// Each block loads one granule, in order.
std::vector<Touch> sweeps(std::uint64_t bytes, int count, int thinning = 0,
                          std::uint16_t sectors = 0xffff) {
  std::vector<Touch> touches;
  for (std::uint64_t block = 0; block < count * bytes / granule_bytes; ++block) {
    const std::uint64_t granule = block % (bytes / granule_bytes);
    if (is_followed(granule, thinning))
      touches.push_back({granule, block, real(block), 1, 0, sectors});
  }
  return touches;
}

double bytes_read(const DramTraffic& traffic) {
  return std::reduce(traffic.read.begin(), traffic.read.end());
}

TEST(L2Caches, FetchAgainOnlyWhatDoesNotFit) {
  EXPECT_EQ(bytes_read(L2Cache(capacity).run(sweeps(capacity, 3), 0)), capacity);
  const DramTraffic large = L2Cache(capacity).run(sweeps(2 * capacity, 3), 0);
  EXPECT_EQ(bytes_read(large), 6 * capacity);
  EXPECT_EQ(large.footprint, 2 * capacity);
  EXPECT_EQ(large.miss_rates.at(0), 1);
}

TEST(L2Caches, CountNearlyTheSameFromAPartOfTheAddresses) {
  EXPECT_NEAR(bytes_read(L2Cache(capacity).run(sweeps(capacity / 2, 3, 4), 4)), capacity / 2.0,
              0.02 * capacity);
  EXPECT_NEAR(bytes_read(L2Cache(capacity).run(sweeps(2 * capacity, 3, 4), 4)), 6 * capacity,
              0.1 * capacity);
}

TEST(L2Caches, KeepOneLaunchsDataForTheNext) {
  L2Cache cache(capacity);
  cache.run(sweeps(capacity / 2, 1), 0);
  EXPECT_EQ(bytes_read(cache.run(sweeps(capacity / 2, 1), 0)), 0);
}

TEST(L2Caches, FetchALoneSectorWithItsNeighbourAsAShortRun) {
  const DramTraffic traffic = L2Cache(capacity).run(sweeps(capacity, 1, 0, 0b100), 0);
  EXPECT_THAT(traffic.read, testing::ElementsAre(0, capacity / 8, 0, 0, 0));
}

}  // namespace
}  // namespace warplab::forecast
