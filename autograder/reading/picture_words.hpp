#pragma once

#include <string>

#include "model/pictures.hpp"
#include "report/log_axis.hpp"

/// What the terminal's and the site's drawings of a lesson's picture have in common.
namespace warplab {

std::string title_of(const LessonPicture& picture);

/// How to read it.
std::string caption_of(const LessonPicture& picture);

/// Flops for each byte across, and TFLOP/s up, with room for the ridge and every point.
struct RooflineAxes {
  LogAxis across;
  LogAxis up;

  RooflineAxes(const RooflinePicture& picture, double left, double right, double bottom,
               double top);

  [[nodiscard]] double y_of(double gflops) const { return up.at(gflops / 1000); }
};

/// What marks a point or a block: A, B and so on.
char letter_for(std::size_t index);

/// "1/4" or "16", for a power of two.
std::string tick_text(double value);

/// "0.25 FLOP/byte, 5.1 TFLOP/s".
std::string point_text(const RooflinePicture::Point& point);

/// "2 blocks of 8 warps, in 16 of 64 slots: 25%".
std::string slots_text(const OccupancyPicture::Kernel& kernel, int warp_slots);

/// "128 registers a thread".
std::string use_text(const OccupancyPicture::Resource& resource);

/// "2 blocks fit", and whether that is the limit.
std::string room_text(const OccupancyPicture::Resource& resource,
                      const OccupancyPicture::Kernel& kernel);

/// "7" or "7-18".
std::string requests_text(const DivergencePicture::Row& row);

/// "256 KiB", or "50 MiB".
std::string size_text(const HierarchyPicture::Level& level);

/// "3.18 TB/s, after 429 ns".
std::string speed_text(const HierarchyPicture::Level& level);

}  // namespace warplab
