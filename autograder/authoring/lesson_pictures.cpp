#include "authoring/lesson_pictures.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "course/gpus.hpp"
#include "course/profile.hpp"

namespace warplab {
namespace {

const Speeds& speeds_of(const Machine& gpu, Yardstick yardstick = Yardstick::copy) {
  try {
    require_speeds(gpu, yardstick);
  } catch (const Error& error) {
    throw NoProfile("{}", error.what());
  }
  return *gpu.speeds;
}

/// A template is named as `tile<32,8>`, or as `tile` if the example runs only one instance of it.
const KernelProfile& kernel_named(const ExampleProfile& profile, const std::string& name) {
  if (profile.kernels.empty())
    throw NoProfile("{}", profile.notes.empty() ? "No kernel has run." : profile.notes.back());
  std::vector<std::string> all;
  std::vector<const KernelProfile*> fitting;
  for (const KernelProfile& kernel : profile.kernels) {
    std::string& own = all.emplace_back(kernel.name);
    std::erase(own, ' ');
    if (own == name || own.starts_with(name + '<')) fitting.push_back(&kernel);
  }
  if (fitting.size() == 1) return *fitting.front();
  throw Error("example.cu runs {} kernel '{}'. It runs: {}",
              fitting.empty() ? "no" : "more than one", name, fmt::join(all, ", "));
}

RooflinePicture roofline_of(const PictureDirective& directive, ExampleFigures& figures,
                            const Machine& gpu) {
  const std::string lesson = directive.file.parent_path().filename();
  const Yardstick yardstick = read_lesson(figures.root(), lesson).yardstick;
  const Speeds& speeds = speeds_of(gpu, yardstick);
  const Shares ladder =
      read_profile(profile_file(figures.root(), gpu.name, false)).lessons[lesson].ladder;
  const ExampleProfile& profile = figures.profile(directive.file);

  RooflinePicture picture{{gpu.name, speeds.copy_gb_per_s, speeds.peak_gflops(yardstick)}, {}};
  for (const std::string& name : directive.kernels) {
    const KernelProfile& kernel = kernel_named(profile, name);
    const KernelBytes& bytes = profile.requests.kernels.at(kernel.name);
    if (kernel.flops == 0 || bytes.loaded == 0) {
      throw Error("'{}' has no place on a roofline, since it {}", name,
                  kernel.flops == 0 ? "does no floating-point arithmetic"
                                    : "loads nothing from global memory");
    }
    const auto flops = static_cast<double>(kernel.flops);
    // At a share of 1 of cudaMemcpy, it moves each of its bytes once, as fast as a copy would.
    const double at_full_share =
        yardstick == Yardstick::copy
            ? speeds.memcpy_gb_per_s * flops / static_cast<double>(bytes.distinct)
            : picture.roofs.gflops;
    picture.points.push_back({name, flops / static_cast<double>(bytes.loaded), std::nullopt});
    if (ladder.contains(name) && ladder.at(name) > 0)
      picture.points.back().gflops = ladder.at(name) * at_full_share;
  }
  return picture;
}

OccupancyPicture::Kernel occupancy_of(const std::string& name, const KernelProfile& kernel,
                                      const Machine& gpu) {
  const auto threads = static_cast<int>(kernel.block.count());
  const auto blocks_on = [&](const Machine& machine) {
    return machine.occupancy({.registers = kernel.registers}, threads, kernel.shared_bytes).blocks;
  };
  const std::array<std::pair<int Machine::*, std::uint64_t>, 4> supplies{{
      {&Machine::threads_per_multiprocessor, threads},
      {&Machine::registers_per_multiprocessor, kernel.registers},
      {&Machine::shared_per_multiprocessor, kernel.shared_bytes},
      {&Machine::blocks_per_multiprocessor, 1},
  }};
  Machine boundless = gpu;
  for (const auto& [supply, used] : supplies) boundless.*supply = std::numeric_limits<int>::max();

  OccupancyPicture::Kernel own{name, blocks_on(gpu), (threads + warp_size - 1) / warp_size, {}};
  for (std::size_t at = 0; at < supplies.size(); ++at) {
    const auto [supply, used] = supplies.at(at);
    Machine bounded = boundless;
    bounded.*supply = gpu.*supply;
    own.resources.push_back({static_cast<OccupancyLimit>(at), used, blocks_on(bounded)});
  }
  // The number of blocks is seldom what runs out.
  if (own.resources.back().room > own.blocks) own.resources.pop_back();
  return own;
}

/// The first rows and the last, with one row for all between.
void elide_middle(std::vector<DivergencePicture::Row>& rows) {
  constexpr std::ptrdiff_t first_rows = 14;
  constexpr std::ptrdiff_t last_rows = 5;
  if (std::ssize(rows) <= first_rows + 1 + last_rows) return;
  const auto gap = rows.begin() + first_rows;
  const auto rest = rows.end() - last_rows;
  *gap = {gap->first, rest->first - gap->first, std::nullopt};
  rows.erase(gap + 1, rest);
}

DivergencePicture divergence_of(const PictureDirective& directive, ExampleFigures& figures) {
  const FigureName& access = directive.access;
  const RequestRecord& record = figures.profile(directive.file).requests;
  const std::vector<LineCost> lines = figures.lines_named(directive.file, access);
  std::vector<bool> is_named;
  LaneCount all;
  for (const AccessSite& site : record.sites) {
    is_named.push_back(site.space == access.space && site.operation == access.operation &&
                       std::ranges::count(lines, site.where, &LineCost::where) != 0);
    if (is_named.back()) all += site.count;
  }
  const WarpHistory* warp = typical_warp(
      record.warps, [&](std::size_t site) { return is_named.at(site); }, all.mean());
  if (warp == nullptr) throw Error("no warp's requests at {} were kept", access.text());

  DivergencePicture picture{
      fmt::format("{} {} in {}", name(access.space), name(access.operation), access.snippet),
      warp->warp,
      {},
      all.requests,
      all.mean()};
  std::uint64_t next = 1;
  for (const LaneRun& run : warp->runs) {
    if (!is_named.at(run.site)) continue;
    if (picture.rows.empty() || picture.rows.back().lanes != run.lanes)
      picture.rows.push_back({next, 0, run.lanes});
    picture.rows.back().requests += run.requests;
    next += run.requests;
  }
  elide_middle(picture.rows);
  return picture;
}

HierarchyPicture hierarchy_of(const Machine& gpu) {
  const Speeds& speeds = speeds_of(gpu);
  constexpr double word = sizeof(float);
  // A multiply-add is two flops, and reads three registers.
  const double from_registers = speeds.gflops / 2 * 3 * word;
  const double from_banks = gpu.multiprocessors * speeds.clock_ghz * bank_count * bank_bytes;
  const double from_l2 = gpu.multiprocessors * sector_bytes / speeds.l2_loads.sector_ns;
  const auto size = [](int bytes) { return static_cast<std::uint64_t>(bytes); };
  return {
      gpu.name,
      gpu.multiprocessors,
      {{"registers", "split among threads", size(gpu.registers_per_multiprocessor) * sizeof(float),
        true, from_registers, std::nullopt},
       {"shared memory and L1", "split among blocks", size(gpu.shared_per_multiprocessor), true,
        from_banks, std::nullopt},
       {"L2 cache", "common to all", size(gpu.l2_bytes), false, from_l2, speeds.l2_latency_ns},
       {"device memory", "common to all", gpu.memory_bytes, false, speeds.read_gb_per_s,
        speeds.reading_latency.front().mean_ns}}};
}

}  // namespace

LessonPicture lesson_picture(const PictureDirective& directive, ExampleFigures& figures) {
  const Machine gpu = target_machine(figures.root(), "");
  switch (directive.kind) {
    case PictureKind::roofline: return roofline_of(directive, figures, gpu);
    case PictureKind::divergence: return divergence_of(directive, figures);
    case PictureKind::hierarchy: return hierarchy_of(gpu);
    case PictureKind::occupancy: break;
  }
  OccupancyPicture picture{gpu.name, gpu.threads_per_multiprocessor / warp_size, {}};
  for (const std::string& name : directive.kernels) {
    picture.kernels.push_back(
        occupancy_of(name, kernel_named(figures.profile(directive.file), name), gpu));
  }
  return picture;
}

}  // namespace warplab
