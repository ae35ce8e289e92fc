#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "harness/expected.hpp"
#include "model/yardstick.hpp"

/// The buffers and arguments of one case as its test has stated them, without their types.
namespace warplab {

class Recorder;

/// A range of an allocation that is an input or an output.
struct Part {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  const Layout* layout = nullptr;
  Dim3 shape{0, 0, 0};  ///< Of its elements, if that helps to say where one is.
  std::function<std::string(const std::uint8_t*)> show;

  /// An input's way to make its elements from the `first` on; empty for an output.
  std::function<void(std::span<std::uint8_t>, std::uint64_t seed, std::uint64_t first)> draw;
  std::uint64_t seed = 0;
  std::span<const std::uint8_t> drawn{};  ///< Where its elements were last drawn.
  Bytes host{};                 ///< Room for them, where they are not drawn on the device.
  bool is_overwritten = false;  ///< By an output in its place.

  Reference reference{};
  Part* before = nullptr;  ///< The input whose place this output takes.

  [[nodiscard]] std::uint64_t element_bytes() const { return layout->bytes; }
  [[nodiscard]] std::uint64_t count() const { return bytes / element_bytes(); }

  /// The index of its first element in the allocation.
  [[nodiscard]] std::uint64_t first() const { return offset / element_bytes(); }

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
  /// The words that stand for pointers into it until it has an address, each with its offset.
  std::map<std::uint64_t, std::uint64_t> pointers{};

  [[nodiscard]] Extent extent() const { return {address, bytes}; }
  [[nodiscard]] Extent extent(const Part& part) const {
    return {address + part.offset, part.bytes};
  }

  /// The ranges between the parts, which must not change.
  [[nodiscard]] std::vector<Extent> gaps() const;
};

struct Workload {
  std::vector<std::shared_ptr<Storage>> storages;
  std::vector<std::uint64_t> arguments;  ///< Each takes one word or more.
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> moved_bytes;  ///< If not all the inputs and outputs, once each.
  std::uint64_t flops = 0;
  Yardstick yardstick = Yardstick::copy;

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

  /// What its share is counted by.
  [[nodiscard]] TaskWork work() const {
    return {moved_bytes.value_or(bytes_of(true) + bytes_of(false)), flops, yardstick};
  }
  [[nodiscard]] std::uint64_t bytes() const;

  /// The arguments, with the buffers' addresses.
  [[nodiscard]] std::vector<std::uint64_t> words() const;

  void poison_gaps(Device& device) const;

  /// Fills the scratch with garbage, and the outputs that are not in an input's place.
  void poison_writable(Device& device) const;
};

/// While this lasts, each storage has memory on a device, and any recorder knows of it.
class Placement {
 public:
  Placement(const Workload& workload, Device& device, Recorder* recorder);
  Placement(const Placement&) = delete;
  ~Placement();

 private:
  const Workload& workload_;
  Device& device_;
  Recorder* recorder_;
};

}  // namespace warplab
