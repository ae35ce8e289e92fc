#include "analysis/costs/cost_findings.hpp"

#include <gtest/gtest.h>

#include "analysis/costs/request_cost.hpp"

namespace warplab {
namespace {

/// Whether one request, whose lanes are `stride` words apart, gets advice.
bool is_advised(Space space, Operation operation, int stride) {
  Request request{space, operation, 4, all_lanes};
  for (int lane = 0; lane < warp_size; ++lane) request.addresses[lane] = 4 * lane * stride;
  const RequestCost paid = cost_of(request);
  LineCost line{
      .space = space, .operation = operation, .worst = {"", request, paid.cost, paid.ideal}};
  line.traffic.requests = 1;
  line.traffic.cost = paid.cost;
  line.traffic.ideal = paid.ideal;
  return !cost_advice({line}).empty();
}

TEST(CostAdvice, StartsAtTwiceTheIdeal) {
  for (const Space space : {Space::global, Space::shared}) {
    EXPECT_FALSE(is_advised(space, Operation::load, 1));
    EXPECT_TRUE(is_advised(space, Operation::load, 2));
  }
}

TEST(CostAdvice, BlamesAnAtomicsLayoutAndNotItsContention) {
  EXPECT_FALSE(is_advised(Space::shared, Operation::atomic, 0));
  EXPECT_TRUE(is_advised(Space::shared, Operation::atomic, 32));
}

}  // namespace
}  // namespace warplab
