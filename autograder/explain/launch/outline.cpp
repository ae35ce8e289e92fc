#include "explain/launch/outline.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "model/file.hpp"
#include "model/text.hpp"
#include "process/shell_word.hpp"

namespace warplab {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const char letter : text) {
    const bool blank = static_cast<unsigned char>(letter) <= ' ';
    if (!blank || !line.ends_with(' ')) line += blank ? ' ' : letter;
  }
  return line;
}

/// The parameters after the `(` or `<` that `text` starts with, less their defaults.
std::vector<Declared> parameter_list(std::string_view text) {
  std::vector<Declared> list;
  std::string piece;
  int depth = 0;
  for (const char letter : text.substr(1)) {
    if (letter == '(' || letter == '<' || letter == '{') ++depth;
    if (letter == ')' || letter == '>' || letter == '}') --depth;
    if (depth > 0 || (depth == 0 && letter != ',')) {
      piece += letter;
      continue;
    }
    piece = on_one_line(piece.substr(0, piece.find('=')));
    Declared one = split_declaration(piece.substr(0, piece.find('[')));
    if (one.type.empty()) std::swap(one.type, one.name);
    if (piece.find('[') != nowhere) one.type += '*';
    if (!one.type.empty() && one.type != "void") list.push_back(one);
    if (depth < 0) break;
    piece.clear();
  }
  return list;
}

/// `head` is all that stands before a body, and `place` is where it starts.
std::optional<Launchable> launchable_from(std::string_view head, std::string_view body,
                                          SourceLine place) {
  const bool is_kernel = has_word(head, "__global__");
  if (!is_kernel && body.find("<<<") == nowhere) return std::nullopt;
  for (std::size_t open = head.find('('); open != nowhere;
       open = head.find('(', closing_bracket(head, open))) {
    const std::string name = split_declaration(head.substr(0, open)).name;
    if (name.empty() || name.starts_with("__")) continue;  // Such as __launch_bounds__.
    place.line += static_cast<int>(std::ranges::count(head.substr(0, open), '\n'));
    const bool is_template = has_word(head, "template") && head.find('<') < open;
    return Launchable{
        name,
        place,
        is_kernel,
        has_word(body, "extern"),
        is_template ? parameter_list(head.substr(head.find('<'))) : std::vector<Declared>(),
        parameter_list(head.substr(open))};
  }
  return std::nullopt;
}

void add_launchables(const std::filesystem::path& file, std::vector<Launchable>& found) {
  const std::string text = bare_code(read_file(file));
  const std::string_view code = text;
  std::vector<std::string> scopes{""};  // What a name there is written with, such as "blas::".
  SourceLine place{std::filesystem::absolute(file).lexically_normal(), 1};
  for (std::size_t start = 0, end = 0; (end = code.find_first_of(";{}", start)) != nowhere;) {
    const std::string_view head = code.substr(start, end - start);
    const std::vector<std::string> words = words_in(head);
    if (code[end] == '}' && scopes.size() > 1) {
      scopes.pop_back();
    } else if (code[end] == '{' && (has_word(head, "namespace") || trimmed(head) == "extern")) {
      scopes.push_back(scopes.back());
      for (auto word = std::ranges::find(words, "namespace"); word != words.end(); ++word)
        scopes.back() += *word == "namespace" ? "" : *word + "::";
    } else if (code[end] == '{') {
      const std::size_t open = std::exchange(end, closing_bracket(code, end));
      if (end == nowhere) return;
      if (const auto one = launchable_from(head, code.substr(open, end - open), place)) {
        found.push_back(*one);
        found.back().name.insert(0, scopes.back());
      }
    }
    place.line += static_cast<int>(std::ranges::count(code.substr(start, end - start), '\n'));
    start = end + 1;
  }
}

/// Without qualifiers and stars, and with `float` for a template's type.
std::string plain_type(const std::string& type, const std::vector<Declared>& template_parameters) {
  static const std::set<std::string> qualifiers{"const", "volatile", "__restrict__", "__restrict",
                                                "__grid_constant__"};
  std::string spaced = type;
  std::ranges::replace_if(
      spaced, [](char letter) { return letter == '*' || letter == '&'; }, ' ');
  std::vector<std::string> kept;
  for (const std::string& word : split(spaced, ' ')) {
    if (word.empty() || qualifiers.contains(word)) continue;
    const bool generic = std::ranges::count(template_parameters, word, &Declared::name) != 0;
    kept.push_back(generic || word == "void" ? "float" : word);
  }
  return fmt::format("{}", fmt::join(kept, " "));
}

bool is_whole_number(const Declared& parameter) {
  const auto is_whole = [](const std::string& word) {
    return word == "int" || word == "unsigned" || word == "long" || word == "short" ||
           word == "size_t" || (word.ends_with("_t") && word.find("int") != nowhere);
  };
  return parameter.type.find('*') == nowhere &&
         std::ranges::any_of(words_in(parameter.type), is_whole);
}

std::string listed(const std::vector<Declared>& parameters) {
  std::vector<std::string> texts;
  texts.reserve(parameters.size());
  for (const auto& [type, name] : parameters)
    texts.push_back(name.empty() ? type : fmt::format("{} {}", type, name));
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace

std::string Launchable::signature() const {
  return fmt::format("{}{}({})", name,
                     template_parameters.empty() ? "" : '<' + listed(template_parameters) + '>',
                     listed(parameters));
}

std::vector<std::string> Launchable::example_flags() const {
  // Sizes are often multiplied, as rows and columns are, and must still fit 1,024 elements.
  const auto sizes = std::ranges::count_if(parameters, is_whole_number);
  const char* const size = sizes == 1 ? "1024" : sizes == 2 ? "32" : "8";
  std::vector<std::string> flags{""};
  std::vector<std::string> arguments;
  for (const Declared& parameter : parameters) {
    const std::string type = plain_type(parameter.type, template_parameters);
    if (parameter.type.find('*') != nowhere) {
      arguments.push_back(parameter.name.empty() ? fmt::format("data{}", flags.size())
                                                 : parameter.name);
      flags.push_back("--buffer " + shell_word(fmt::format("{} {}[1024]", type, arguments.back())));
    } else if (is_whole_number(parameter)) {
      arguments.emplace_back(size);
    } else {
      arguments.push_back(type == "float" || type == "double" ? "1.0f" : "{}");
    }
  }
  std::vector<std::string> instance;
  instance.reserve(template_parameters.size());
  for (const auto& [type, unused] : template_parameters)
    instance.emplace_back(type == "typename" || type == "class" ? "float"
                          : type == "bool"                      ? "true"
                                                                : "256");
  const char* const grid = has_dynamic_shared ? "<<<4, 256, 4096>>>" : "<<<4, 256>>>";
  flags.front() =
      "--launch " +
      shell_word(fmt::format("{}{}{}({})", name,
                             instance.empty() ? "" : fmt::format("<{}>", fmt::join(instance, ", ")),
                             is_kernel ? grid : "", fmt::join(arguments, ", ")));
  return flags;
}

std::vector<Launchable> launchables_in(const std::vector<std::filesystem::path>& files) {
  std::vector<Launchable> found;
  for (const std::filesystem::path& file : files) add_launchables(file, found);
  std::erase_if(found, [](const Launchable& one) { return one.name == "main"; });
  return found;
}

}  // namespace warplab
