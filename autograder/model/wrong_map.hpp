#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/hardware.hpp"

namespace warplab {

/// Where an output's wrong elements lie, in a few cells that divide it evenly.
struct WrongMap {
  std::string array;
  Dim3 shape;             ///< Of the elements. A cell takes in every z.
  std::string pattern{};  ///< "5 of the 37 elements of `out` are wrong: the last 5".
  std::string setting{};  ///< "n = 37".
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;

  /// For each cell, row by row: the share of its elements that are wrong, and the share that are
  /// wrong and were never written. Only none is 0, and only all is 1.
  std::vector<double> wrong{};
  std::vector<double> unwritten{};
};

}  // namespace warplab
