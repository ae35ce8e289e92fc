#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/forecast.hpp"

/// What the lessons' pictures show. The terminal and the site each draw them in their own way.
namespace warplab {

struct RooflinePicture {
  struct Point {
    std::string kernel;
    double intensity = 0;          ///< Flops for each byte that lanes load from global memory.
    std::optional<double> gflops;  ///< If it has been measured.
  };

  Roofs roofs;
  std::vector<Point> points;

  /// The intensity at which the two roofs meet.
  [[nodiscard]] double ridge() const { return roofs.gflops / roofs.gb_per_s; }

  [[nodiscard]] double roof_at(double intensity) const {
    return std::min(roofs.gflops, intensity * roofs.gb_per_s);
  }

  /// A point that has not been measured sits on the roof.
  [[nodiscard]] double height_of(const Point& point) const {
    return point.gflops.value_or(roof_at(point.intensity));
  }
};

struct OccupancyPicture {
  /// One of the things that a multiprocessor shares out among its blocks.
  struct Resource {
    OccupancyLimit kind = OccupancyLimit::threads;
    std::uint64_t used = 0;  ///< By a block, but registers by a thread.
    int room = 0;            ///< The blocks that would fit, if nothing else ran out.
  };

  struct Kernel {
    std::string name;
    int blocks = 0;
    int warps_each = 0;
    std::vector<Resource> resources;
  };

  std::string gpu;
  int warp_slots = 0;
  std::vector<Kernel> kernels;
};

struct DivergencePicture {
  /// Successive requests with the same active lanes.
  struct Row {
    std::uint64_t first = 0;  ///< From 1.
    std::uint64_t requests = 0;
    std::optional<Mask> lanes;  ///< Nothing in the row that stands for those left out.
  };

  std::string access;  ///< Such as "global load in row_per_thread".
  std::string warp;
  std::vector<Row> rows;
  std::uint64_t all_requests = 0;  ///< Of all warps.
  double mean_lanes = 0;           ///< Over those.
};

/// Where a GPU keeps data, from the nearest place to the farthest.
struct HierarchyPicture {
  struct Level {
    std::string name;
    std::string users;        ///< Such as "split among blocks".
    std::uint64_t bytes = 0;  ///< In one multiprocessor if `in_each`, and otherwise in all.
    bool in_each = false;
    double gb_per_s = 0;            ///< Over the whole GPU.
    std::optional<double> wait_ns;  ///< For one load, if the profile has measured it.
  };

  std::string gpu;
  int multiprocessors = 0;
  std::vector<Level> levels;
};

using LessonPicture =
    std::variant<RooflinePicture, OccupancyPicture, DivergencePicture, HierarchyPicture>;

}  // namespace warplab
