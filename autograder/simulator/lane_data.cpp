#include "simulator/lane_data.hpp"

namespace warplab::sim {
namespace {

/// Calls `use` with an element's type and the number of elements, so that its loops vectorise.
template <typename Use>
void with_vector(const Op& op, Use use) {
  with_element(op, [&](auto zero) {
    if constexpr (4 * sizeof zero <= max_access_bytes) {
      if (op.memory.elements == 4) return use(zero, std::integral_constant<std::size_t, 4>{});
    }
    if (op.memory.elements == 2) return use(zero, std::integral_constant<std::size_t, 2>{});
    use(zero, std::integral_constant<std::size_t, 1>{});
  });
}

}  // namespace

void pack(const Op& store, const Registers& registers, LaneData& data) {
  data.bytes = store.memory.bytes();
  with_vector(store, [&]<typename Element>(Element, auto count) {
    std::array<Lanes<Element>, count> rows;
    for (std::size_t at = 0; at < count; ++at)
      rows[at] = registers.get_all<Element>(store.inputs[1 + at]);
    auto* const target = reinterpret_cast<Element*>(data.all.data());
    for (std::size_t lane = 0; lane < warp_size; ++lane) {
      for (std::size_t at = 0; at < count; ++at) target[lane * count + at] = rows[at][lane];
    }
  });
}

void unpack(const Op& load, const std::uint8_t* data, Mask lanes, Registers& registers) {
  with_vector(load, [&]<typename Element>(Element, auto count) {
    const auto* const source = reinterpret_cast<const Element*>(data);
    std::array<Lanes<Element>, count> rows;
    for (std::size_t lane = 0; lane < warp_size; ++lane) {
      for (std::size_t at = 0; at < count; ++at) rows[at][lane] = source[lane * count + at];
    }
    for (std::size_t at = 0; at < count; ++at) {
      if (load.memory.sign_extend) {
        using Signed = Lanes<std::make_signed_t<Element>>;
        registers.set_some(load.outputs[at], std::bit_cast<Signed>(rows[at]), lanes);
      } else {
        registers.set_some(load.outputs[at], rows[at], lanes);
      }
    }
  });
}

void gather(const Access& access, const Access::Piece& piece, LaneData& data) {
  const std::uint8_t* const memory = piece.region->data;
  const std::uint64_t* const offsets = access.offsets.data();
  std::uint8_t* const target = data.all.data();
  with_size(access.bytes, [&, lanes = piece.lanes](auto bytes) {
    for (const int lane : LanesOf{lanes})
      std::memcpy(target + lane * bytes, memory + offsets[lane], bytes);
  });
}

void scatter(const Access& access, const Access::Piece& piece) {
  std::uint8_t* const memory = piece.region->data;
  const std::uint64_t* const offsets = access.offsets.data();
  const std::uint8_t* const source = access.stored.all.data();
  with_size(access.bytes, [&, lanes = piece.lanes](auto bytes) {
    if (access.consecutive) {
      std::memcpy(memory + offsets[0], source, warp_size * bytes);
      return;
    }
    for (const int lane : LanesOf{lanes})
      std::memcpy(memory + offsets[lane], source + lane * bytes, bytes);
  });
}

AtomicOperands::AtomicOperands(const Op& op, const Registers& registers)
    : first(registers.get_all<std::uint64_t>(op.inputs[1])),
      second(op.inputs.size() > 2 ? registers.get_all<std::uint64_t>(op.inputs[2])
                                  : Lanes<std::uint64_t>{}) {}

}  // namespace warplab::sim
