#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "device/near.hpp"

/// The buffers and arguments of one case as its test has stated them, without their types.
namespace warplab {

class Recorder;

/// What an output must hold: its very bytes, or a Near for each float.
struct Expected {
  std::shared_ptr<const void> owner;
  std::span<const std::uint8_t> bytes;
  bool near = false;

  [[nodiscard]] std::span<const Near> nears() const {
    return {reinterpret_cast<const Near*>(bytes.data()), bytes.size() / sizeof(Near)};
  }
};

/// What arithmetic means on an element.
enum class Number : std::uint8_t { none, integer, real };

/// A range of an allocation that is an input or an output.
struct Part {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint64_t element_bytes = 1;
  Dim3 shape{0, 0, 0};  ///< Of its elements, if that helps to say where one is.
  Number number = Number::none;
  std::function<std::string(const std::uint8_t*)> show;

  /// An input's way to fill some bytes with random elements; empty for an output.
  std::function<void(std::span<std::uint8_t>, std::uint64_t seed)> draw;
  std::uint64_t seed = 0;
  std::span<const std::uint8_t> drawn{};  ///< Where its elements were last drawn.
  Bytes host{};                           ///< Room for them, where they are not drawn in place.

  /// An output's reference, computed from what the inputs hold at the time.
  std::function<Expected()> reference{};

  /// The index of its first element in the allocation.
  [[nodiscard]] std::uint64_t first() const { return offset / element_bytes; }

  /// Draws all of an input piece by piece, on all cores.
  void draw_into(std::span<std::uint8_t> place);
  void draw_on_host();
};

/// One allocation. What is in no part holds garbage that must be left alone.
struct Storage {
  std::string name;
  std::uint64_t bytes = 0;
  std::uint64_t element_bytes = 1;
  std::uint64_t seed = 0;
  int misalignment = 0;
  bool blank = false;    ///< Its garbage is no data at all, so using it is a fault.
  bool scratch = false;  ///< The function may do as it likes with it.
  std::vector<std::shared_ptr<Part>> parts{};
  Address address = 0;

  [[nodiscard]] Extent extent() const { return {address, bytes}; }
  [[nodiscard]] Extent extent(const Part& part) const {
    return {address + part.offset, part.bytes};
  }

  /// The ranges between the parts, which must not change.
  [[nodiscard]] std::vector<Extent> gaps() const;
};

/// A number, or with `storage` a pointer `word` bytes into it.
struct Argument {
  std::uint64_t word = 0;
  const Storage* storage = nullptr;
};

struct Workload {
  std::vector<std::shared_ptr<Storage>> storages;
  std::vector<Argument> arguments;
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> moved_bytes;  ///< If not all the inputs and outputs, once each.

  /// Calls `visit(storage, part)` for each input, or for each output.
  template <typename Visit>
  void for_each_part(bool inputs, Visit visit) const {
    for (const auto& storage : storages) {
      for (const auto& part : storage->parts) {
        if (static_cast<bool>(part->draw) == inputs) visit(*storage, *part);
      }
    }
  }

  [[nodiscard]] std::uint64_t bytes_of(bool inputs) const;

  /// What its share of cudaMemcpy is counted by.
  [[nodiscard]] std::uint64_t moved() const {
    return moved_bytes.value_or(bytes_of(true) + bytes_of(false));
  }
  [[nodiscard]] std::uint64_t bytes() const;
  [[nodiscard]] std::vector<std::uint64_t> words() const;

  void poison_gaps(Device& device) const;

  /// Fills the outputs and the scratch with garbage.
  void poison_writable(Device& device) const;
};

/// While this lasts, each storage has memory on a device, and the recorder knows of it.
class Placement {
 public:
  Placement(const Workload& workload, Device& device, Recorder& recorder);
  Placement(const Placement&) = delete;
  ~Placement();

 private:
  const Workload& workload_;
  Device& device_;
  Recorder& recorder_;
};

/// Throws an Error if the suite has given the output none, or one of the wrong length.
Expected reference_of(const Storage& storage, const Part& output);

}  // namespace warplab
