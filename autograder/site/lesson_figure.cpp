#include "site/lesson_figure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/text.hpp"
#include "reading/picture_words.hpp"
#include "report/html.hpp"
#include "site/svg.hpp"

namespace warplab {
namespace {

struct Drawing {
  std::string kind;
  svg::Picture picture{};
  std::string words{};  ///< For those who cannot see it.
  std::vector<std::string> legend{};
};

/// Each name goes right or left of its point, as far down as it must to be clear of the others. A
/// narrow screen shows only the letter before it.
std::string named_points(const RooflinePicture& picture, const RooflineAxes& axes) {
  constexpr double line_height = 14;
  constexpr double letter_width = 1.1;
  constexpr double gap = 2;
  struct Place {
    double left = 0;
    double right = 0;
    double y = 0;
  };
  std::vector<Place> taken;
  for (const RooflinePicture::Point& point : picture.points) {
    const double x = axes.across.at(point.intensity);
    taken.push_back({x - gap / 2, x + gap / 2, axes.y_of(picture.height_of(point))});
  }
  const auto is_clear = [&](const Place& name) {
    return std::ranges::none_of(taken, [&](const Place& other) {
      return std::abs(other.y - name.y) < line_height && other.left < name.right &&
             name.left < other.right;
    });
  };
  std::string leaders;
  std::string marks;
  for (std::size_t at = 0; at < picture.points.size(); ++at) {
    const RooflinePicture::Point& point = picture.points[at];
    const double x = taken[at].left + gap / 2;
    const double y = taken[at].y;
    const double width = letter_width * static_cast<double>(point.kernel.size() + 2);
    std::optional<Place> name;
    for (int step = 0; !name; ++step) {
      const double lowered = y + step * line_height / 2;
      const Place after{x + gap, x + gap + width, lowered};
      const Place before{x - gap - width, x - gap, lowered};
      const bool fits_before = before.left > axes.across.from;
      if (is_clear(after) && (after.right < 100 || !fits_before)) {
        name = after;
      } else if (is_clear(before) && fits_before) {
        name = before;
      }
    }
    taken.push_back(*name);
    const bool is_after = name->left > x;
    const double near = is_after ? name->left : name->right;
    if (name->y != y) leaders += svg::line("leader", x, y, near, name->y);
    marks += svg::dot(point.gflops ? "point" : "point guessed", x, y) +
             svg::label(is_after ? "value tag" : "value tag before", near, name->y,
                        std::string{letter_for(at)}, {.aside = point.kernel});
  }
  return leaders + marks;
}

Drawing site_drawing(const RooflinePicture& picture) {
  constexpr double left = 11;
  constexpr double right = 97;
  constexpr int top = 26;
  constexpr int bottom = 286;
  const RooflineAxes axes(picture, left, right, bottom, top);
  std::string shapes =
      svg::label("value aside", 0, 8, "TFLOP/s") +
      svg::label("value aside before", right, bottom + 32, "FLOP for each byte loaded");
  for (const double tick : axes.across.ticks(10)) {
    const double x = axes.across.at(tick);
    shapes += svg::line("grid", x, top, x, bottom) +
              svg::label("number", x, bottom + 12, tick_text(tick));
  }
  for (const double tick : axes.up.ticks(10)) {
    const double y = axes.up.at(tick);
    shapes +=
        svg::line("grid", left, y, right, y) + svg::label("heading", left - 1, y, tick_text(tick));
  }
  const double ridge = axes.across.at(picture.ridge());
  const double peak = axes.y_of(picture.roofs.gflops);
  const double start = axes.y_of(picture.roof_at(axes.across.value_at(left)));
  shapes +=
      svg::line("roof", left, start, ridge, peak) + svg::line("roof", ridge, peak, right, peak);

  Drawing drawing{"roofline", {shapes + named_points(picture, axes), bottom + 42}};
  for (const RooflinePicture::Point& point : picture.points) {
    drawing.legend.push_back(fmt::format("{} is {}: {}", letter_for(drawing.legend.size()),
                                         point.kernel, point_text(point)));
    drawing.words += drawing.legend.back() + ". ";
  }
  return drawing;
}

Drawing site_drawing(const OccupancyPicture& picture) {
  constexpr int slot_height = 22;
  constexpr int line_height = 17;
  constexpr double inset = 0.12;
  const double pitch = 100.0 / picture.warp_slots;
  Drawing drawing{"occupancy"};
  std::string& shapes = drawing.picture.shapes;
  int& y = drawing.picture.height;
  for (const OccupancyPicture::Kernel& kernel : picture.kernels) {
    if (y != 0) y += line_height;
    const std::string filled = slots_text(kernel, picture.warp_slots);
    shapes +=
        svg::label("name", 0, y + 8, kernel.name) + svg::label("value aside", 0, y + 25, filled);
    drawing.words += fmt::format("{}: {}. ", kernel.name, filled);
    y += 36;
    for (int slot = 0; slot < picture.warp_slots; ++slot) {
      const int block = slot / kernel.warps_each;
      shapes += svg::box(block < kernel.blocks ? fmt::format("warp{}", block % 2) : "idle",
                         slot * pitch + inset, pitch - 2 * inset, y, slot_height);
    }
    y += slot_height + 4;
    for (const OccupancyPicture::Resource& resource : kernel.resources) {
      const char* style = resource.room == kernel.blocks ? "value limiting" : "value";
      const std::string use = use_text(resource);
      const std::string room = room_text(resource, kernel);
      shapes += svg::label(style, 0, y + 9, use) + svg::label(style, 56, y + 9, room);
      drawing.words += fmt::format("{}, {}. ", use, room);
      y += line_height;
    }
  }
  return drawing;
}

Drawing site_drawing(const DivergencePicture& picture) {
  constexpr double left = 21;
  constexpr double pitch = 1.9;
  constexpr double inset = 0.12;
  constexpr double right = left + pitch * warp_size;
  constexpr int least_height = 15;
  constexpr int spare_height = 160;  // Shared out by requests, so that a long run looks long.
  const std::uint64_t requests = picture.rows.back().first + picture.rows.back().requests - 1;
  Drawing drawing{"divergence"};
  std::string& shapes = drawing.picture.shapes;
  shapes =
      svg::label("heading", left - 1.5, 7, "requests") + svg::label("heading", 100, 7, "active");
  for (const int lane : {0, 8, 16, 24, 31})
    shapes += svg::label("number", left + (lane + 0.5) * pitch, 7, std::to_string(lane));
  int y = 16;
  for (const DivergencePicture::Row& row : picture.rows) {
    const int row_height =
        least_height + static_cast<int>(spare_height * (row.requests - 1) / requests);
    const double middle = y + (row_height - 2) / 2.0;
    shapes += svg::label("heading", left - 1.5, middle, requests_text(row));
    if (row.lanes) {
      for (int lane = 0; lane < warp_size; ++lane) {
        shapes += svg::box(has_lane(*row.lanes, lane) ? "served" : "idle",
                           left + lane * pitch + inset, pitch - 2 * inset, y, row_height - 2);
      }
      const int active = std::popcount(*row.lanes);
      shapes += svg::label("heading", 100, middle, std::to_string(active));
      if (row.requests > 1)
        shapes += svg::label("value aside", right + 1, middle, "\u00d7" + grouped(row.requests));
      drawing.words +=
          fmt::format("{} with {}. ", counted(static_cast<double>(row.requests), "request"),
                      counted(active, "lane"));
    } else {
      shapes += svg::label("number", (left + right) / 2, middle, "not shown");
    }
    y += row_height;
  }
  drawing.picture.height = y;
  return drawing;
}

/// The nearer a memory is, the smaller its box, and the wider the way from it.
Drawing site_drawing(const HierarchyPicture& picture) {
  constexpr int level_height = 46;
  constexpr int way_height = 20;
  constexpr int top = 26;
  Drawing drawing{"hierarchy"};
  std::string ways;
  std::string boxes;
  int y = top;
  int end_of_multiprocessor = top;
  double width = 80;
  for (const HierarchyPicture::Level& level : picture.levels) {
    if (y != top) {
      const double way = 1.2 * level.gb_per_s / picture.levels.back().gb_per_s;
      ways += svg::box("served", 50 - way / 2, way, y - way_height, way_height);
    }
    const std::string size = fmt::format("{}, {}", size_text(level), level.users);
    boxes += svg::box("level", 50 - width / 2, width, y, level_height) +
             svg::label("title", 50, y + 14, level.name) +
             svg::label("fact", 50, y + 32, size + "; " + speed_text(level));
    drawing.words += fmt::format("{}: {}; {}. ", level.name, size, speed_text(level));
    y += level_height + way_height;
    if (level.in_each) end_of_multiprocessor = y - way_height / 2;
    width = std::min(width + 6.5, 99.6);
  }
  const std::string each = fmt::format("In each of {} multiprocessors", picture.multiprocessors);
  drawing.picture = {svg::box("idle", 4, 92, 1, end_of_multiprocessor - 1) +
                         svg::label("fact aside", 50, 13, each) + ways + boxes,
                     y - way_height + 1};
  return drawing;
}

}  // namespace

std::string lesson_figure(const LessonPicture& picture) {
  const Drawing drawing = std::visit([](const auto& own) { return site_drawing(own); }, picture);
  return render_html("site/figure.html",
                     {{"kind", drawing.kind},
                      {"title", title_of(picture)},
                      {"picture", svg::values(drawing.picture, trimmed(drawing.words))},
                      {"legend", drawing.legend},
                      {"caption", caption_of(picture)}});
}

}  // namespace warplab
