// Where the entries of the suite's matrices lie. That is the same on every run, since an answer's
// speed depends on it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace patterns {

enum Pattern : std::uint8_t {
  even,          ///< Rows of 16 to 32 entries.
  heavy_tailed,  ///< As many on average. A fifth are empty, and a few have an eighth of the
                 ///< columns.
  one_full_row,  ///< Among short rows, and long runs of empty ones at both ends.
  empty,
};

struct Csr {
  std::vector<std::uint32_t> row_starts{0};
  std::vector<std::uint32_t> columns;
};

inline std::size_t row_length(Pattern pattern, std::size_t row, std::size_t rows) {
  // Steps of the golden ratio spread evenly from 0 to 1.
  const double luck = static_cast<double>((row + 1) * 0x9e3779b97f4a7c15 >> 11) * 0x1p-53;
  if (pattern == even) return 16 + static_cast<std::size_t>(17 * luck);
  if (pattern == heavy_tailed)
    return std::min(static_cast<std::size_t>(5.5 * (std::pow(luck, -1 / 1.2) - 1)), rows / 8 + 1);
  if (pattern == empty || row < rows / 4 || row > rows - rows / 4) return 0;
  return row == rows / 2 ? rows : static_cast<std::size_t>(4 * luck);
}

/// A row's entries lie around the diagonal: one in every 8 columns, or closer if that would take
/// more than 256.
inline Csr matrix(Pattern pattern, std::size_t rows) {
  Csr csr;
  for (std::size_t row = 0; row < rows; ++row)
    csr.row_starts.push_back(csr.row_starts.back() +
                             std::min(row_length(pattern, row, rows), rows));
  csr.columns.resize(csr.row_starts.back());
  std::uint32_t* column = csr.columns.data();
  std::uint32_t bits = 1;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::size_t length = csr.row_starts[row + 1] - csr.row_starts[row];
    const std::size_t gap = std::clamp<std::size_t>(
        std::min<std::size_t>(rows, 256) / std::max<std::size_t>(length, 1), 1, 8);
    const std::size_t band = length * gap;
    const std::size_t left = std::min(row - std::min(row, band / 2), rows - band);
    for (std::size_t start = left; start < left + band; start += gap) {
      bits = bits * 1664525 + 1013904223;
      *column++ = start + (bits * gap >> 32);
    }
  }
  return csr;
}

}  // namespace patterns
