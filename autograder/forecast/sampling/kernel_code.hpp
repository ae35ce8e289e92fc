#pragma once

#include "forecast/sampling/sample.hpp"
#include "simulator/kernel.hpp"

namespace warplab::forecast {

/// A decoded kernel in the terms of its PTX, which is what machine code refers to.
struct IndexedKernel {
  IndexedKernel(const sim::Kernel& kernel, const Symbol& symbol);

  struct OpFacts {
    int instruction = 0;  ///< In `code`.
    bool starts_stretch = false;
    bool has_effect = false;  ///< And is no access, which observers hear of by itself.
    int instructions = 0;     ///< In the stretch that it starts,
    int flops = 0;            ///< and their floating-point operations for one lane.
  };

  std::shared_ptr<KernelCode> code = std::make_shared<KernelCode>();
  std::vector<OpFacts> ops;
};

}  // namespace warplab::forecast
