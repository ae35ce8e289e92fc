#pragma once

#include <string>
#include <utility>
#include <vector>

#include "course/course.hpp"
#include "grading/check.hpp"
#include "model/file.hpp"
#include "model/json.hpp"
#include "process/scratch_folder.hpp"

namespace warplab {

/// A right answer to lesson 2. Each test changes it in one way.
inline constexpr std::string_view right_answer = R"(#include <cstdio>
#include <cstdlib>
#include "task.hpp"
// globals
__global__ void mirror(const uchar4* in, uchar4* out, size_t rows) {
  __shared__ uchar4 row[1024];
  const size_t start = size_t{blockIdx.x} * 1024;
  for (int k = 0; k < 4; ++k) row[k * 256 + threadIdx.x] = in[start + k * 256 + threadIdx.x];
  __syncthreads();
  for (int k = 0; k < 4; ++k) out[start + k * 256 + threadIdx.x] = row[1023 - k * 256 - threadIdx.x];
  // kernel
}

void mirror_rows(const uchar4* in, uchar4* out, size_t rows) {
  if (rows == 0) return;
  // before
  mirror<<<rows, 256>>>(in, out, rows);
  // after
}
)";

using Edits = std::vector<std::pair<std::string, std::string>>;

inline std::string edited(const Edits& edits, std::string text = std::string(right_answer)) {
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  return text;
}

/// With over `least` rows and up to `most`, it works again only when the first pixel has changed.
inline Edits reusing_output(int most, int least) {
  return {{"// globals", fmt::format("constexpr int most = {}, least = {};", most, least) + R"(
              __device__ uchar4 kept[most * 1024]; __device__ int first_pixel;
              __global__ void note(const uchar4* in) { first_pixel = *(const int*)in; })"},
          {"  __syncthreads();", R"(__syncthreads();
              if (rows > least) {
                for (int x = threadIdx.x; x < 1024; x += 256) {
                  if (first_pixel != *(const int*)in) kept[start + x] = row[1023 - x];
                  out[start + x] = kept[start + x];
                }
                return;
              })"},
          {"// after", "note<<<1, 1>>>(in);"}};
}

inline const CheckOptions quick{.use_gpu = false, .seed = 1, .quick = true};
inline const CheckOptions whole{.use_gpu = false, .seed = 1};

inline LessonResult check_answer(const std::string& lesson, const std::string& text,
                                 const CheckOptions& options = quick,
                                 const std::string& name = "answer.cu") {
  const ScratchFolder folder;
  write_file(folder / name, text);
  return check(open_course().lesson(lesson), folder / name, options);
}

inline LessonResult check_source(const std::string& text, const CheckOptions& options = quick,
                                 const std::string& name = "answer.cu") {
  return check_answer("2", text, options, name);
}

/// For a failure's message.
inline std::string excerpt(const LessonResult& result) {
  Json json = result;
  json["checks"]["efficient"].erase("lines");
  return dump(json).substr(0, 3000);
}

}  // namespace warplab
