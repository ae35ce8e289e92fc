// Many small programs in one file, so that one run of nvcc serves them all. The first argument
// names the one to run.
//
// A comment such as `<-- race` marks each line that may get that finding, and one of them must.
// `<-- race advice` wants it as advice, and `<-- race: atomic` with that word in its suggestion.
// A scenario with no such mark is correct. `<-- 2 requests` states what a line asks of memory.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <string>
#include <vector>

constexpr unsigned whole_warp = 0xffffffff;

inline std::map<std::string, void (*)()> scenarios;
inline std::map<int*, int> outputs;

#define SCENARIO(name)                                              \
  void name();                                                      \
  const bool name##_listed = scenarios.emplace(#name, name).second; \
  void name()

template <typename Body>
__global__ void kernel(Body body) {
  body(threadIdx.x, blockIdx.x * blockDim.x + threadIdx.x);
}

/// A kernel's body. `t` is the thread's index in its block, and `i` in the grid.
#define THREAD [=] __device__(int t, int i)

/// An array that nothing has written.
inline int* garbage(int count) {
  int* array = nullptr;
  cudaMalloc(&array, count * sizeof(int));
  return array;
}

/// 1, 2, 3, ...
inline int* input(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1);
  int* array = garbage(count);
  cudaMemcpy(array, values.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  return array;
}

/// Zeros, which are copied back when the scenario ends.
inline int* output(int count) {
  int* array = garbage(count);
  cudaMemset(array, 0, count * sizeof(int));
  outputs[array] = count;
  return array;
}

inline std::vector<int> fetch(const int* array, int count) {
  std::vector<int> values(count);
  cudaMemcpy(values.data(), array, count * sizeof(int), cudaMemcpyDeviceToHost);
  return values;
}

inline void expect(const int* element, int wanted) {
  const int got = fetch(element, 1)[0];
  if (got == wanted) return;
  std::printf("got %d, wanted %d\n", got, wanted);
  std::exit(1);
}

/// 1 + 2 + ... + count.
constexpr int sum_to(int count) {
  return count * (count + 1) / 2;
}

int main(int, char** arguments) {
  scenarios.at(arguments[1])();
  for (const auto& [array, count] : outputs) fetch(array, count);
}
