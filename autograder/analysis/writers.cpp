#include "analysis/writers.hpp"

#include <cstring>

namespace warplab {

void Writers::on_access(const sim::Access& access) {
  const sim::Op& op = *access.op;
  if (op.action == sim::Action::load || access.space != ptx::StateSpace::global) return;
  const auto [entry, fresh] = marks_.try_emplace(op.site, lines_.size() % changed);
  if (fresh) lines_.push_back(op.site->where);
  const Mark line = entry->second;
  for (const auto& [region, lanes] : access.pieces) {
    sim::Zeroed<Mark>& marks = regions_[region];
    if (!marks) marks = sim::Zeroed<Mark>(region->extent.bytes);
    mark(access, lanes, region->data, marks.data(), line);
  }
}

void Writers::mark(const sim::Access& access, Mask lanes, const std::uint8_t* data, Mark* marks,
                   Mark line) {
  if (access.op->action == sim::Action::atomic) line |= changed;
  sim::with_size(access.bytes, [&](auto bytes) {
    for (const int lane : sim::LanesOf{lanes}) {
      // On copies, which overlap nothing, this is a few vector instructions.
      const std::uint64_t offset = access.offsets[lane];
      std::array<std::uint8_t, decltype(bytes)::value> before;
      std::array<Mark, decltype(bytes)::value> own;
      std::memcpy(before.data(), data + offset, sizeof before);
      std::memcpy(own.data(), marks + offset, sizeof own);
#pragma GCC unroll 1
      for (std::size_t byte = 0; byte < own.size(); ++byte) {
        const Mark differs = before[byte] != access.stored[lane][byte] ? changed : 0;
        own[byte] = (own[byte] & changed) | differs | line;
      }
      std::memcpy(marks + offset, own.data(), sizeof own);
    }
  });
}

void Writers::on_host_write(const sim::Span& to) {
  if (!to.extent().holds(watchpoint.address, 1)) return;
  watchpoint.stores = {};
  set_by_host_ = true;
}

Writer Writers::writer(const sim::Region& region, std::uint64_t offset) const {
  if (region.extent.address + offset == watchpoint.address) {
    const auto& [count, launch, op, block, thread] = watchpoint.stores;
    if (count == 0) return {set_by_host_ ? Writer::host : Writer::nothing};
    return {Writer::kernel, op->site->where, op->site->own ? CallStack{} : launch->stack,
            sim::thread_name(*launch, block, thread), count};
  }
  const auto marks = regions_.find(&region);
  if (marks == regions_.end() || marks->second[offset] == 0) return {};
  return {Writer::kernel, lines_[marks->second[offset] % changed]};
}

std::optional<std::uint64_t> Writers::first_change(const sim::Region& region, std::uint64_t offset,
                                                   std::uint64_t bytes) const {
  const auto marks = regions_.find(&region);
  for (std::uint64_t at = offset; marks != regions_.end() && at < offset + bytes; ++at) {
    if (marks->second[at] >= changed) return at;
  }
  return std::nullopt;
}

}  // namespace warplab
