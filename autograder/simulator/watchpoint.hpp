#pragma once

#include "simulator/state.hpp"

namespace warplab::sim {

/// The stores and atomics that have reached one byte: how many, and whose was the last.
struct Stores {
  std::uint64_t count = 0;
  const Launch* launch = nullptr;
  const Op* op = nullptr;
  std::uint64_t block = 0;
  int thread = 0;

  void add(Stores later) {
    if (later.count == 0) return;
    later.count += count;
    *this = later;
  }
};

/// A byte of global memory whose stores are noted in every block, whether observers see it or not.
struct Watchpoint {
  Address address = 0;
  Stores stores{};
};

}  // namespace warplab::sim
