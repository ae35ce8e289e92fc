#include "harness/workload.hpp"

#include <algorithm>

#include "device/garbage.hpp"
#include "harness/recorder.hpp"
#include "model/parallel.hpp"

namespace warplab {

void Part::draw_into(std::span<std::uint8_t> place) {
  constexpr std::uint64_t elements_at_once = 1 << 18;
  for_each_piece(bytes, elements_at_once * element_bytes(),
                 [&](std::uint64_t start, std::uint64_t count) {
                   draw(place.subspan(start, count), noise(seed, start), start / element_bytes());
                 });
  drawn = place;
}

void Part::draw_on_host() {
  host.resize(bytes);
  draw_into(host);
}

std::vector<Extent> Storage::gaps() const {
  if (scratch) return {};
  std::vector<Extent> taken{{address + bytes, 0}};
  for (const auto& part : parts) taken.push_back(extent(*part));
  std::ranges::sort(taken, {}, &Extent::address);
  std::vector<Extent> found;
  Address next = address;
  for (const Extent& range : taken) {
    if (range.address > next) found.push_back({next, range.address - next});
    next = std::max(next, range.address + range.bytes);
  }
  return found;
}

std::uint64_t Workload::bytes_of(bool inputs) const {
  std::uint64_t sum = 0;
  for_each_part(inputs, [&](const Storage&, const Part& part) { sum += part.bytes; });
  return sum;
}

std::uint64_t Workload::bytes() const {
  std::uint64_t sum = 0;
  for (const auto& storage : storages) sum += storage->bytes;
  return sum;
}

std::vector<std::uint64_t> Workload::words() const {
  std::vector<std::uint64_t> all = arguments;
  for (const auto& storage : storages) {
    for (const auto& [word, offset] : storage->pointers)
      std::ranges::replace(all, word, storage->address + offset);
  }
  return all;
}

void Workload::poison_gaps(Device& device) const {
  for (const auto& storage : storages) {
    for (const Extent& gap : storage->gaps()) device.poison(gap, seed);
  }
}

void Workload::poison_writable(Device& device) const {
  for (const auto& storage : storages) {
    if (storage->scratch) device.poison(storage->extent(), seed);
  }
  for_each_part(false, [&](const Storage& storage, const Part& part) {
    if (part.before == nullptr) device.poison(storage.extent(part), seed);
  });
}

Placement::Placement(const Workload& workload, Device& device, Recorder* recorder)
    : workload_(workload), device_(device), recorder_(recorder) {
  for (const auto& storage : workload.storages) {
    const std::string name = "`" + storage->name + "`";
    storage->address = device.allocate(storage->bytes, name, storage->misalignment);
    if (recorder != nullptr) recorder->lend(storage->extent(), name);
  }
}

Placement::~Placement() {
  for (const auto& storage : workload_.storages) {
    if (recorder_ != nullptr) recorder_->take_back(storage->address);
    device_.release(storage->address);
  }
}

}  // namespace warplab
