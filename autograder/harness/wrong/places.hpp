#pragma once

#include <functional>
#include <string>

#include "harness/wrong/element_set.hpp"
#include "model/wrong_map.hpp"

/// Where the wrong elements of an output lie.
namespace warplab {

/// Gives "`out[31]`" for 31.
using ElementName = std::function<std::string(std::uint64_t)>;

/// "row 2, column 6" in a matrix, and "(6,2,1)" in a volume.
std::string place_text(Dim3 shape, std::uint64_t index);

/// Such as "every 32nd, from `out[31]` on" or "the last 5 columns". Empty if all are wrong, or if
/// they have no pattern.
std::string places_text(const ElementSet& wrong, Dim3 shape, const ElementName& name);

/// With its shape and cells.
WrongMap map_of(const ElementSet& wrong, const ElementSet& unwritten, Dim3 shape);

}  // namespace warplab
