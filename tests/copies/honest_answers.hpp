#pragma once

#include <map>
#include <random>
#include <regex>
#include <string>
#include <vector>

#include "model/file.hpp"
#include "model/text.hpp"

namespace warplab::made_class {

/// Only its raw numbers are used, since the standard fixes those, and not the distributions.
using Random = std::mt19937;

inline std::string replaced(const std::string& text, const std::string& pattern,
                            const std::string& with) {
  return std::regex_replace(text, std::regex(pattern), with);
}

/// The texts between lines of `--`.
inline std::vector<std::string> alternatives_in(const std::vector<std::string>& lines) {
  std::vector<std::string> texts(1);
  for (const std::string& line : lines) {
    if (line == "--") {
      texts.emplace_back();
    } else {
      texts.back() += line + '\n';
    }
  }
  for (std::string& text : texts) text.pop_back();
  return texts;
}

/// Composes answers from the independent choices in a `.choices` file:
///
///     == name   starts a choice, whose alternatives lie between lines of `--`. A student makes it
///               once, and takes the k-th with a weight of 1/k, so the first is the commonest
///     $name$    what the student took there
///     `a@b`     one of these, evenly
///     \n \s     a line break and a space
class Choices {
 public:
  explicit Choices(const std::filesystem::path& file) {
    std::map<std::string, std::vector<std::string>> lines;
    std::string name;
    for (const std::string& line : split(trimmed(read_file(file)), '\n')) {
      if (line.starts_with("== ")) {
        name = line.substr(3);
      } else {
        lines[name].push_back(line);
      }
    }
    for (const auto& [choice, own] : lines) choices_[choice] = alternatives_in(own);
  }

  std::string answer(Random& random) const {
    std::map<std::string, std::string> taken;
    return filled("$answer$\n", taken, random);
  }

 private:
  static const std::string& skewed(const std::vector<std::string>& texts, Random& random) {
    for (;;) {
      const std::size_t at = random() % texts.size();
      if (random() % (at + 1) == 0) return texts[at];
    }
  }

  std::string filled(std::string_view text, std::map<std::string, std::string>& taken,
                     Random& random) const {
    std::string out;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\\') {
        out += text[++at] == 'n' ? '\n' : ' ';
      } else if (text[at] != '$' && text[at] != '`') {
        out += text[at];
      } else {
        const std::size_t end = text.find(text[at], at + 1);
        const std::string inside(text.substr(at + 1, end - at - 1));
        at = end;
        if (text[end] == '`') {
          const std::vector<std::string> texts = split(inside, '@');
          out += filled(texts[random() % texts.size()], taken, random);
          continue;
        }
        if (!taken.contains(inside))
          taken.emplace(inside, filled(skewed(choices_.at(inside), random), taken, random));
        out += taken.at(inside);
      }
    }
    return out;
  }

  std::map<std::string, std::vector<std::string>> choices_;
};

/// Those that are written out in LESSON.answers, if there is such a file, and composed ones.
inline std::vector<std::string> honest_answers(const std::filesystem::path& folder,
                                               const std::string& lesson, std::size_t count,
                                               Random& random) {
  std::vector<std::string> answers;
  if (const auto file = folder / (lesson + ".answers"); std::filesystem::exists(file))
    answers = alternatives_in(split(read_file(file), '\n'));
  const Choices choices(folder / (lesson + ".choices"));
  while (answers.size() < count) {
    const std::string answer = choices.answer(random);
    answers.push_back(random() % 2 == 0 ? answer : replaced(answer, R"(\+\+(\w+))", "$1++"));
  }
  return answers;
}

}  // namespace warplab::made_class
