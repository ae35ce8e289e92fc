#include "harness/suite.hpp"

#include "patterns.hpp"
#include "task.hpp"

namespace warplab {
namespace {

using Indices = std::span<const std::uint32_t>;

Near row_times_vector(Indices row_starts, Indices columns, std::span<const float> values,
                      std::span<const float> x, std::size_t row) {
  FloatSum sum;
  for (std::size_t entry = row_starts[row]; entry < row_starts[row + 1]; ++entry)
    sum.add(double{values[entry]} * x[columns[entry]]);
  return sum.near();
}

using Spmv = Suite<decltype(spmv), 2>;

TEST_P(Spmv, AddsUpEachRow) {
  const auto [pattern, rows] = GetParam();
  patterns::Csr csr = patterns::matrix(static_cast<patterns::Pattern>(pattern), rows);
  const std::size_t nonzeros = csr.columns.size();
  const auto row_starts = input(std::move(csr.row_starts), "row_starts");
  const auto columns = input(std::move(csr.columns), "columns");
  const auto values = random_input<float>(nonzeros, far_from_zero, "values");
  const auto x = random_input<float>(rows, far_from_zero, "x");
  const auto y = output<float>(rows, "y");
  computes(2 * nonzeros);
  submission.run(row_starts, columns, values, x, y, rows, nonzeros);
  EXPECT_THAT(y, HoldsEach(row_times_vector, row_starts, columns, values, x));
}

WARPLAB_CHECKS(Spmv);

}  // namespace
}  // namespace warplab
