#include "authoring/text_faults.hpp"

#include <algorithm>

#include "authoring/lesson_pictures.hpp"
#include "model/error.hpp"
#include "model/file.hpp"
#include "model/text.hpp"
#include "reading/reply.hpp"

namespace warplab {
namespace {

constexpr std::size_t least_questions = 2;
constexpr std::size_t most_questions = 3;

void require_timed_kernels(const std::filesystem::path& example,
                           const std::vector<std::string>& kernels) {
  const std::string code = read_file(example);
  for (const std::string& kernel : kernels) {
    // A name may reach ladder::time through a table of steps.
    if (code.find("ladder::time") == std::string::npos ||
        code.find('"' + kernel + '"') == std::string::npos)
      throw Error("example.cu has no ladder::time(\"{}\", ...)", kernel);
  }
}

void require_other_answers(const std::filesystem::path& root, const SharesDirective& directive) {
  for (const std::string& other : directive.kernels) {
    if (!std::filesystem::exists(root / "solutions/other" / directive.lesson / (other + ".cu")))
      throw Error("solutions/other/{} has no {}.cu", directive.lesson, other);
  }
}

void require_right_value(const HeldNumber& number, double right) {
  if (!same_figure(number.value, right)) {
    throw Error("{} is {}, not {}", number.figure.text(), counted(right, number.figure.unit()),
                number.value);
  }
}

void require_answer(const Question& question) {
  if (!question.answer) throw Error("the question needs a <details> with a held number in it");
}

}  // namespace

std::vector<TextFault> text_faults(const Lesson& lesson, const LessonText& text,
                                   ExampleFigures& figures) {
  std::vector<TextFault> faults;
  const auto hold_each = [&](const auto& items, const auto& require) {
    for (const auto& item : items) {
      try {
        require(item);
      } catch (const Error& error) {
        faults.push_back({item.line, error.what()});
      }
    }
  };
  hold_each(text.pictures, [&](const PictureDirective& picture) {
    lesson_picture(picture, figures);
    if (picture.kind == PictureKind::roofline)
      require_timed_kernels(lesson.root / picture.file, picture.kernels);
  });
  // A text opts in to the other demands by holding a number.
  if (text.held.empty()) return faults;
  faults.insert(faults.end(), text.faults.begin(), text.faults.end());
  hold_each(text.held, [&](const HeldNumber& number) {
    require_right_value(number, figures.figure(lesson.folder() / "example.cu", number.figure));
  });
  hold_each(text.lanes, [&](const LanesDirective& lanes) {
    figures.costliest_request(lanes.file, lanes.figure);
  });
  hold_each(text.shares, [&](const SharesDirective& shares) {
    if (shares.tuned) return require_other_answers(lesson.root, shares);
    require_timed_kernels(lesson.root / "lessons" / shares.lesson / "example.cu", shares.kernels);
  });
  hold_each(text.questions, require_answer);
  if (text.questions.size() < least_questions || text.questions.size() > most_questions) {
    faults.push_back({0, fmt::format("\"## Predict\" needs {} or {} questions, and has {}",
                                     least_questions, most_questions, text.questions.size())});
  }
  std::ranges::stable_sort(faults, {}, &TextFault::line);
  return faults;
}

}  // namespace warplab
