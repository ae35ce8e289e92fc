// Another user of the GPU, for the trials. It prints a line once it has started, and ends when its
// standard input does.
//
//   neighbour copies | bursts | arithmetic | leave MIB
#include <atomic>
#include <chrono>
#include <iostream>
#include <string>
#include <thread>

#include "../../lessons/ladder.cuh"

constexpr size_t vectors = (512 << 20) / sizeof(uint4);
constexpr int block_threads = 256;

__global__ void copy_vectors(const uint4* in, uint4* out) {
  const size_t i = size_t{blockIdx.x} * block_threads + threadIdx.x;
  out[i] = in[i];
}

__global__ void multiply(float* out, int rounds) {
  float value = threadIdx.x;
  for (int round = 0; round < rounds; ++round) value = value * 0.5f + 1;
  out[blockIdx.x * block_threads + threadIdx.x] = value;
}

void announce_and_wait() {
  std::cout << "started" << std::endl;
  std::cin.get();
}

void leave_free(size_t bytes) {
  size_t free = 0, total = 0;
  ladder::require(cudaMemGetInfo(&free, &total));
  const ladder::Array<uint8_t> held(free - std::min(free, bytes));
  announce_and_wait();
}

void load(const std::string& kind) {
  const ladder::Array<uint4> in(vectors), out(vectors);
  std::atomic<bool> wanted = true;
  std::thread work([&] {
    while (wanted) {
      if (kind == "arithmetic") {
        multiply<<<1024, block_threads>>>(reinterpret_cast<float*>(out.data()), 1 << 21);
      } else {
        for (int copy = 0; copy < 8; ++copy)
          copy_vectors<<<vectors / block_threads, block_threads>>>(in, out);
      }
      ladder::require(cudaDeviceSynchronize());
      if (kind == "bursts") std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  });
  announce_and_wait();
  wanted = false;
  work.join();
}

int main(int argc, char** argv) {
  const std::string kind = argc > 1 ? argv[1] : "";
  if (kind == "leave" && argc == 3) {
    leave_free(std::stoull(argv[2]) << 20);
  } else if (kind == "copies" || kind == "bursts" || kind == "arithmetic") {
    load(kind);
  } else {
    std::cerr << "usage: neighbour copies | bursts | arithmetic | leave MIB\n";
    return 2;
  }
}
