// What no other lesson has: structs with pointers and padding, halves, and tolerances for members.
#include "harness/suite.hpp"

#include "task.hpp"

namespace warplab {
namespace {

NearOf<Body> drifted(std::span<const Body> bodies, std::span<const float> step, int years,
                     std::size_t index) {
  const Body& body = bodies[index];
  return {{{body.position[0] + step[0], body.position[1] + step[1]}, body.kind, body.age + years},
          {{1e-5F, 1e-5F}, 0, 1e-12}};
}

Near height(std::span<const Body> bodies, std::span<const float> step, std::size_t index) {
  return {bodies[index].position[1] + step[1], 1e-2F};
}

Tag tag(std::span<const Body> bodies, std::size_t index) {
  return {bodies[index].kind, static_cast<std::uint32_t>(index)};
}

using Drift = Suite<decltype(drift), 1>;

TEST_P(Drift, MovesEveryBody) {
  const auto [n] = GetParam();
  const auto draw = [](std::uint64_t bits, std::size_t index) {
    return Body{{far_from_zero(bits), 2 + far_from_zero(bits >> 32)},
                static_cast<char>(index % 100),
                real_from(bits, 0, 50)};
  };
  const auto bodies = in_place(random_input<Body>(n, draw, "bodies"));
  const auto step = random_input<float>(2, 1, 2, "step");
  const auto heights = output<__half>(n, "heights");
  const auto tags = output<Tag>(n, "tags");
  const int years = 1 + static_cast<int>(random_bits() % 9);
  computes(3 * n);
  submission.run(Scene{years, bodies.pointer(), step.pointer(), n}, heights, tags);
  EXPECT_THAT(bodies, HoldsEach(drifted, bodies, step, years));
  EXPECT_THAT(heights, HoldsEach(height, bodies, step));
  EXPECT_THAT(tags, HoldsEach(tag, bodies));
}

WARPLAB_CHECKS(Drift);

}  // namespace
}  // namespace warplab
