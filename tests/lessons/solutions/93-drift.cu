#include "task.hpp"

__constant__ float shift[2];

__global__ void move_bodies(Scene scene, __half* heights, Tag* tags) {
  // compute_75 has no such instruction.
  const unsigned first = __reduce_min_sync(~0u, blockIdx.x * blockDim.x + threadIdx.x);
  const unsigned at = first + threadIdx.x % 32;
  if (at >= scene.count) return;
  Body& body = scene.bodies[at];
  body.position[0] += shift[0];
  body.position[1] += shift[1];
  body.age += scene.years;
  heights[at] = body.position[1];
  tags[at].kind = body.kind;
  tags[at].index = at;
}

void drift(const Scene& scene, __half* heights, Tag* tags) {
  if (scene.count == 0) return;
  cudaMemcpyToSymbolAsync(shift, scene.step, sizeof shift, 0, cudaMemcpyDeviceToDevice);
  move_bodies<<<(scene.count + 63) / 64, 64>>>(scene, heights, tags);
}
