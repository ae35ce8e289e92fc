#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "copies/honest_answers.hpp"
#include "likeness/lexer.hpp"

/// What students do to a file that they have copied. Each keeps it compiling.
namespace warplab::made_class {

using Disguise = std::string (*)(const std::string&);

inline std::string without_comments(const std::string& source) {
  return replaced(source, R"( *//.*|/\*.*\*/)", "");
}

/// Every name that the file itself makes up.
inline std::string renamed(const std::string& source) {
  static const std::set<std::string_view> kept{"sum", "copy_floats", "algorithm", "cstdio",
                                               "printf"};
  static constexpr std::array words{"my", "cur", "tmp", "the", "loc", "num", "val"};
  std::map<std::string_view, std::string> names;
  std::string out;
  const char* done = source.data();
  const std::vector<likeness::Token> tokens = likeness::tokens_of(source);
  std::set<std::string_view> members;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at - 1].text == "." || tokens[at - 1].text == "::") members.insert(tokens[at].text);
  }
  for (const auto& [kind, text] : tokens) {
    if (kind != likeness::Token::name || likeness::is_fixed_name(text) || kept.contains(text) ||
        members.contains(text))
      continue;
    const std::size_t count = names.size();
    names.try_emplace(text, fmt::format("{}{}{}", words.at(count % words.size()),
                                        static_cast<char>('A' + count % 26), count / 26));
    out.append(done, text.data()).append(names.at(text));
    done = text.data() + text.size();
  }
  return out + done;
}

inline std::string reformatted(const std::string& source) {
  std::string text = replaced(source, R"(\n( *)((?:if|for) \([^{}\n]*?\)) (\w[^{};\n]*;)(?=\n))",
                              "\n$1$2 {\n$1  $3\n$1}");
  text = replaced(text, R"(\n( *)(.*\)) \{(?=\n))", "\n$1$2\n$1{");
  return replaced(replaced(text, " ([*+/]) ", "$1"), "  ", "\t");
}

/// The host's function goes first, and the others are declared above it.
inline std::string functions_reordered(const std::string& source) {
  const std::size_t host = source.rfind("\nvoid ");
  const std::size_t kernel = source.rfind("\n__global__");
  if (source.find("template") != std::string::npos || source.find("namespace") != std::string::npos)
    return source;
  const std::string head = source.substr(kernel, source.find(" {", kernel) - kernel);
  return source.substr(0, kernel) + head + ";\n" + source.substr(host) +
         source.substr(kernel, host - kernel) + '\n';
}

inline std::string loops_as_while(const std::string& source) {
  return replaced(replaced(source, "#pragma unroll\n", ""),
                  R"(\n( +)for \(([^;\n]+); ([^;\n]+); ([^;\n]+)\) \{\n((?:\1 .*\n)+)\1\})",
                  "\n$1{\n$1$2;\n$1while ($3) {\n$5$1  $4;\n$1}\n$1}");
}

inline std::string steps_spelled_out(const std::string& source) {
  return replaced(replaced(source, R"(\+\+(\w+)|(\w+)\+\+)", "$1$2 += 1"), R"((\w+) \+= )",
                  "$1 = $1 + ");
}

inline std::string operands_swapped(const std::string& source) {
  const std::string text = replaced(source, R"((\(|; )([\w.]+) < ([\w.]+)(\)|;))", "$1$3 > $2$4");
  return replaced(replaced(text, R"(\(([\w.]+) == 0\))", "(0 == $1)"),
                  R"(([\[=+] ?)([\w.]+) \* ([\w.]+)(?=[ ;\]]))", "$1$3 * $2");
}

inline std::string with_dead_code(const std::string& source) {
  return replaced(source, R"(\n(__global__[^{;]*\{)\n)",
                  "\n$1\n  int unused = 7;\n  float spare = unused * 0.5f;\n"
                  "  if (spare < 0.0f) unused = unused - 1;\n");
}

inline std::string with_other_block_size(const std::string& source) {
  return source.find(" 256;") != std::string::npos ? replaced(source, " 256;", " 512;")
                                                   : replaced(source, " (512|1024|128);", " 256;");
}

inline std::string constants_as_macros(const std::string& source) {
  return replaced(source, R"(\n(?:static )?const(?:expr)? [\w ]+ (\w+) = (.*);)",
                  "\n#define $1 ($2)");
}

inline std::string with_other_types(const std::string& source) {
  const std::string text =
      replaced(source, R"(\n( +)const ((?:size_t|int|unsigned|uint4) ))", "\n$1$2");
  return replaced(text, R"(\n( +)(__shared__ )?uint32_t )", "\n$1$2unsigned int ");
}

inline std::string conditions_named(const std::string& source) {
  return replaced(source, R"(\n( +)if \(([^()\n]+)\) (\w[^{}\n;]*;)(?=\n(?! *else)))",
                  "\n$1{\n$1  bool wanted = $2;\n$1  if (wanted) $3\n$1}");
}

inline std::string branches_swapped(const std::string& source) {
  return replaced(
      source, R"(\n( +)if \((.*)\) \{\n((?:(?:\1 |#).*\n)+)\1\} else \{\n((?:(?:\1 |#).*\n)+)\1\})",
      "\n$1if (!($2)) {\n$4$1} else {\n$3$1}");
}

inline std::string shifts_for_divisions(const std::string& source) {
  const std::string text = replaced(source, R"(([\w.]+) / 32\b)", "($1 >> 5)");
  return replaced(replaced(text, R"(([\w.]+) % 32\b)", "($1 & 31)"), " /= 2", " >>= 1");
}

inline std::string with_other_casts(const std::string& source) {
  return replaced(replaced(source, R"(reinterpret_cast<([^>]+)>(\([^()]+\)))", "(($1)$2)"),
                  R"(size_t\{([\w.]+)\})", "(size_t)$1");
}

inline std::string declarations_split(const std::string& source) {
  return replaced(source, R"(\n( +)(?:const )?(size_t|uint32_t|unsigned|int) (\w+) = ([^,;\n]+);)",
                  "\n$1$2 $3;\n$1$3 = $4;");
}

inline std::string thread_index_named(const std::string& source) {
  const std::size_t body = source.find("{\n", source.rfind("__global__")) + 2;
  const std::size_t end = source.find("\n}", body);
  return source.substr(0, body) + "  const unsigned thread = threadIdx.x;\n" +
         replaced(source.substr(body, end - body), R"(threadIdx\.x)", "thread") +
         source.substr(end);
}

inline std::string helper_extracted(const std::string& source) {
  const std::string text = replaced(source, R"(\b([\w.]+) < n\b(?! [-+*/%]))", "is_inside($1, n)");
  if (text == source) return source;
  return replaced(text, "#include \"task.hpp\"\n",
                  "$&\n__device__ bool is_inside(size_t at, size_t n) {\n  return at < n;\n}\n");
}

inline std::string pointers_for_subscripts(const std::string& source) {
  return replaced(source, R"(([= ])(in|out)\[([^\[\]]+)\])", "$1*($2 + ($3))");
}

/// The first array in shared memory goes to the top of its function.
inline std::string declaration_moved(const std::string& source) {
  return replaced(source, R"((\n__global__.*\{\n)((?:(?: .*|#.*)?\n)+?)(  __shared__ .*\n))",
                  "$1$3$2");
}

inline std::string with_type_alias(const std::string& source) {
  return replaced(replaced(source, R"(([ (])size_t (\w+ =))", "$1Index $2"),
                  "#include \"task.hpp\"\n", "$&\ntypedef size_t Index;\n");
}

inline std::string constant_written_out(const std::string& source) {
  std::smatch constant;
  if (!std::regex_search(source, constant, std::regex(R"(\nconst(?:expr)? [\w ]+ (\w+) = (\d+);)")))
    return source;
  return replaced(constant.prefix().str() + constant.suffix().str(),
                  "\\b" + constant.str(1) + "\\b", constant.str(2));
}

inline std::string guards_as_conditionals(const std::string& source) {
  return replaced(source, R"(\n( +)if \(([^()\n]+)\) (\w+) \+= ([^;\n]+);(?=\n))",
                  "\n$1$3 += ($2) ? $4 : 0;");
}

inline std::string tests_negated(const std::string& source) {
  return replaced(replaced(source, R"(if \(([\w.]+) < ([\w.]+)\))", "if (!($1 >= $2))"),
                  R"(if \(([\w.]+) == 0\))", "if (!$1)");
}

inline std::string with_spare_parentheses(const std::string& source) {
  return replaced(source, R"(([\[=+] ?)([\w.]+ \* [\w.]+)(?= \+|[;\]]))", "$1($2)");
}

inline std::string sum_in_two_steps(const std::string& source) {
  return replaced(source, R"(\n( +)(\w+) \+= (\S+ \+ \S+) \+ (\S+ \+ \S+);)",
                  "\n$1$2 += $3;\n$1$2 += $4;");
}

inline std::string with_qualifiers(const std::string& source) {
  return replaced(replaced(source, R"((__global__.*?\w\*) (?!__restrict__))", "$1 __restrict__ "),
                  R"(\n__device__ (\w+ \w+\())", "\nstatic __device__ inline $1");
}

inline std::string with_error_check(const std::string& source) {
  return source.substr(0, source.rfind('}')) +
         "  cudaError_t status = cudaDeviceSynchronize();\n"
         "  if (status != cudaSuccess) printf(\"%s\", cudaGetErrorString(status));\n}\n";
}

inline std::string with_unused_function(const std::string& source) {
  return replaced(
      source, "#include \"task.hpp\"\n",
      "$&\nint round_up(int count, int unit) {\n  if (count % unit == 0) return count;\n"
      "  return count + unit - count % unit;\n}\n");
}

/// The method and its thresholds were fitted to copies with these,
inline const std::vector<Disguise> fitted_disguises{
    functions_reordered, loops_as_while,        steps_spelled_out,    operands_swapped,
    with_dead_code,      with_other_block_size, constants_as_macros,  with_other_types,
    conditions_named,    branches_swapped,      shifts_for_divisions, with_other_casts,
    declarations_split,  thread_index_named,    helper_extracted,     pointers_for_subscripts,
    declaration_moved,   with_type_alias};

/// and never to these. Keep it so, or the benchmark says nothing of a disguise that is new.
inline const std::vector<Disguise> unseen_disguises{
    constant_written_out, guards_as_conditionals, tests_negated,    with_spare_parentheses,
    sum_in_two_steps,     with_qualifiers,        with_error_check, with_unused_function};

/// Every copy loses its comments, and is renamed and reformatted. Before that, it gets `count` of
/// the disguises, of those that change it.
inline std::string disguised(std::string source, std::vector<Disguise> disguises, std::size_t count,
                             Random& random) {
  source = without_comments(source);
  while (count != 0 && !disguises.empty()) {
    const auto chosen = disguises.begin() + random() % disguises.size();
    const std::string changed = (*chosen)(source);
    disguises.erase(chosen);
    if (changed != source) --count;
    source = changed;
  }
  return reformatted(renamed(source));
}

}  // namespace warplab::made_class
