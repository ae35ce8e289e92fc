// No shared memory. A thread walks down a column with its 5 x 5 pixels in registers, and at each
// step drops the top row and loads a new one.

#include "task.hpp"

#define STRIP 16
#define THREADS 128

__global__ void slide(const float* __restrict__ in, float* __restrict__ out, Filter f, int height,
                      int width) {
  int c = blockIdx.x * THREADS + threadIdx.x;
  int r0 = blockIdx.y * STRIP;
  if (c >= width) return;

  float w[5][5] = {};
#pragma unroll
  for (int step = -4; step < STRIP; step++) {
    int r = r0 + step + 2;
    for (int j = 0; j < 5; j++) {
      for (int i = 0; i < 4; i++) w[i][j] = w[i + 1][j];
      int cc = c + j - 2;
      w[4][j] = (r >= 0 && r < height && cc >= 0 && cc < width) ? in[r * width + cc] : 0.0f;
    }
    if (step < 0) continue;  // The window is not full yet.

    float acc = 0.0f;
    for (int i = 0; i < 5; i++)
      for (int j = 0; j < 5; j++) acc += f.weights[i][j] * w[i][j];
    if (r0 + step < height) out[(r0 + step) * width + c] = acc;
  }
}

void convolve(const float* in, float* out, Filter filter, size_t rows, size_t columns) {
  if (rows * columns == 0) return;
  dim3 grid((columns + THREADS - 1) / THREADS, (rows + STRIP - 1) / STRIP);
  slide<<<grid, THREADS>>>(in, out, filter, rows, columns);
}
