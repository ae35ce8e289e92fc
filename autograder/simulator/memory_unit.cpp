#include "simulator/memory_unit.hpp"

#include <algorithm>
#include <cstring>

namespace warplab::sim {
namespace {

using ptx::StateSpace;

struct Window {
  StateSpace space;
  Address start;
};

constexpr std::array<Window, 3> windows{{{StateSpace::shared, shared_window},
                                         {StateSpace::local, local_window},
                                         {StateSpace::parameter, parameter_window}}};

template <typename Element>
Element read_element(const std::uint8_t* from) {
  Element value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

/// Gathers what a store writes, so that observers can compare it with what is there.
template <typename Element>
void stage(Access& access) {
  const Op& op = *access.op;
  const Registers& registers = access.warp->registers;
  for (int element = 0; element < op.memory.elements; ++element) {
    const auto gather = [&](const auto* source) {
      for (int lane = 0; lane < warp_size; ++lane) {
        const auto value = static_cast<Element>(source[lane]);
        std::memcpy(&access.stored[lane][element * sizeof value], &value, sizeof value);
      }
    };
    const Register source = op.inputs[1 + element];
    source.wide ? gather(registers.cells<std::uint64_t>(source))
                : gather(registers.cells<std::uint32_t>(source));
  }
}

template <typename Element, typename Cell>
void load_lanes(const Access& access, Mask lanes, const std::uint8_t* start, Cell* target) {
  if (sizeof(Element) < sizeof(Cell) && access.op->memory.sign_extend) {
    for (const int lane : LanesOf{lanes}) {
      const auto value = read_element<std::make_signed_t<Element>>(start + access.offsets[lane]);
      target[lane] = static_cast<Cell>(value);  // NOLINT(bugprone-signed-char-misuse): on purpose.
    }
  } else {
    for (const int lane : LanesOf{lanes})
      target[lane] = static_cast<Cell>(read_element<Element>(start + access.offsets[lane]));
  }
}

}  // namespace

MemoryUnit::MemoryUnit(const Grid& grid, Environment& environment)
    : grid_(grid),
      environment_(environment),
      arguments_("the kernel's arguments", {0, grid.launch.arguments.size()}) {
  arguments_.initialized = true;
  std::ranges::copy(grid.launch.arguments, arguments_.data);
}

void MemoryUnit::access(Warp& warp, const Op& op, Mask lanes) {
  access_.op = &op;
  access_.warp = &warp;
  access_.bytes = op.memory.bytes();
  const auto add_offset = [&](const auto* base) {
    for (int lane = 0; lane < warp_size; ++lane) {
      access_.addresses[lane] = base[lane] + static_cast<Address>(op.memory.offset);
    }
  };
  if (op.inputs[0].wide) {
    add_offset(warp.registers.cells<std::uint64_t>(op.inputs[0]));
  } else {
    add_offset(warp.registers.cells<std::uint32_t>(op.inputs[0]));
  }
  if (op.memory.space != StateSpace::generic && op.memory.space != StateSpace::parameter) {
    return access_space(op.memory.space, lanes);
  }
  for (const Window& window : windows) {
    const Mask inside = lanes & lanes_where([&](int lane) {
                          return access_.addresses[lane] - window.start < window_bytes;
                        });
    for (const int lane : LanesOf{inside}) access_.addresses[lane] -= window.start;
    if (inside != 0) access_space(window.space, inside);
    lanes &= ~inside;
  }
  if (lanes != 0) access_space(StateSpace::global, lanes);
}

void MemoryUnit::access_space(StateSpace space, Mask lanes) {
  const Address low_bits = access_.bytes - 1;
  access_.space = space;
  access_.lanes = lanes;
  access_.misaligned =
      lanes & lanes_where([&](int lane) { return (access_.addresses[lane] & low_bits) != 0; });
  locate(space, lanes & ~access_.misaligned);
  switch (access_.op->memory.element_bytes) {
    case 1: return transfer<std::uint8_t>();
    case 2: return transfer<std::uint16_t>();
    case 4: return transfer<std::uint32_t>();
    default: return transfer<std::uint64_t>();
  }
}

void MemoryUnit::locate(StateSpace space, Mask lanes) {
  access_.stray = lanes;
  access_.pieces.clear();
  if (space == StateSpace::global || space == StateSpace::constant) return locate_global(lanes);
  if (space == StateSpace::shared) return locate_shared(lanes);
  const bool local = space == StateSpace::local;
  const Extent valid{0, local ? grid_.kernel.stack_bytes : arguments_.extent.bytes};
  for (const int lane : LanesOf{lanes}) {
    access_.offsets[lane] = access_.addresses[lane] + (local ? lane * valid.bytes : 0);
  }
  add_piece(local ? access_.warp->local : arguments_, lanes & lanes_where([&](int lane) {
                                                        return valid.holds(access_.addresses[lane],
                                                                           access_.bytes);
                                                      }));
}

void MemoryUnit::locate_global(Mask lanes) {
  while (lanes != 0) {
    Region* region = environment_.memory.find(access_.addresses[first_lane(lanes)]);
    Mask inside = 0;
    if (region != nullptr && region->extent.bytes >= static_cast<std::uint64_t>(access_.bytes)) {
      const Address start = region->extent.address;
      const std::uint64_t last = region->extent.bytes - access_.bytes;
      inside =
          lanes & lanes_where([&](int lane) { return access_.addresses[lane] - start <= last; });
      if (access_.pieces.empty()) {
        for (int lane = 0; lane < warp_size; ++lane)
          access_.offsets[lane] = access_.addresses[lane] - start;
      } else {
        for (const int lane : LanesOf{inside})
          access_.offsets[lane] = access_.addresses[lane] - start;
      }
      add_piece(*region, inside);
    }
    lanes &= (lanes - 1) & ~inside;
  }
}

void MemoryUnit::locate_shared(Mask lanes) {
  for (int lane = 0; lane < warp_size; ++lane) {
    access_.offsets[lane] = SharedLayout::offset_of(access_.addresses[lane]);
  }
  const auto slot_of = [&](int lane) {
    return static_cast<std::uint32_t>(access_.addresses[lane]) >> SharedLayout::slot_bits;
  };
  Mask inside = 0;
  while (lanes != 0) {
    const std::uint32_t slot = slot_of(first_lane(lanes));
    const Mask group = lanes & lanes_where([&](int lane) { return slot_of(lane) == slot; });
    const auto* variable = grid_.kernel.shared.variable_at(access_.addresses[first_lane(lanes)]);
    lanes &= ~group;
    if (variable == nullptr) continue;
    const std::uint64_t bytes =
        variable->dynamic ? grid_.launch.shared_bytes : variable->place.bytes;
    if (bytes < static_cast<std::uint64_t>(access_.bytes)) continue;
    const std::uint64_t start = variable->place.address;
    const std::uint64_t last = bytes - access_.bytes;
    inside |= group & lanes_where([&](int lane) { return access_.offsets[lane] - start <= last; });
  }
  add_piece(access_.warp->block->shared, inside);
}

void MemoryUnit::add_piece(Region& region, Mask lanes) {
  if (lanes != 0) access_.pieces.push_back({&region, lanes});
  access_.stray &= ~lanes;
}

template <typename Element>
void MemoryUnit::transfer() {
  const Op& op = *access_.op;
  Registers& registers = access_.warp->registers;
  if (op.action == Action::store) stage<Element>(access_);
  if ((access_.stray | access_.misaligned) != 0)
    environment_.notify(&Observer::on_bad_address, access_);
  environment_.notify(&Observer::on_access, access_);
  for (const int lane : LanesOf{access_.stray | access_.misaligned}) {
    for (const Register output : op.outputs) registers.set(output, lane, 0);
  }
  for (const auto& [region, lanes] : access_.pieces) {
    for (int element = 0; element < op.memory.elements; ++element) {
      std::uint8_t* const start = region->data + element * sizeof(Element);
      if (op.action == Action::store) {
        for (const int lane : LanesOf{lanes}) {
          std::memcpy(start + access_.offsets[lane],
                      &access_.stored[lane][element * sizeof(Element)], sizeof(Element));
        }
      } else if (op.action == Action::load) {
        const Register output = op.outputs[element];
        output.wide
            ? load_lanes<Element>(access_, lanes, start, registers.cells<std::uint64_t>(output))
            : load_lanes<Element>(access_, lanes, start, registers.cells<std::uint32_t>(output));
      } else {
        for (const int lane : LanesOf{lanes}) {
          const auto old = read_element<Element>(start + access_.offsets[lane]);
          const auto value = static_cast<Element>(op.combine(old, registers.get(op.inputs[1], lane),
                                                             registers.get(op.inputs[2], lane)));
          std::memcpy(start + access_.offsets[lane], &value, sizeof value);
          for (const Register output : op.outputs) registers.set(output, lane, old);
        }
      }
    }
  }
}

void MemoryUnit::start_copy(Warp& warp, const Op& op, Mask lanes) {
  PendingCopy& copy = warp.copies.emplace_back(
      PendingCopy{.op = &op, .lanes = lanes, .group = warp.committed_groups});
  for (const int lane : LanesOf{lanes}) {
    copy.target[lane] = warp.registers.get(op.inputs[0], lane);
    copy.source[lane] = warp.registers.get(op.inputs[1], lane);
    copy.source_bytes[lane] = warp.registers.get(op.inputs[2], lane);
  }
  environment_.notify(&Observer::on_copy_start, warp, copy);
}

void MemoryUnit::await_copies(Warp& warp, Mask lanes, int groups_left) {
  for (PendingCopy& copy : warp.copies) {
    const Mask due =
        lanes & copy.lanes & lanes_where([&](int lane) {
          return static_cast<int>(warp.committed_groups[lane] - copy.group[lane]) > groups_left;
        });
    if (due != 0) finish_copy(warp, copy, due);
    copy.lanes &= ~due;
  }
  std::erase_if(warp.copies, [](const PendingCopy& copy) { return copy.lanes == 0; });
}

/// Runs the load and the store that follow a `copy_async` op. Bytes past `source_bytes` are zeros.
void MemoryUnit::finish_copy(Warp& warp, const PendingCopy& copy, Mask lanes) {
  const Op& load = copy.op[1];
  const Op& store = copy.op[2];
  const auto bytes = static_cast<std::uint32_t>(load.memory.bytes());
  const Mask whole =
      lanes & lanes_where([&](int lane) { return copy.source_bytes[lane] >= bytes; });
  for (const int lane : LanesOf{lanes}) {
    warp.registers.set(load.inputs[0], lane, copy.source[lane]);
    warp.registers.set(store.inputs[0], lane, copy.target[lane]);
  }
  if (whole != 0) access(warp, load, whole);
  for (const int lane : LanesOf{lanes & ~whole}) {
    std::array<std::uint32_t, 4> words{};
    const auto source = peek(warp, lane, copy.source[lane]);
    // The whole load strays too, and that is how the observers learn of it.
    if (source.size() < copy.source_bytes[lane]) access(warp, load, lane_bit(lane));
    std::copy_n(source.begin(), std::min<std::size_t>(source.size(), copy.source_bytes[lane]),
                reinterpret_cast<std::uint8_t*>(words.data()));
    for (int word = 0; word < load.outputs.count; ++word)
      warp.registers.set(load.outputs[word], lane, words[word]);
  }
  access(warp, store, lanes);
}

std::span<const std::uint8_t> MemoryUnit::peek(Warp& warp, int lane, Address address) {
  StateSpace space = StateSpace::global;
  for (const Window& window : windows) {
    if (address - window.start >= window_bytes) continue;
    space = window.space;
    address -= window.start;
  }
  access_.warp = &warp;
  access_.bytes = 1;
  access_.addresses[lane] = address;
  locate(space, lane_bit(lane));
  if (access_.pieces.empty()) return {};
  const Region& region = *access_.pieces[0].region;
  return std::span(region.data, region.extent.bytes).subspan(access_.offsets[lane]);
}

}  // namespace warplab::sim
