#pragma once

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>

struct Body {
  float position[2];
  char kind;
  double age;
};

struct Tag {
  char kind;
  uint32_t index;
};

struct Scene {
  int years;
  Body* bodies;
  const float* step;  ///< Two floats.
  size_t count;
};

/// Adds `step` to each body's position and `years` to its age. Each gets its new `position[1]` in
/// `heights`, and its kind and index in `tags`.
void drift(const Scene& scene, __half* heights, Tag* tags);
