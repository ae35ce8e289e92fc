#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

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
  const std::size_t end = source.find("\n}", source.rfind("\nvoid ")) + 1;
  return source.substr(0, end) +
         "  cudaError_t status = cudaDeviceSynchronize();\n"
         "  if (status != cudaSuccess) printf(\"%s\", cudaGetErrorString(status));\n" +
         source.substr(end);
}

inline std::string with_unused_function(const std::string& source) {
  return replaced(
      source, "#include \"task.hpp\"\n",
      "$&\nint round_up(int count, int unit) {\n  if (count % unit == 0) return count;\n"
      "  return count + unit - count % unit;\n}\n");
}

/// Neighbouring declarations change places, where the second does not use the first.
inline std::string declarations_swapped(const std::string& source) {
  static const std::regex declaration(
      R"( *(?:const(?:expr)? |__shared__ )?(?:size_t|uint32_t|unsigned int|unsigned|int|float) (\w+)[^,(]*; *)");
  std::vector<std::string> lines = split(replaced(source, "\n+", "\n"), '\n');
  for (std::size_t at = 1; at < lines.size(); ++at) {
    std::smatch first;
    if (!std::regex_match(lines[at - 1], first, declaration) ||
        !std::regex_match(lines[at], declaration) ||
        std::regex_search(lines[at], std::regex("\\b" + first.str(1) + "\\b")))
      continue;
    std::swap(lines[at - 1], lines[at]);
    ++at;
  }
  const std::string text = fmt::format("{}", fmt::join(lines, "\n"));
  return text == replaced(source, "\n+", "\n") ? source : text;
}

inline std::string terms_reordered(const std::string& source) {
  const std::string text =
      replaced(source, R"((\S+\.x) \+ (\S+\.y) \+ (\S+\.z) \+ (\S+\.w);)", "$4 + $2 + $3 + $1;");
  return replaced(text, R"(([=\[] ?)([\w.{} *]+) \+ ([\w.{} *]+)(?=[;\]]))", "$1$3 + $2");
}

inline std::string parameters_reordered(const std::string& source) {
  const std::string text =
      replaced(source, R"((__global__.*\()([^()]*), size_t n\))", "$1size_t n, $2)");
  const std::string both = replaced(text, R"(>>>\(([^()]*), n\))", ">>>(n, $1)");
  return source.find("__global__") == source.rfind("__global__") && text != source && both != text
             ? both
             : source;
}

inline std::string loops_with_break(const std::string& source) {
  return replaced(source, R"(\n( +)for \(([^;\n]+); ([^;\n]+); ([^;\n]+)\) \{\n)",
                  "\n$1for ($2;; $4) {\n$1  if (!($3)) break;\n");
}

inline std::string loops_counting_down(const std::string& source) {
  if (source.find("break") != std::string::npos) return source;
  return replaced(source, R"(for \([\w ]+ (\w+) = 0; \1 < ([^;\n]+); (?:\+\+\1|\1\+\+)\))",
                  "for (int $1 = $2 - 1; $1 >= 0; $1--)");
}

inline std::string shuffles_rolled_or_unrolled(const std::string& source) {
  std::string rolled =
      replaced(source, R"(\n  (value \+= \w+\(\w+, value, )16\);(?:\n  value \+=.*){4})",
               "\n  for (int gap = 16; gap != 0; gap = gap / 2) $1gap);");
  if (rolled != source) return rolled;
  return replaced(
      source,
      R"((?:#pragma unroll\n)?  for \([\w ]+ (\w+) = 16;.*\{\n  (  value .*, )\1\);\n  \}\n)",
      "$0216);\n$028);\n$024);\n$022);\n$021);\n");
}

inline std::string helper_inlined(const std::string& source) {
  std::smatch helper;
  if (!std::regex_search(
          source, helper,
          std::regex(R"(\n.*warp_sum\(\w+ value\) \{\n((?:.*\n)+?)  return value;\n\})")))
    return source;
  const std::string rest = replaced(helper.suffix().str(), R"( +own = warp_sum\(own\);\n)",
                                    replaced(helper.str(1), R"(\bvalue\b)", "own"));
  return helper.prefix().str() + (rest.find("warp_sum(") == std::string::npos ? "" : helper.str()) +
         rest;
}

inline std::string arithmetic_extracted(const std::string& source) {
  std::string helpers;
  std::string text = source;
  const auto extract = [&](const char* pattern, const char* call, const char* helper) {
    const std::string before = std::exchange(text, replaced(text, pattern, call));
    if (text != before) helpers += helper;
  };
  extract(R"(\b([\w\[\]]+)\.x \+ \1\.y \+ \1\.z \+ \1\.w)", "add_four($1)",
          "\n__device__ uint32_t add_four(uint4 q) {\n  return q.x + q.y + q.z + q.w;\n}\n");
  extract(R"(\(n \+ (\w+) - 1\) / \1)", "ceil_div(n, $1)",
          "\nsize_t ceil_div(size_t a, size_t b) {\n  return (a + b - 1) / b;\n}\n");
  extract(R"(threadIdx\.x (?:% 32|& 31))", "my_lane()",
          "\n__device__ unsigned my_lane() {\n  return threadIdx.x % 32;\n}\n");
  return replaced(text, "#include \"task.hpp\"\n", "$&" + helpers);
}

inline std::string with_idle_branches(const std::string& source) {
  const std::string text =
      replaced(source, R"(\n(__global__.*size_t n\b.*\{)\n)",
               "\n$1\n  if (blockIdx.x >= gridDim.x) return;\n  const bool debug = false;\n"
               "  if (debug && threadIdx.x == 0) printf(\"block %d\", blockIdx.x);\n");
  return replaced(text, R"(\n(void .*\(const \w+\* in,.*\{)\n)",
                  "\n$1\n  if (in == nullptr && n > 0) return;\n");
}

inline std::string with_other_constants(const std::string& source) {
  std::string text = replaced(source, R"(\b((?:loads|per_thread)(?: =)?) (4|16)\b)", "$1 8");
  if (text == source) text = replaced(source, R"(\b((?:loads|per_thread)(?: =)?) [28]\b)", "$1 4");
  text = replaced(text, R"(\b((?:block_size|block_threads)(?: =)?) (256|512)\b)", "$1 128");
  return replaced(text, "0[xX][fF]{8}[uU]?", "4294967295u");
}

/// The method and its thresholds were fitted to copies with these,
inline const std::vector<Disguise> fitted_disguises{
    functions_reordered, loops_as_while,         steps_spelled_out,    operands_swapped,
    with_dead_code,      with_other_block_size,  constants_as_macros,  with_other_types,
    conditions_named,    branches_swapped,       shifts_for_divisions, with_other_casts,
    declarations_split,  thread_index_named,     helper_extracted,     pointers_for_subscripts,
    declaration_moved,   with_type_alias,        constant_written_out, guards_as_conditionals,
    tests_negated,       with_spare_parentheses, sum_in_two_steps,     with_qualifiers,
    with_error_check,    with_unused_function};

/// and never to these. Keep it so, or the benchmark says nothing of a disguise that is new.
inline const std::vector<Disguise> unseen_disguises{
    declarations_swapped, terms_reordered,      parameters_reordered,
    loops_with_break,     loops_counting_down,  shuffles_rolled_or_unrolled,
    helper_inlined,       arithmetic_extracted, with_idle_branches,
    with_other_constants};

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
