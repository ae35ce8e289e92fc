#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "authoring/example_figures.hpp"
#include "reading/lesson_text.hpp"

namespace warplab::cli {

/// Turns a lesson's text, or a part of it, into text for the terminal.
class LessonPage {
 public:
  /// `file` is the text's, from which its links start.
  LessonPage(const std::filesystem::path& root, std::filesystem::path file);

  /// Unless `unfolded`, a note stands in for whatever is folded away.
  /// `preface` is plain text, and goes under the title.
  std::string text(std::string_view source, bool unfolded = true, const std::string& preface = {});

  /// Throws an Error if the simulator cannot tell.
  double figure(const std::filesystem::path& example, const FigureName& name);

  /// Markdown for a picture of the costliest request, or for why there is none.
  std::string picture(const std::filesystem::path& example, const FigureName& name);

 private:
  std::string picture(const PictureDirective& directive);
  [[nodiscard]] std::string way_to(const std::string& target) const;

  std::filesystem::path root_;
  std::filesystem::path file_;
  ExampleFigures figures_;
};

}  // namespace warplab::cli
