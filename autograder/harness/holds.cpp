#include "harness/holds.hpp"

#include "model/error.hpp"
#include "model/parallel.hpp"

namespace warplab {

HoldsMatcher HoldsMatcher::with(bool Reference::*freedom) const {
  if (reference_.piece != Reference::Piece::whole)
    throw Error("only Holds can leave an output's order or length free, since it has the whole");
  HoldsMatcher freer = *this;
  freer.reference_.*freedom = true;
  return freer;
}

void detail::on_all_cores(std::uint64_t count,
                          const std::function<void(std::uint64_t, std::uint64_t)>& work) {
  constexpr std::uint64_t pieces = 64;
  constexpr std::uint64_t least = 64;
  for_each_piece(count, std::max(count / pieces, least), work);
}

}  // namespace warplab
