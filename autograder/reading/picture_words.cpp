#include "reading/picture_words.hpp"

#include <fmt/core.h>

#include <array>

#include "model/figures.hpp"
#include "model/text.hpp"

namespace warplab {
namespace {

struct PictureTitle {
  std::string operator()(const RooflinePicture& picture) const {
    return "The roofline of the " + picture.roofs.gpu;
  }
  std::string operator()(const OccupancyPicture& picture) const {
    return "Occupancy of one multiprocessor of the " + picture.gpu;
  }
  std::string operator()(const DivergencePicture& picture) const {
    return fmt::format("Active lanes at the {} ({})", picture.access, picture.warp);
  }
  std::string operator()(const HierarchyPicture& picture) const {
    return "The memories of the " + picture.gpu;
  }
};

struct PictureCaption {
  std::string operator()(const RooflinePicture& picture) const {
    std::string text = fmt::format(
        "The sloping roof is device memory's {}, and the flat one is arithmetic's {}. They meet at "
        "{:.3g} FLOP/byte. A kernel's bytes are those that its lanes load from global memory. The "
        "caches serve a part of those loads, so a point may lie above the sloping roof.",
        scaled_text(picture.roofs.gb_per_s * 1e9, "B/s"),
        scaled_text(picture.roofs.gflops * 1e9, "FLOP/s"), picture.ridge());
    if (std::ranges::any_of(picture.points, [](const auto& point) { return !point.gflops; }))
      text += " A kernel that is not measured is drawn on the roof.";
    return text;
  }
  std::string operator()(const OccupancyPicture& picture) const {
    return fmt::format(
        "A multiprocessor has slots for {} warps. It takes whole blocks, until the next would "
        "need more threads, registers or shared memory than it has left.",
        picture.warp_slots);
  }
  std::string operator()(const DivergencePicture& picture) const {
    return fmt::format(
        "Over all {} of all warps, a mean of {:.1f} of {} lanes are active: {}. The warp shown is "
        "a typical one. A row stands for its successive requests with the same active lanes.",
        counted(static_cast<double>(picture.all_requests), "request"), picture.mean_lanes,
        warp_size, percent_text(picture.mean_lanes / warp_size));
  }
  std::string operator()(const HierarchyPicture& /*picture*/) const {
    return "Speeds are for reading, over the whole GPU. Those of L2 and device memory are "
           "measured, and the others follow from its measured clock and arithmetic. L1 gets what "
           "shared memory leaves unused.";
  }
};

}  // namespace

std::string title_of(const LessonPicture& picture) {
  return std::visit(PictureTitle{}, picture);
}

std::string caption_of(const LessonPicture& picture) {
  return std::visit(PictureCaption{}, picture);
}

RooflineAxes::RooflineAxes(const RooflinePicture& picture, double left, double right, double bottom,
                           double top)
    : across{0, 0, left, right, 2}, up{0, 0, bottom, top, 2} {
  constexpr double margin = 1.25;
  across.take_in(4 * picture.ridge());
  up.take_in(margin * picture.roofs.gflops / 1000);
  for (const RooflinePicture::Point& point : picture.points) {
    across.take_in(point.intensity * margin);
    across.take_in(point.intensity / margin);
    up.take_in(picture.height_of(point) / 1000 * margin);
    up.take_in(picture.height_of(point) / 1000 / margin);
  }
  up.take_in(picture.roof_at(across.value_at(left)) / 1000);
}

char letter_for(std::size_t index) {
  return static_cast<char>('A' + index % 26);
}

std::string tick_text(double value) {
  return value < 1 ? fmt::format("1/{:.0f}", 1 / value) : fmt::format("{:.0f}", value);
}

std::string point_text(const RooflinePicture::Point& point) {
  return fmt::format("{:.3g} FLOP/byte, {}", point.intensity,
                     point.gflops ? scaled_text(*point.gflops * 1e9, "FLOP/s") : "not measured");
}

std::string slots_text(const OccupancyPicture::Kernel& kernel, int warp_slots) {
  const int filled = kernel.blocks * kernel.warps_each;
  return fmt::format("{} of {}, in {} of {} slots: {}", counted(kernel.blocks, "block"),
                     counted(kernel.warps_each, "warp"), filled, warp_slots,
                     percent_text(static_cast<double>(filled) / warp_slots));
}

std::string use_text(const OccupancyPicture::Resource& resource) {
  const std::string used = grouped(resource.used);
  switch (resource.kind) {
    case OccupancyLimit::threads: return used + " threads a block";
    case OccupancyLimit::registers: return used + " registers a thread";
    case OccupancyLimit::shared: return used + " shared bytes a block";
    default: return "blocks of any size";
  }
}

std::string room_text(const OccupancyPicture::Resource& resource,
                      const OccupancyPicture::Kernel& kernel) {
  if (resource.used == 0) return "no limit";
  return fmt::format("{} {}{}", resource.room, resource.room == 1 ? "block fits" : "blocks fit",
                     resource.room == kernel.blocks ? ": the limit" : "");
}

std::string requests_text(const DivergencePicture::Row& row) {
  if (row.requests == 1) return std::to_string(row.first);
  return fmt::format("{}-{}", row.first, row.first + row.requests - 1);
}

std::string size_text(const HierarchyPicture::Level& level) {
  constexpr std::array units{"KiB", "MiB", "GiB"};
  constexpr double step = 1024;
  double size = static_cast<double>(level.bytes) / step;
  std::size_t unit = 0;
  for (; size >= step && unit + 1 < units.size(); ++unit) size /= step;
  return fmt::format("{:.0f} {}", size, units.at(unit));
}

std::string speed_text(const HierarchyPicture::Level& level) {
  const std::string speed = scaled_text(level.gb_per_s * 1e9, "B/s");
  return level.wait_ns ? fmt::format("{}, after {:.0f} ns", speed, *level.wait_ns) : speed;
}

}  // namespace warplab
