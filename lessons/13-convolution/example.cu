// Lesson 13: using each pixel many times. The ladder blurs an image with a filter of 7 x 7 weights.
// Outside the image, the nearest pixel of its edge is repeated.
//
//   ./warplab explain lessons/13-convolution/example.cu
//
// The kernels need a width that is a multiple of 128, and a height that is a multiple of 16.

#include "../ladder.cuh"

//! [clamped]
constexpr int side = 7, halo = side / 2;

// The index of pixel (x, y), or of the nearest one inside the image.
__device__ int clamped(int x, int y, int width, int height) {
  return min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1);
}
//! [clamped]

//! [blur_pointer]
// Launched with blocks of 32 x 8, and a thread for each result.
__global__ void blur_pointer(const float* in, float* out, int width, int height,
                             const float* weights) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      const float pixel = in[clamped(x + j - halo, y + i - halo, width, height)];
      sum += weights[i * side + j] * pixel;
    }
  }
  out[y * width + x] = sum;
}
//! [blur_pointer]

//! [symbol]
__constant__ float weights[side][side];

void set_weights(const float (&on_host)[side][side]) {
  ladder::require(cudaMemcpyToSymbol(weights, on_host, sizeof weights));
}
//! [symbol]

__global__ void blur_constant(const float* in, float* out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      //! [blur_constant]
      sum += weights[i][j] * in[clamped(x + j - halo, y + i - halo, width, height)];
      //! [blur_constant]
    }
  }
  out[y * width + x] = sum;
}

//! [blur_argument]
struct Blur {
  float weights[side][side];
};

__global__ void blur_argument(const float* in, float* out, int width, int height, Blur blur) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j)
      sum += blur.weights[i][j] * in[clamped(x + j - halo, y + i - halo, width, height)];
  }
  out[y * width + x] = sum;
}
//! [blur_argument]

constexpr int levels = 256;

//! [tone_constant]
__constant__ float curve[levels];

__global__ void tone_constant(const float* in, float* out) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = curve[static_cast<int>(in[at])];
}
//! [tone_constant]

// One warp copies the start of the table.
__global__ void probe(float* out) {
  //! [probe]
  out[threadIdx.x] = curve[threadIdx.x];
  //! [probe]
}

__global__ void tone_global(const float* in, float* out, const float* table) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = table[static_cast<int>(in[at])];
}

//! [blur_tile]
// Launched with blocks of 32 x 8, and a thread for each result.
__global__ void blur_tile(const float* in, float* out, int width, int height) {
  constexpr int across = 32 + 2 * halo, down = 8 + 2 * halo;
  __shared__ float tile[down][across];
  const int left = blockIdx.x * 32, top = blockIdx.y * 8;

  for (int y = threadIdx.y; y < down; y += 8) {
    for (int x = threadIdx.x; x < across; x += 32)
      tile[y][x] = in[clamped(left + x - halo, top + y - halo, width, height)];
  }
  __syncthreads();

  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) sum += weights[i][j] * tile[y + i][x + j];
  }
  out[(top + y) * width + left + x] = sum;
}
//! [blur_tile]

// Launched with blocks of 128 x 2, one for each 128 x 16 results.
__global__ void blur_window(const float* in, float* out, int width, int height) {
  //! [fill_large_tile]
  constexpr int block_rows = 2, rows_each = 8;
  constexpr int across = 128 + 2 * halo, down = block_rows * rows_each + 2 * halo;
  static_assert(down % block_rows == 0);
  __shared__ float tile[down][across];
  const int left = blockIdx.x * 128, top = blockIdx.y * block_rows * rows_each;

  for (int x = threadIdx.x; x < across; x += 128) {
#pragma unroll
    for (int k = 0; k < down / block_rows; ++k) {
      const int y = threadIdx.y + k * block_rows;
      tile[y][x] = in[clamped(left + x - halo, top + y - halo, width, height)];
    }
  }
  __syncthreads();
  //! [fill_large_tile]

  //! [blur_window]
  const int x = threadIdx.x, first = threadIdx.y * rows_each;
  float window[rows_each + 2 * halo][side];
#pragma unroll
  for (int y = 0; y < rows_each + 2 * halo; ++y) {
    for (int j = 0; j < side; ++j) window[y][j] = tile[first + y][x + j];
  }
#pragma unroll
  for (int y = 0; y < rows_each; ++y) {
    float sum = 0;
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) sum += weights[i][j] * window[y + i][j];
    }
    out[(top + first + y) * width + left + x] = sum;
  }
  //! [blur_window]
}

//! [four_pixels]
// Pixels x to x + 3 of a row. Since 4 divides x and the width, all are inside or all outside.
__device__ float4 four_pixels(const float* row, int x, int width) {
  const float4 four = *reinterpret_cast<const float4*>(row + min(max(x, 0), width - 4));
  if (x < 0) return {four.x, four.x, four.x, four.x};
  return x < width ? four : float4{four.w, four.w, four.w, four.w};
}
//! [four_pixels]

//! [blur_patches]
// Launched with blocks of 32 x 4, and a thread for each 4 x 4 results.
__global__ void blur_patches(const float* in, float* out, int width, int height) {
  const int left = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  const int top = 4 * (blockIdx.y * blockDim.y + threadIdx.y);
  float sums[4][4] = {};
#pragma unroll
  for (int line = 0; line < 4 + 2 * halo; ++line) {
    const float* row = in + clamped(0, top + line - halo, width, height);
    const float4 a = four_pixels(row, left - 4, width);
    const float4 b = four_pixels(row, left, width);
    const float4 c = four_pixels(row, left + 4, width);
    const float span[] = {a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z};
#pragma unroll
    for (int y = 0; y < 4; ++y) {
      const int i = line - y;  // The row of the filter that lies on this line.
      if (i < 0 || i >= side) continue;
      for (int j = 0; j < side; ++j) {
        for (int x = 0; x < 4; ++x) sums[y][x] += weights[i][j] * span[x + j];
      }
    }
  }
  for (int y = 0; y < 4; ++y) {
    const float4 four{sums[y][0], sums[y][1], sums[y][2], sums[y][3]};
    *reinterpret_cast<float4*>(out + (top + y) * width + left) = four;
  }
}
//! [blur_patches]

// Small whole numbers keep every sum exact. They are lopsided, so that a wrong index shows.
Blur scrambled_blur() {
  Blur blur;
  for (int at = 0; at < side * side; ++at)
    blur.weights[at / side][at % side] = 1 + ladder::scrambled(at) % 8;
  return blur;
}

std::vector<float> scrambled_image(size_t pixels) {
  std::vector<float> image(pixels);
  for (size_t at = 0; at < pixels; ++at) image[at] = ladder::scrambled(at) % levels;
  return image;
}

// Calls visit(name, launch) for each step of the blur.
template <typename Visit>
void for_each_blur(const float* in, float* out, int width, int height, Visit visit) {
  const Blur blur = scrambled_blur();
  std::vector<float> flat;
  for (const auto& row : blur.weights) flat.insert(flat.end(), row, row + side);
  const ladder::Array<float> in_global(flat);
  set_weights(blur.weights);

  const auto step = [&](const char* name, auto kernel, dim3 tile, dim3 block, auto... filter) {
    const dim3 grid(width / tile.x, height / tile.y);
    visit(name, [&] { kernel<<<grid, block>>>(in, out, width, height, filter...); });
  };
  const dim3 small(32, 8);
  step("blur_pointer", blur_pointer, small, small, in_global.data());
  step("blur_constant", blur_constant, small, small);
  step("blur_argument", blur_argument, small, small, blur);
  step("blur_tile", blur_tile, small, small);
  step("blur_window", blur_window, dim3(128, 16), dim3(128, 2));
  step("blur_patches", blur_patches, dim3(128, 16), dim3(32, 4));
}

// The same for the two kernels that look each pixel up in a table, which here squares it.
template <typename Visit>
void for_each_tone(const float* in, float* out, int pixels, Visit visit) {
  std::vector<float> squares(levels);
  for (int level = 0; level < levels; ++level) squares[level] = level * level;
  const ladder::Array<float> table(squares);
  ladder::require(cudaMemcpyToSymbol(curve, squares.data(), sizeof curve));
  visit("tone_constant", [&] { tone_constant<<<pixels / 256, 256>>>(in, out); });
  visit("tone_global", [&] { tone_global<<<pixels / 256, 256>>>(in, out, table); });
}

std::vector<float> blurred(const std::vector<float>& image, int width, int height) {
  const Blur blur = scrambled_blur();
  std::vector<float> result(image.size());
  for (int at = 0; at < width * height; ++at) {
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) {
        const int y = std::clamp(at / width + i - halo, 0, height - 1);
        const int x = std::clamp(at % width + j - halo, 0, width - 1);
        result[at] += blur.weights[i][j] * image[y * width + x];
      }
    }
  }
  return result;
}

bool check_ladder() {
  constexpr int width = 256, height = 32;
  const std::vector<float> image = scrambled_image(width * height);
  const ladder::Array<float> in(image), out(image.size());
  bool ok = true;
  std::vector<float> expected = blurred(image, width, height);
  const auto check = [&](const char* name, auto launch) {
    launch();
    ok &= ladder::check(name, out, expected);
  };
  for_each_blur(in, out, width, height, check);
  for (size_t at = 0; at < image.size(); ++at) expected[at] = image[at] * image[at];
  for_each_tone(in, out, width * height, check);
  return ok;
}

bool check_probe() {
  const std::vector<float> table = scrambled_image(32);
  const ladder::Array<float> out(32);
  ladder::require(cudaMemcpyToSymbol(curve, table.data(), 32 * sizeof(float)));
  probe<<<1, 32>>>(out);
  return ladder::check("probe", out, table);
}

void time_ladder() {
  constexpr int width = 8192, height = 8192, pixels = width * height;
  const ladder::Array<float> in(scrambled_image(pixels)), out(pixels);
  const auto time = [](const char* name, auto launch) {
    ladder::time(name, 2 * sizeof(float) * pixels, launch);
  };
  for_each_blur(in, out, width, height, time);
  for_each_tone(in, out, pixels, time);
}

int main(int argc, char** argv) {
  const bool ok = check_ladder() & check_probe();
  if (ladder::timing_wanted(argc, argv)) time_ladder();
  return ok ? 0 : 1;
}
