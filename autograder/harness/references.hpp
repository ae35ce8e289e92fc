#pragma once

#include "harness/memory_checks.hpp"

/// Computes what a suite's outputs must hold. Each function throws an Error if the suite has given
/// the output no reference, or one that does not fit it.
namespace warplab {

Expected whole_reference(const Storage& storage, const Part& output);

/// Whether the suite lets pieces be computed, and the whole would take long.
bool is_worth_sampling(const Part& output, const Workload& workload);

/// For pieces from all over the output, and along its edges. If a call's result is given, some of
/// the elements that it has left as they were are among them; of an excerpt, only those it wrote.
Expected sampled_reference(const Storage& storage, const Part& output, const Workload& workload,
                           const Actual* actual = nullptr);

}  // namespace warplab
