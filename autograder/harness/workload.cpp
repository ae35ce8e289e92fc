#include "harness/workload.hpp"

#include "device/garbage.hpp"

namespace warplab {

std::uint64_t Workload::bytes_of(bool inputs) const {
  std::uint64_t sum = 0;
  for_each_part(inputs, [&](const Storage&, const Part& part) { sum += part.bytes; });
  return sum;
}

void Workload::place(Device& device, Recorder& recorder) const {
  for (const auto& storage : storages) {
    const std::string name = "`" + storage->name + "`";
    storage->address = device.allocate(storage->bytes, name, storage->misalignment);
    recorder.lend(storage->extent(), name);
  }
}

void Workload::remove(Device& device, Recorder& recorder) const {
  for (const auto& storage : storages) {
    recorder.take_back(storage->address);
    device.release(storage->address);
  }
}

void Workload::draw_inputs(std::uint64_t draw_seed) const {
  std::uint64_t number = 0;
  for_each_part(true, [&](const Storage&, Part& part) {
    part.host.resize(part.bytes);
    part.draw(part.host, noise(draw_seed, number++));
  });
}

void Workload::poison_writable(Device& device) const {
  for (const auto& storage : storages) {
    if (storage->scratch) device.poison(storage->extent(), seed);
  }
  for_each_part(false, [&](const Storage& storage, const Part& part) {
    device.poison(storage.extent(part), seed);
  });
}

void Workload::prepare(Device& device) const {
  draw_inputs(~seed);
  load(device);
}

void Workload::load(Device& device) const {
  for (const auto& storage : storages) {
    for (const Extent& gap : storage->gaps()) device.poison(gap, seed);
  }
  poison_writable(device);
  for_each_part(true, [&](const Storage& storage, const Part& part) {
    device.write(storage.extent(part).address, part.host);
  });
}

void Workload::read_outputs(Device& device) const {
  for_each_part(false, [&](const Storage& storage, Part& part) {
    part.host.resize(part.bytes);
    device.read(storage.extent(part).address, part.host);
  });
}

std::vector<std::uint64_t> Workload::words() const {
  std::vector<std::uint64_t> all;
  all.reserve(arguments.size());
  for (const Argument& argument : arguments) {
    all.push_back(argument.word + (argument.storage != nullptr ? argument.storage->address : 0));
  }
  return all;
}

}  // namespace warplab
