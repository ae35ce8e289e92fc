#include "explain/launch/launches.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "buffers_text.hpp"
#include "explain/launch/code_text.hpp"
#include "model/error.hpp"
#include "model/generated.hpp"
#include "model/text.hpp"
#include "process/shell_word.hpp"

namespace warplab {
namespace {

/// `float in[64][32] = i`.
struct BufferDeclaration : Declared {
  std::vector<std::string> sizes{};  ///< The first is empty if a list gives it.
  std::string contents = "random";

  /// Braces hold the whole buffer's values, as in C, unless they speak of one element's place.
  [[nodiscard]] bool has_list() const {
    const auto mentions = [&](const char* word) { return has_word(bare_code(contents), word); };
    return contents.starts_with('{') && !mentions("i") && !mentions("row") && !mentions("column");
  }
};

std::string from_file(std::string_view file) {
  return fmt::format("\n#line 1 \"{}\"\n", file);
}

std::string from_own_file(std::string_view name) {
  return from_file(fmt::format("{}{}", generated_folder, name));
}

/// A stray bracket would be blamed on whatever follows the argument.
void require_paired_brackets(const TypedArgument& argument) {
  const std::string code = '(' + bare_code(argument.text) + "\n)";
  if (closing_bracket(code, 0) != code.size() - 1)
    argument.refuse("its brackets or quotes do not pair up");
}

BufferDeclaration read_buffer(const TypedArgument& argument) {
  const std::string code = bare_code(argument.text);
  std::size_t at = std::min(code.find_first_of("[="), code.size());
  BufferDeclaration buffer{split_declaration(code.substr(0, at))};
  while (at < code.size() && code[at] == '[') {
    const std::size_t end = closing_bracket(code, at);
    buffer.sizes.emplace_back(trimmed(argument.text.substr(at + 1, end - at - 1)));
    at = std::min(code.find_first_not_of(" \t\n", end + 1), code.size());
  }
  if (buffer.type.empty() || buffer.name.empty() || buffer.sizes.empty()) {
    argument.refuse(
        "write a type, a name and a size, like 'float in[1000]' or 'int total[1] = 0'. A plain "
        "number goes into the launch itself");
  }
  std::string_view rest = trimmed(std::string_view(argument.text).substr(at));
  if (rest.ends_with(';')) rest.remove_suffix(1);
  if (rest.starts_with('=')) buffer.contents = trimmed(rest.substr(1));
  if ((!rest.empty() && !rest.starts_with('=')) || buffer.contents.empty()) {
    argument.refuse(
        "after the size may come `= random`, `= zeros`, `= uninitialized`, a list in braces, or an "
        "expression such as `= 2 * i`. Each buffer needs a --buffer of its own");
  }
  if (std::count(buffer.sizes.begin() + (buffer.has_list() ? 1 : 0), buffer.sizes.end(), "") != 0)
    argument.refuse("its size is missing");
  return buffer;
}

std::string formula_of(const BufferDeclaration& buffer) {
  const std::string& text = buffer.contents;
  if (text == "index") return "i";
  if (!text.starts_with('{') || !text.ends_with('}')) return text;
  const std::string fields = text.substr(1, text.size() - 2);
  if (fields.find('{') != std::string::npos) return "warplab_type_" + buffer.name + text;
  return fmt::format("warplab::element_with<warplab_type_{}>({})", buffer.name, fields);
}

/// Here and below, {0} is a buffer's name, and every other name has our prefix, since the user's
/// names and macros are in scope.
std::string filling_code(const BufferDeclaration& buffer, std::size_t seed) {
  const std::string& contents = buffer.contents;
  if (contents == "uninitialized" || contents == "uninitialised") return "";
  if (contents == "zeros" || contents == "0")
    return fmt::format("warplab_buffer_{}.clear();", buffer.name);
  if (buffer.has_list()) {
    return fmt::format("warplab_buffer_{0}.fill_from(warplab_list_{0}, sizeof warplab_list_{0});",
                       buffer.name);
  }
  if (contents == "random") {
    return fmt::format(
        R"(static_assert(warplab::is_made_of_numbers<warplab_type_{0}>(), "{2}");
           warplab_buffer_{0}.fill_at_random({1});)",
        buffer.name, seed,
        buffer.type.ends_with('*')
            ? "this is an array of pointers. Leave out the star, or say what they point to after "
              "'='"
            : "there are no random values of this type. Add '= zeros', or '=' and an expression");
  }
  return fmt::format(
      R"(const auto warplab_value_{0} = [&](int i, {1}) {{ return {2}
         ; }};
         static_assert(warplab::can_hold<warplab_type_{0}, decltype(warplab_value_{0}(0, 0, 0))>,
                       "what follows '=' is neither a number nor of the buffer's type");
         warplab_buffer_{0}.fill(warplab_value_{0});)",
      buffer.name, buffer.sizes.size() > 1 ? "int row, int column" : "int, int",
      formula_of(buffer));
}

std::string buffer_code(BufferDeclaration buffer, std::size_t seed) {
  std::string code =
      fmt::format("using warplab_type_{} = std::remove_cv_t<{}>;\n", buffer.name, buffer.type);
  if (buffer.has_list()) {
    std::string inner;
    for (std::size_t at = 1; at < buffer.sizes.size(); ++at) inner += '[' + buffer.sizes[at] + ']';
    code += fmt::format("const warplab_type_{} warplab_list_{}[]{} = {}\n;", buffer.name,
                        buffer.name, inner, buffer.contents);
    if (buffer.sizes.front().empty())
      buffer.sizes.front() = fmt::format("std::extent_v<decltype(warplab_list_{})>", buffer.name);
  }
  return code +
         fmt::format(
             R"(warplab::Buffer<warplab_type_{0}> warplab_buffer_{0}("{0}", {{(double)({1})}});
                       {2}
                       {3}* {0} = warplab_buffer_{0}.device;)",
             buffer.name, fmt::join(buffer.sizes, "), (double)("), filling_code(buffer, seed),
             buffer.type);
}

std::string call_code(const TypedArgument& call) {
  // A kernel's bare name is a statement too, which does nothing.
  if (call.text.find_first_of("({=") == std::string::npos)
    call.refuse("write a whole call, like 'scale<<<4, 256>>>(in, out, 1000)'");
  return call.text + "\n; warplab::wait_or_stop();";
}

std::string printing_code(const TypedArgument& print, const std::vector<std::string>& buffers) {
  static const std::regex form(R"((\w+)(?::([1-9]\d{0,8}))?)");
  std::smatch match;
  if (print.text.size() > 200 || !std::regex_match(print.text, match, form))
    print.refuse("write a buffer's name, like `out`, or `out:100` for its first 100 elements");
  if (std::ranges::count(buffers, match.str(1)) == 0)
    print.refuse(fmt::format("no --buffer is called `{}`", match.str(1)));
  return fmt::format("warplab_buffer_{}.print({});", match.str(1),
                     match[2].matched ? match.str(2) : "8");
}

/// A template's file has no need of these headers, though a buffer for it has.
std::string includes_for(const std::string& type) {
  std::string includes;
  for (const std::string& word : words_in(type)) {
    if (word == "half" || word == "half2" || word.starts_with("__half"))
      includes += "#include <cuda_fp16.h>\n";
    if (word.find("nv_bfloat16") != std::string::npos) includes += "#include <cuda_bf16.h>\n";
  }
  return includes;
}

}  // namespace

std::string TypedArgument::quoted() const {
  return fmt::format("{} {}", flag, shell_word(text));
}

void TypedArgument::refuse(std::string_view reason) const {
  throw Error("{}: {}", quoted(), reason);
}

std::vector<TypedArgument> arguments_of(const Launches& launches) {
  std::vector<TypedArgument> arguments;
  const auto add = [&](std::string_view flag, const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      arguments.push_back(
          {flag, text, fmt::format("{}argument-{}.txt", generated_folder, arguments.size())});
    }
  };
  add("--buffer", launches.buffers);
  add("--launch", launches.calls);
  add("--print", launches.printed);
  return arguments;
}

GivenMain main_for(const Launches& launches) {
  std::string before = from_own_file("buffers.cuh") + std::string(buffers_text);
  std::vector<std::string> names;
  std::string making;
  std::string calling;
  std::string fetching = from_own_file("main");
  std::string printing;
  for (const TypedArgument& argument : arguments_of(launches)) {
    require_paired_brackets(argument);
    if (argument.flag == "--buffer") {
      const BufferDeclaration buffer = read_buffer(argument);
      if (std::ranges::count(names, buffer.name) != 0)
        argument.refuse(fmt::format("another --buffer is called `{}` too", buffer.name));
      names.push_back(buffer.name);
      before += includes_for(buffer.type);
      making += from_file(argument.file) + buffer_code(buffer, names.size());
      fetching += fmt::format("warplab_buffer_{}.fetch();", buffer.name);
    } else if (argument.flag == "--launch") {
      // Each is in a scope within the last, so it may use what that declares, or declare it anew.
      calling += from_file(argument.file) + '{' + call_code(argument);
    } else {
      printing += from_file(argument.file) + printing_code(argument, names);
    }
  }
  return {before, fmt::format("{0}extern \"C\" int __wrap_main() {{{1}{0}warplab::wait_or_stop();"
                              "{2}{3}{4}{5}{0}return 0; }}\n",
                              from_own_file("main"), making, calling,
                              std::string(launches.calls.size(), '}'), fetching, printing)};
}

}  // namespace warplab
