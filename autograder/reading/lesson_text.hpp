#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "markdown/tree.hpp"
#include "model/cost.hpp"

/// What lesson.md holds besides Markdown. docs/writing-a-lesson.md defines it. Lines count from 1.
namespace warplab {

enum class Measure : std::uint8_t {
  each,      ///< The cost for each request.
  requests,  ///< How many requests there were.
  total,     ///< The cost of all of them.
};

/// `SNIPPET SPACE OP [#N] [requests|total]`: some accesses of example.cu, and what to say of them.
struct FigureName {
  std::string snippet;
  Space space = Space::global;
  Operation operation = Operation::load;
  int nth = 0;  ///< Only the Nth line with such an access; 0 for all of them.
  Measure measure = Measure::each;

  /// As a lesson writes it.
  [[nodiscard]] std::string text() const;

  /// "sector", "wavefront" or "request".
  [[nodiscard]] std::string_view unit() const;
};

/// `3.9 wavefronts<!-- max_tree shared load -->`.
struct HeldNumber {
  int line = 0;
  double value = 0;
  FigureName figure;
};

/// The directive `snippet FILE NAME`.
struct SnippetDirective {
  int line = 0;
  std::filesystem::path file;  ///< From the course's root.
  std::string name;
};

/// The directive `lanes FILE SNIPPET SPACE OP [#N]`.
struct LanesDirective {
  int line = 0;
  std::filesystem::path file;  ///< From the course's root.
  FigureName figure;
};

/// The directive `shares lessons/NN-name KERNEL...`, or `shares solutions/tuned/NN-name.cu
/// OTHER...`.
struct SharesDirective {
  int line = 0;
  std::string lesson;                ///< "NN-name".
  std::vector<std::string> kernels;  ///< With none, the chart is of the exercise's answers.

  /// The chart is of the tuned solution and its steps, and `kernels` names other answers to show.
  bool tuned = false;
};

enum class PictureKind : std::uint8_t { roofline, occupancy, divergence, hierarchy };

/// The directives `roofline FILE KERNEL...`, `occupancy FILE KERNEL...`, `divergence FILE SNIPPET
/// SPACE OP [#N]` and `hierarchy`.
struct PictureDirective {
  int line = 0;
  PictureKind kind = PictureKind::roofline;
  std::filesystem::path file{};  ///< From the course's root.
  std::vector<std::string> kernels{};
  FigureName access{};
};

/// A question under "Predict". Its parts are Markdown, with their directives still in them.
struct Question {
  int line = 0;
  std::string text;  ///< Without its number.
  std::string explanation;
  std::optional<HeldNumber> answer;  ///< The first held number of the explanation.
};

/// Something in the text that breaks the format's rules.
struct TextFault {
  int line = 0;
  std::string message;
};

struct LessonText {
  std::vector<HeldNumber> held;
  std::vector<SnippetDirective> snippets;
  std::vector<LanesDirective> lanes;
  std::vector<SharesDirective> shares;
  std::vector<PictureDirective> pictures;
  std::vector<Question> questions;
  std::vector<TextFault> faults;  ///< Counts that are not held, and what could not be parsed.
};

LessonText parse_lesson_text(std::string_view source);

/// What to put in the place of each directive.
struct Resolver {
  std::function<markdown::Node(const SnippetDirective&)> snippet;
  std::function<markdown::Node(const LanesDirective&)> lanes;
  std::function<markdown::Node(const SharesDirective&)> shares;
  std::function<markdown::Node(const PictureDirective&)> picture;
  std::function<markdown::Node(const TextFault&)> malformed;
};

/// The text as a tree, with its directives replaced.
markdown::Node lesson_tree(std::string_view source, const Resolver& resolver);

}  // namespace warplab
