#pragma once

#include <cstring>

#include "simulator/observer.hpp"

/// Moves the bytes of an access between registers, a LaneData and memory.
namespace warplab::sim {

/// What every lane of a store would write.
void pack(const Op& store, const Registers& registers, LaneData& data);

/// Gives the lanes of a load their results, from bytes that are laid out as in a LaneData.
void unpack(const Op& load, const std::uint8_t* data, Mask lanes, Registers& registers);

void gather(const Access& access, const Access::Piece& piece, LaneData& data);
void scatter(const Access& access, const Access::Piece& piece);

/// The operands of each lane of an atomic.
struct AtomicOperands {
  AtomicOperands(const Op& op, const Registers& registers);

  Lanes<std::uint64_t> first;
  Lanes<std::uint64_t> second;
};

/// One lane's step of an atomic on an Element. Gives the old value.
template <typename Element>
Element update(const Op& op, std::uint8_t* place, std::uint64_t first, std::uint64_t second) {
  Element old;
  std::memcpy(&old, place, sizeof old);
  const auto value =
      static_cast<Element>(op.memory.integer_sum ? old + first : op.combine(old, first, second));
  std::memcpy(place, &value, sizeof value);
  return old;
}

/// Calls `use` with a zero of the unsigned type that an access's elements have.
template <typename Use>
void with_element(const Op& op, Use use) {
  switch (op.memory.element_bytes) {
    case 1: return use(std::uint8_t{});
    case 2: return use(std::uint16_t{});
    case 4: return use(std::uint32_t{});
    default: return use(std::uint64_t{});
  }
}

}  // namespace warplab::sim
