#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "device/device.hpp"
#include "harness/recorder.hpp"
#include "harness/storage.hpp"

namespace warplab {

/// A number, or with `storage` a pointer `word` bytes into it.
struct Argument {
  std::uint64_t word = 0;
  const Storage* storage = nullptr;
};

/// The buffers and arguments of one case, as its test has stated them.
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

  /// Gives each storage memory on a device, and tells the recorder of it.
  void place(Device& device, Recorder& recorder) const;
  void remove(Device& device, Recorder& recorder) const;

  /// Draws new inputs on the host.
  void draw_inputs(std::uint64_t draw_seed) const;

  /// Fills the outputs and the scratch with garbage.
  void poison_writable(Device& device) const;

  /// Puts random inputs on the device, and garbage everywhere else.
  void prepare(Device& device) const;

  /// The same, with the inputs that were last drawn.
  void load(Device& device) const;

  void read_outputs(Device& device) const;

  [[nodiscard]] std::vector<std::uint64_t> words() const;
};

}  // namespace warplab
