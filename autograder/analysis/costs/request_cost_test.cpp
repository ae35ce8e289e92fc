#include "analysis/costs/request_cost.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <set>

#include "model/file.hpp"
#include "model/text.hpp"
#include "simulator/lanes.hpp"

namespace warplab {
namespace {

using sim::LanesOf;

RequestCost cost_as(Request request, Space space, Operation operation) {
  request.space = space;
  request.operation = operation;
  return cost_of(request);
}

// warp-costs.tsv holds single requests, with what Nsight Compute counted for each on an H100.
TEST(RequestCost, MatchesNsightComputeOnEveryMeasuredRequest) {
  const auto rows = split(
      trimmed(read_file(WARPLAB_SOURCE_DIR "/autograder/analysis/costs/warp-costs.tsv")), '\n');
  ASSERT_EQ(rows.size(), 1 + 846);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const auto cells = split(rows[row], '\t');
    const auto offsets = split(cells.at(6), ',');
    Request request{.width = std::stoi(cells[1])};
    for (int lane = 0; lane < warp_size; ++lane) {
      if (offsets.at(lane) == "-") continue;
      request.lanes |= lane_bit(lane);
      request.addresses[lane] = std::stoull(offsets[lane]);
    }
    SCOPED_TRACE(rows[row]);
    EXPECT_EQ(cost_as(request, Space::shared, Operation::load).cost, std::stoi(cells[2]));
    EXPECT_EQ(cost_as(request, Space::shared, Operation::store).cost, std::stoi(cells[3]));
    EXPECT_EQ(cost_as(request, Space::global, Operation::load).cost, std::stoi(cells[4]));
    EXPECT_EQ(cost_as(request, Space::global, Operation::store).cost, std::stoi(cells[5]));
  }
}

int pick(int first, int end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(first, end));
}

/// Strides and repeats, so that conflicts, broadcasts and pairs of lanes all come up.
Request any_request() {
  Request request{pick(0, 2) == 0 ? Space::global : Space::shared,
                  pick(0, 2) == 0 ? Operation::load : Operation::store, 1 << pick(0, 5),
                  pick(0, 2) == 0 ? all_lanes : *rc::gen::nonZero<Mask>()};
  const int stride = 1 << pick(0, 6);
  const int places = 1 << pick(0, 8);
  const int repeats = 1 << pick(0, 3);
  for (int lane = 0; lane < warp_size; ++lane) {
    request.addresses[lane] = lane % repeats != 0
                                  ? request.addresses[lane - 1]
                                  : static_cast<Address>(pick(0, places)) * stride * request.width;
  }
  return request;
}

/// With a fixed seed, which RapidCheck's own entry points take only from the environment.
void for_all_requests(void (*property)(Request)) {
  rc::detail::TestParams seeded;
  seeded.seed = 1;
  seeded.maxSuccess = 500;
  const auto result = rc::detail::checkTestable([&] { property(any_request()); },
                                                rc::detail::TestMetadata{}, seeded);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << result;
}

TEST(RequestCost, LiesBetweenTheIdealAndOneForEachLane) {
  for_all_requests([](Request request) {
    const RequestCost paid = cost_of(request);
    RC_ASSERT(paid.ideal >= 1);
    RC_ASSERT(paid.cost >= paid.ideal);
    RC_ASSERT(paid.cost <= std::popcount(request.lanes));
  });
}

TEST(RequestCost, CountsTheSectorsOfTheBytesAskedFor) {
  for_all_requests([](Request request) {
    std::set<Address> bytes;
    std::set<Address> sectors;
    for (const int lane : LanesOf{request.lanes}) {
      for (int byte = 0; byte < request.width; ++byte) {
        bytes.insert(request.addresses[lane] + byte);
        sectors.insert((request.addresses[lane] + byte) / sector_bytes);
      }
    }
    const RequestCost paid = cost_as(request, Space::global, request.operation);
    RC_ASSERT(paid.cost == std::ssize(sectors));
    RC_ASSERT(paid.ideal == (std::ssize(bytes) + sector_bytes - 1) / sector_bytes);
  });
}

TEST(RequestCost, IgnoresIdleLanesAndWhereTheArrayStarts) {
  for_all_requests([](Request request) {
    const int before = cost_of(request).cost;
    const int shift = sector_bytes * pick(0, 1000);
    for (Address& address : request.addresses) address += shift;
    for (const int lane : LanesOf{~request.lanes}) request.addresses[lane] = pick(0, 1 << 16);
    RC_ASSERT(cost_of(request).cost == before);
  });
}

TEST(RequestCost, NeverRisesWhenALaneDropsOut) {
  for_all_requests([](Request request) {
    const int before = cost_of(request).cost;
    request.lanes &= ~lane_bit(pick(0, warp_size));
    RC_ASSERT(cost_of(request).cost <= before);
  });
}

TEST(RequestCost, IsNeverMoreForALoadThanForAStore) {
  for_all_requests([](Request request) {
    RC_ASSERT(cost_as(request, request.space, Operation::load).cost <=
              cost_as(request, request.space, Operation::store).cost);
  });
}

TEST(RequestCost, IgnoresTheOrderOfLanesUpToAWordEach) {
  for_all_requests([](Request request) {
    request.width = std::min(request.width, bank_bytes);
    request.lanes = all_lanes;
    const int before = cost_of(request).cost;
    std::swap(request.addresses[pick(0, warp_size)], request.addresses[pick(0, warp_size)]);
    RC_ASSERT(cost_of(request).cost == before);
  });
}

}  // namespace
}  // namespace warplab
