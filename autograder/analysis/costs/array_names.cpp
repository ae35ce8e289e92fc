#include "analysis/costs/array_names.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <optional>

#include "model/declarations.hpp"
#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

Address first_address(const sim::Access& access) {
  return access.addresses[sim::first_lane(access.pieces.front().lanes)];
}

/// The parameter that an access to the kernel's arguments falls in.
const Extent* parameter_read(const sim::Access& access) {
  for (const Extent& parameter : access.warp->block->grid->kernel.parameters) {
    if (parameter.holds(first_address(access), 1)) return &parameter;
  }
  return nullptr;
}

/// The parameter that points into a region, if just one does.
std::optional<std::size_t> parameter_into(const sim::Region& region, const sim::Grid& grid) {
  std::optional<std::size_t> found;
  const Extent arguments{0, grid.launch.arguments.size()};
  for (std::size_t at = 0; at < grid.kernel.parameters.size(); ++at) {
    const auto [offset, bytes] = grid.kernel.parameters[at];
    Address pointer = 0;
    if (bytes != sizeof pointer || !arguments.holds(offset, bytes)) continue;
    std::memcpy(&pointer, &grid.launch.arguments[offset], sizeof pointer);
    if (region.extent.holds(pointer, 1) && std::exchange(found, at)) return std::nullopt;
  }
  return found;
}

}  // namespace

const void* ArrayNames::identity(const sim::Access& access) {
  if (access.space == ptx::StateSpace::local) return nullptr;
  if (access.space == ptx::StateSpace::parameter) return parameter_read(access);
  if (access.space != ptx::StateSpace::shared) return access.pieces.front().region;
  return access.warp->block->grid->kernel.shared.variable_at(first_address(access));
}

std::string ArrayNames::name(const sim::Access& access) {
  const sim::Grid& grid = *access.warp->block->grid;
  const sim::Kernel& kernel = grid.kernel;
  if (access.space == ptx::StateSpace::local)
    return local_array_used(source(*access.op->site), access.op->site->where.line);
  if (access.space == ptx::StateSpace::shared)
    return kernel.shared.variable_at(first_address(access))->name;
  if (access.space == ptx::StateSpace::parameter) {
    const Extent* parameter = parameter_read(access);
    return parameter == nullptr ? "" : parameter_name(kernel, parameter - kernel.parameters.data());
  }
  const sim::Region& region = *access.pieces.front().region;
  if (region.name.starts_with('`')) return region.name.substr(1, region.name.size() - 2);
  const auto parameter = parameter_into(region, grid);
  const std::string own = parameter ? parameter_name(kernel, *parameter) : "";
  return own.empty() ? region.name : own;
}

const std::vector<std::string>& ArrayNames::source(const sim::Site& site) {
  const auto [entry, fresh] = files_.try_emplace(reads_source_ && site.own ? site.where.file : "");
  std::error_code ignored;
  if (fresh && std::filesystem::is_regular_file(entry->first, ignored))
    entry->second = split(read_file(entry->first), '\n');
  return entry->second;
}

std::string ArrayNames::parameter_name(const sim::Kernel& kernel, std::size_t index) {
  const auto [entry, fresh] = parameters_.try_emplace(&kernel);
  if (fresh)
    entry->second = parameter_names(source(*kernel.site), kernel.site->where.line, kernel.name);
  return entry->second.size() == kernel.parameters.size() ? entry->second[index] : "";
}

}  // namespace warplab
